"""Turns the English in the source into the user's language."""

import json
import re
from collections.abc import Callable, Mapping
from functools import cache
from string import Formatter
from typing import TYPE_CHECKING, TypeVar

from fivetribes.language import ENGLISH, SIMPLIFIED, TRADITIONAL, current
from fivetribes_resources import TRANSLATIONS

if TYPE_CHECKING:
    from importlib.resources.abc import Traversable

Text = TypeVar("Text", bound=str)


def tr(english: str, /, **values: object) -> str:
    """`tr("Left out {rows}.", rows=rows)`. Users' text goes in `values`, which are never translated."""
    text = _looked_up(english, english)
    return text.format_map(values) if values else text


def tr_in(context: str, english: str, /, **values: object) -> str:
    """For English with two meanings. Its key in a catalogue is "context|english"."""
    text = _looked_up(f"{context}|{english}", english)
    return text.format_map(values) if values else text


def marked(english: Text) -> Text:
    """Leaves it in English, as a key or to be stored, and marks it for a later `tr` where it is shown."""
    return english


def in_script(simplified: str) -> str:
    """Simplified Chinese as the user reads it."""
    return _to_traditional()(simplified) if current() == TRADITIONAL else simplified


def read_translated(root: "Traversable", page: str) -> str:
    """A page such as "help/knn.md". Its Chinese, if it has any, is "help/zh_Hans/knn.md"."""
    *folders, name = page.split("/")
    if current() != ENGLISH and (chinese := root.joinpath(*folders, SIMPLIFIED, name)).is_file():
        return in_script(chinese.read_text("utf-8-sig"))
    return root.joinpath(page).read_text("utf-8-sig")


def placeholders(text: str) -> set[tuple[str, str | None, str | None]]:
    return {(name, spec, how) for _, name, spec, how in Formatter().parse(text) if name is not None}


def add_translations(entries: Mapping[str, str]) -> None:
    """A plugin's, from English to Simplified Chinese. They replace none, and must keep the placeholders."""
    for english, text in entries.items():
        if not isinstance(text, str) or (
            "{" in english + text and placeholders(text) != placeholders(english)
        ):
            raise ValueError(f"the translation of “{english}” must be text with the same placeholders")
        _catalogue().setdefault(english, text)


def _looked_up(key: str, english: str) -> str:
    found = current() != ENGLISH and (_catalogue().get(key) or _numbered(key))
    return in_script(found) if found else english


def _numbered(key: str) -> str:
    """A stored name such as "Growing clause 3" has the entry "Growing clause {number}"."""
    if not (number := re.search(r"\d+", key)):
        return ""
    return _catalogue().get(key.replace(number[0], "{number}", 1), "").replace("{number}", number[0])


@cache
def _catalogue() -> dict[str, str]:
    parts = sorted((TRANSLATIONS / SIMPLIFIED).glob("*.json"))
    return {key: text for part in parts for key, text in json.loads(part.read_bytes()).items()}


@cache
def _to_traditional() -> Callable[[str], str]:
    """OpenCC gives the characters, and our list the terms. Its own would turn “support” into “assistance”.

    A term that the list maps to itself is shielded from the shorter ones inside it.
    """
    from opencc import OpenCC

    convert = OpenCC("s2tw").convert
    terms = json.loads((TRANSLATIONS / f"{TRADITIONAL}.json").read_bytes())
    longest_first = re.compile("|".join(map(re.escape, sorted(terms, key=len, reverse=True))))
    return cache(lambda text: longest_first.sub(lambda found: terms[found[0]], convert(text)))
