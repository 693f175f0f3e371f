"""Where the user's own plugins, and their choices about plugins, are kept."""

import os
from pathlib import Path

import platformdirs


def home() -> Path:
    moved = os.environ.get("FIVETRIBES_HOME")
    return Path(moved).absolute() if moved else platformdirs.user_data_path("fivetribes", appauthor=False)


def plugin_folder() -> Path:
    """Holds one-file plugins, and a folder for each installed package."""
    return home() / "plugins"
