"""Turns a theme into Qt's palette and style sheet."""

from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

from fivetribes_desktop import theme
from fivetribes_desktop.language import speak
from fivetribes_resources import ICONS, STYLE_SHEET


def apply_theme(colours: theme.Theme) -> None:
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    if application.property("theme") is None:
        application.setStyle("Fusion")
        font = application.font()
        font.setPointSizeF(max(font.pointSizeF(), 10))
        application.setFont(font)
        speak(application)
    theme.choose(colours)
    if application.property("theme") == colours.name:
        return
    application.setProperty("theme", colours.name)
    application.setPalette(_palette(colours))
    size = application.font().pointSizeF()
    values = {
        **vars(colours),
        "icons": ICONS.as_posix(),
        "title": f"{size * 1.1}pt",
        "headline": f"{size * 1.6}pt",
    }
    sheet = STYLE_SHEET.read_text(encoding="utf-8")
    for name, value in values.items():
        sheet = sheet.replace(f"@{name}@", value)
    application.setStyleSheet(sheet)


def _palette(colours: theme.Theme) -> QPalette:
    palette = QPalette(QColor(colours.card), QColor(colours.window))
    role = QPalette.ColorRole
    for colour, roles in (
        (colours.card, (role.Base, role.Button, role.ToolTipBase)),
        (colours.window, (role.Window, role.AlternateBase)),
        (colours.text, (role.Text, role.WindowText, role.ButtonText, role.ToolTipText, role.HighlightedText)),
        (colours.muted, (role.PlaceholderText,)),
        (colours.selected, (role.Highlight,)),
        (colours.accent, (role.Accent, role.Link)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.Text, role.WindowText, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(colours.line))
    return palette
