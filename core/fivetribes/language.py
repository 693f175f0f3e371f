"""The language that users are spoken to in. It is settled once for a process, and its children inherit it."""

import locale
import os
import warnings
from contextlib import suppress
from functools import cache

from fivetribes.contract.home import home

VARIABLE = "FIVETRIBES_LANGUAGE"
ENGLISH, SIMPLIFIED, TRADITIONAL = "en", "zh_Hans", "zh_Hant"
LANGUAGES = {ENGLISH: "English", SIMPLIFIED: "简体中文", TRADITIONAL: "繁體中文"}

_TRADITIONAL_MARKS = {"hant", "tw", "hk", "mo"}


def nearest(tag: str) -> str:
    """The language for a tag such as "zh-TW" or "de_DE.UTF-8"."""
    spoken, *marks = tag.partition(".")[0].strip().lower().replace("-", "_").split("_")
    if spoken != "zh":
        return ENGLISH
    return TRADITIONAL if _TRADITIONAL_MARKS.intersection(marks[:1]) else SIMPLIFIED


def chosen() -> str:
    """The user's own choice; empty where they follow the system."""
    with suppress(OSError, UnicodeError):
        tag = (home() / "language").read_text("utf-8").strip()
        return tag and nearest(tag)
    return ""


def choose(language: str) -> None:
    """Takes effect at the next start. An empty one follows the system."""
    home().mkdir(parents=True, exist_ok=True)
    (home() / "language").write_text(language, "utf-8")


@cache
def current() -> str:
    return nearest(os.environ.get(VARIABLE) or chosen() or _of_system())


def _of_system() -> str:
    # The one call that gives the same tags on every system. Python 3.15 withdraws its deprecation.
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning), suppress(ValueError):
        return locale.getdefaultlocale(("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))[0] or ""
    return ""
