"""Finds out whether a window can open. Qt would abort, and often blame the wrong library."""

import ctypes
import os
import re
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

from fivetribes.translation import tr
from fivetribes.words import joined

# Debian packages whose names do not follow from the library's.
_PACKAGES = {"libglib-2.0.so.0": "libglib2.0-0", "libgthread-2.0.so.0": "libglib2.0-0"}
# What is drawn off the screen looks the same on any desktop, and the desktop's own theme may need a screen.
_DESKTOP_SETTINGS = ("QT_SCALE_FACTOR", "QT_SCREEN_SCALE_FACTORS", "QT_FONT_DPI", "QT_QPA_PLATFORMTHEME")


def leave() -> None:
    """For a process that draws widgets and shows none. Call it before Qt starts."""
    for name in _DESKTOP_SETTINGS:
        os.environ.pop(name, None)
    # On Windows the offscreen platform finds no fonts. The usual one needs no screen for hidden widgets.
    os.environ["QT_QPA_PLATFORM"] = "windows" if sys.platform == "win32" else "offscreen"


def obstacle() -> str:
    """Why no window can open here, with the remedy; empty if one can."""
    if sys.platform != "linux":
        return ""
    platform = os.environ.get("QT_QPA_PLATFORM", "")
    wayland = bool(os.environ.get("WAYLAND_DISPLAY"))
    uses_x11 = platform == "xcb" or not (platform or wayland)
    if uses_x11 and not os.environ.get("DISPLAY"):
        return _with_way_out(
            tr("There is no screen: DISPLAY is not set. Start from a desktop, or use `ssh -X`.")
        )
    library = _qt_folder() / ("plugins/platforms/libqxcb.so" if uses_x11 else "lib/libQt6Widgets.so.6")
    try:
        if library.exists():  # a distribution's own PySide6 keeps Qt elsewhere and brings what it needs
            ctypes.CDLL(str(library))
    except OSError as error:
        return explain_missing(_missing_libraries(library, str(error)), str(error))
    if uses_x11 and not _x11_answers():
        return _with_way_out(
            tr("The screen {screen} does not answer. Check DISPLAY.", screen=os.environ["DISPLAY"])
        )
    return ""


def explain_missing(libraries: list[str], error: str) -> str:
    if not libraries:
        return _with_way_out(tr("The window cannot open: {error}.", error=error))
    return tr(
        "The window needs system libraries that are missing: {libraries}.\n"
        "On Debian or Ubuntu:  sudo apt install {packages}\n"
        "On Fedora:  sudo dnf install {files}",
        libraries=joined(libraries),
        packages=" ".join(dict.fromkeys(map(_debian_package, libraries))),
        files=" ".join(f"/usr/lib64/{name}" for name in libraries),
    )


def _with_way_out(why: str) -> str:
    return tr("{why} The commands `fivetribes list`, `inspect` and `run` work without a window.", why=why)


def _qt_folder() -> Path:
    spec = find_spec("PySide6")
    return Path(spec.origin).parent / "Qt" if spec and spec.origin else Path()


def _missing_libraries(library: Path, error: str) -> list[str]:
    """The loader names only the first; `ldd` names them all, so one install is enough."""
    try:
        listing = subprocess.run(["ldd", str(library)], capture_output=True, text=True, check=False).stdout
    except OSError:
        listing = ""
    first = re.findall(r"(\S+): cannot open shared object", error)
    return list(dict.fromkeys(first + re.findall(r"(\S+) => not found", listing)))


def _debian_package(library: str) -> str:
    name, _, version = library.lower().partition(".so.")
    return _PACKAGES.get(library) or name + ("-" if name[-1].isdigit() else "") + version


def _x11_answers() -> bool:
    xcb = ctypes.CDLL("libxcb.so.1")
    xcb.xcb_connect.restype = ctypes.c_void_p
    # Left open: a server whose last client leaves restarts, and would refuse Qt in that moment.
    return not xcb.xcb_connection_has_error(ctypes.c_void_p(xcb.xcb_connect(None, None)))
