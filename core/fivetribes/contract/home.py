"""Where the user's own plugins, and their choices about plugins, are kept."""

import os
from pathlib import Path
from urllib.parse import quote

import platformdirs

SAFE_MODE = "FIVETRIBES_SAFE_MODE"
INHERITED = "FIVETRIBES_PARENTS_PLUGINS"  # see discovery.child_environment


def home() -> Path:
    moved = os.environ.get("FIVETRIBES_HOME")
    return Path(moved).absolute() if moved else platformdirs.user_data_path("fivetribes", appauthor=False)


def plugin_folder() -> Path:
    """Holds one-file plugins."""
    return home() / "plugins"


def package_folder() -> Path:
    """Holds a folder for each installed package, and a file NAME.current that says which one is in force."""
    return home() / "packages"


def off_mark(name: str) -> Path:
    """The file whose presence switches a plugin off."""
    return home() / "switched-off" / f"{quote(name, safe='')}.off"


def is_switched_off(name: str) -> bool:
    return os.access(off_mark(name), os.F_OK)


def files_in(folder: Path, pattern: str) -> list[Path]:
    """A home folder that cannot be read holds nothing, and is no reason not to start."""
    try:
        return sorted(path for path in folder.glob(pattern) if path.is_file())
    except OSError:
        return []


def in_safe_mode() -> bool:
    return os.environ.get(SAFE_MODE, "") not in ("", "0")
