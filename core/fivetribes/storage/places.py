"""How a project names the file that its data came from, without telling of the user's folders."""

import os
import re
from pathlib import Path, PureWindowsPath

from fivetribes_resources.samples import SAMPLES

_SAMPLES = {f"sample:{sample.name}": sample.path for sample in SAMPLES}


def stored_place(path: str, folder: Path, private: bool) -> str:
    """From the project's `folder` where the two could move together. A `private` project stays here."""
    file, home = Path(os.path.realpath(path)), Path.home().resolve()
    if sample := next((name for name, each in _SAMPLES.items() if each.resolve() == file), None):
        return sample
    shared = next((above for above in file.parents if folder.resolve().is_relative_to(above)), None)
    at_home = home != home.parent and file.is_relative_to(home)
    if at_home and not (shared and shared.is_relative_to(home)):
        return f"~/{file.relative_to(home).as_posix()}"
    if shared is None or (shared == shared.parent and not private):  # it would spell out the whole path
        return f"./{file.name}"
    return f"./{Path(os.path.relpath(file, folder.resolve())).as_posix()}"


def restored_place(place: str, folder: Path) -> str:
    if place in _SAMPLES:
        return str(_SAMPLES[place])
    start, _, rest = place.replace("\0", "").partition("/")
    if start not in (".", "~") or PureWindowsPath(rest).anchor:  # it must not point at another machine
        start, rest = ".", PureWindowsPath(rest).name
    return os.path.normpath((Path.home() if start == "~" else folder.resolve()) / rest)


def without_home(message: str) -> str:
    """A fault may name the log or a plugin's files, and with them the user."""
    if (home := Path.home()) != home.parent:
        slashes = r"[\\/]+"  # of either kind, doubled or not
        message = re.sub(slashes.join(map(re.escape, home.as_posix().split("/"))) + slashes, "~/", message)
    return message
