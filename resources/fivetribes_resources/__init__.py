"""Files that ship with the application."""

from pathlib import Path

ICONS = Path(__file__).parent / "icons"
STYLE_SHEET = Path(__file__).parent / "style.qss"
PLUGIN_TEMPLATE = Path(__file__).parent / "plugin_template"
TRANSLATIONS = Path(__file__).parent / "translations"
LESSONS = Path(__file__).parent / "lessons"
