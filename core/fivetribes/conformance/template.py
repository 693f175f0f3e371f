"""Writes a new package that passes the checks as it stands."""

import re
import shutil
from importlib.util import find_spec
from itertools import count
from pathlib import Path
from string import Template

from fivetribes.contract.discovery import installed
from fivetribes.contract.plugin import API
from fivetribes.errors import InputError
from fivetribes.words import quoted
from fivetribes_resources import PLUGIN_TEMPLATE

_LONGEST_NAME = 40
_NAME = re.compile(r"[^\W_]([\w.-]*\w)?")
_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)


def write_package(name: str, parent: Path) -> Path:
    """Gives the file that holds the algorithm."""
    _check_name(name)
    folder, module = parent / name, _module_for(name)
    words = {"id": name, "module": module, "distribution": module.replace("_", "-"), "api": API}
    try:
        folder.mkdir()
        try:
            for source in PLUGIN_TEMPLATE.rglob("*.txt"):
                place = source.relative_to(PLUGIN_TEMPLATE).with_suffix("")
                target = folder / str(place).replace("MODULE", module)
                target.parent.mkdir(exist_ok=True)
                target.write_text(Template(source.read_text("utf-8")).substitute(words), "utf-8")
        except OSError:
            shutil.rmtree(folder, ignore_errors=True)
            raise
    except FileExistsError:
        raise InputError(f"{folder} exists already. Choose another name, or move it away.") from None
    except OSError as error:
        raise InputError(f"{folder} could not be written: {error.strerror}. Try another folder.") from None
    return folder / module / "algorithm.py"


def _check_name(name: str) -> None:
    if len(name) > _LONGEST_NAME or not _NAME.fullmatch(name):
        raise InputError(
            f"{quoted(name)} cannot name a plugin. Use up to {_LONGEST_NAME} letters and digits, with "
            "dashes, dots or underscores between them, as in my-ridge."
        )
    if _DEVICE.fullmatch(name):
        raise InputError(f"Windows allows no folder called “{name}”. Choose another name.")
    catalogue = installed()
    for taken in [*catalogue.plugins, *(each for outcome in catalogue.outcomes for each in outcome.ids)]:
        if taken.casefold() == name.casefold():
            raise InputError(f"“{taken}” is already the id of an installed algorithm. Try my-{name}.")


def slug(name: str) -> str:
    """In ASCII, as a package's name must be."""
    return "_".join(re.findall(r"[a-z0-9]+", name.lower().encode("punycode").decode()))


def _module_for(name: str) -> str:
    """The prefix keeps it from being a keyword, hiding a module or replacing an installed package."""
    stem = f"fivetribes_{slug(name)}"
    names = (stem if number == 1 else f"{stem}_{number}" for number in count(1))
    return next(each for each in names if find_spec(each) is None)
