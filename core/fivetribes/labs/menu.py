"""The entry in the desktop's menu: a .desktop file on Linux, a shortcut on Windows, an .app on macOS."""

import plistlib
import re
import shlex
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs

from fivetribes.errors import InputError
from fivetribes.labs.sharing import for_all_users, refuse_private_installation
from fivetribes.translation import tr
from fivetribes_resources import ICONS

_NAME = "Five Tribes"
_ABOUT = tr("Open a data file, pick an algorithm and watch it learn")
_ARGUMENTS = ("-P", "-m", "fivetribes")  # -P: a file in the starting folder cannot stand in for a module


def add(all_users: bool) -> Path:
    entry, write = _entry(all_users)
    if all_users:
        refuse_private_installation()
    with _changing(entry, all_users):
        entry.parent.mkdir(parents=True, exist_ok=True)
        write(entry, Path(sys.executable))
    return entry


def remove(all_users: bool) -> Path | None:
    """None if there was none."""
    entry, _ = _entry(all_users)
    with _changing(entry, all_users):
        if not entry.exists():
            return None
        (shutil.rmtree if entry.is_dir() else Path.unlink)(entry)
    return entry


def _entry(all_users: bool) -> tuple[Path, Callable[[Path, Path], None]]:
    folder = platformdirs.site_applications_path() if all_users else platformdirs.user_applications_path()
    ways = {"win32": (f"{_NAME}.lnk", write_shortcut), "darwin": (f"{_NAME}.app", write_app)}
    name, write = ways.get(sys.platform, ("fivetribes.desktop", write_desktop_file))
    return folder / name, write


@contextmanager
def _changing(entry: Path, all_users: bool) -> Iterator[None]:
    if all_users:
        with for_all_users(entry):
            yield
        return
    try:
        yield
    except OSError as error:
        raise InputError(
            tr(
                "{entry} could not be written: {strerror}. An administrator can add the entry for everyone, "
                "with --all-users.",
                entry=entry,
                strerror=error.strerror or error,
            )
        ) from None


def write_desktop_file(entry: Path, python: Path) -> None:
    # Desktops look for the program before they turn %% back into %, so `env` starts such a one.
    starter = ["/usr/bin/env"] if "%" in str(python) else []
    program = '"' + re.sub(r'(["`$\\])', r"\\\1", str(python)).replace("%", "%%") + '"'
    fields = {
        "Type": "Application",
        "Name": _NAME,
        "Comment": _ABOUT,
        "Comment[zh_CN]": "打开数据文件，选择算法，看它学习",
        "TryExec": str(python),  # the entry hides once the installation has gone
        "Exec": " ".join([*starter, program, *_ARGUMENTS, "%f"]),
        "Icon": str(ICONS / "app.svg"),
        "Terminal": "false",
        "Categories": "Education;ArtificialIntelligence;",
        "StartupWMClass": _NAME,
    }
    escapes = str.maketrans({"\\": r"\\", "\n": r"\n", "\r": r"\r", "\t": r"\t"})
    lines = (f"{key}={value.translate(escapes)}\n" for key, value in fields.items())
    entry.write_text("[Desktop Entry]\n" + "".join(lines), "utf-8", "surrogateescape")


def write_app(entry: Path, python: Path) -> None:
    contents = entry / "Contents"
    for folder in ("MacOS", "Resources"):
        (contents / folder).mkdir(parents=True, exist_ok=True)
    script = contents / "MacOS" / "fivetribes"
    script.write_text(f'#!/bin/sh\nexec {shlex.join([str(python), *_ARGUMENTS])} "$@"\n', "utf-8")
    script.chmod(0o755)
    shutil.copyfile(ICONS / "app.icns", contents / "Resources" / "app.icns")
    description = {
        "CFBundleName": _NAME,
        "CFBundleIdentifier": "fivetribes.window",
        "CFBundlePackageType": "APPL",
        "CFBundleExecutable": script.name,
        "CFBundleIconFile": "app.icns",
        "LSArchitecturePriority": ["arm64"],  # a script would otherwise start under Rosetta
        "NSHighResolutionCapable": True,
    }
    (contents / "Info.plist").write_bytes(plistlib.dumps(description))


def write_shortcut(entry: Path, python: Path) -> None:
    """Through IShellLinkW: the scripting host's shortcuts lose letters outside the system's code page."""
    import pythoncom
    from win32com.shell import shell

    link = pythoncom.CoCreateInstance(
        shell.CLSID_ShellLink, None, pythoncom.CLSCTX_INPROC_SERVER, shell.IID_IShellLink
    )
    link.SetPath(str(python.with_name("pythonw.exe")))
    link.SetArguments(" ".join(_ARGUMENTS))
    link.SetDescription(_ABOUT)
    link.SetWorkingDirectory("%USERPROFILE%")
    link.SetIconLocation(str(ICONS / "app.ico"), 0)
    try:
        link.QueryInterface(pythoncom.IID_IPersistFile).Save(str(entry), 0)
    except pythoncom.com_error as error:
        raise OSError(error.strerror) from None
