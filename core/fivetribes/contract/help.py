"""An algorithm's help: its page, and its parameters in words."""

import re
from dataclasses import dataclass
from importlib.resources import files
from typing import TYPE_CHECKING, Literal, get_args, get_origin

from fivetribes.contract.fields import hints_of, limits_of, spelt, title_of, type_of
from fivetribes.contract.plugin import Plugin
from fivetribes.errors import InputError
from fivetribes.translation import marked, read_translated, tr
from fivetribes.words import all_of, joined, one_of

if TYPE_CHECKING:
    from pydantic import BaseModel
    from pydantic.fields import FieldInfo

_FILE = re.compile(r"([\w.]+):([^\n]+\.md)")
_BOUNDS = {
    "ge": marked("at least {limit}"),
    "gt": marked("above {limit}"),
    "le": marked("at most {limit}"),
    "lt": marked("below {limit}"),
}


@dataclass(frozen=True)
class Setting:
    name: str
    title: str
    default: str
    allowed: str  # empty where it has no limits
    description: str
    applies: str  # empty where it always does
    advanced: bool


def page_of(plugin: Plugin) -> str:
    """As Markdown; empty if it has none. A file that cannot be read is an InputError."""
    if not isinstance(plugin.help, str):
        raise InputError(
            tr('The help of {title} must be Markdown or "package:folder/page.md".', title=plugin.title)
        )
    if not (named := _FILE.fullmatch(plugin.help)):
        return tr(plugin.help)
    try:
        return read_translated(files(named[1]), named[2])
    except (ImportError, TypeError, ValueError, OSError) as error:
        why = tr("is not UTF-8 text") if isinstance(error, UnicodeError) else tr("is missing")
        raise InputError(
            tr(
                "The help page “{help}” {why}. Install the plugin again, or tell its author.",
                help=plugin.help,
                why=why,
            )
        ) from None


def settings_of(algorithm: "type[BaseModel]") -> list[Setting]:
    fields = algorithm.model_fields
    return [
        Setting(
            name,
            title_of(name, field),
            spelt(field, field.get_default(call_default_factory=True)),
            _allowed(field),
            field.description or "",
            all_of(
                _condition(other, fields[other], values)
                for other, values in hints_of(field).get("shown_when", {}).items()
                if other in fields
            ),
            bool(hints_of(field).get("advanced")),
        )
        for name, field in fields.items()
    ]


def _condition(name: str, field: "FieldInfo", values: list[object]) -> str:
    return tr(
        "{setting} is {values}", setting=title_of(name, field), values=one_of(spelt(field, v) for v in values)
    )


def limits_text(field: "FieldInfo") -> str:
    limits = {key: spelt(field, float(limit)) for key, limit in limits_of(field).items()}
    if limits.keys() == {"ge", "le"}:
        return tr("{low} to {high}", low=limits["ge"], high=limits["le"])
    return all_of(tr(_BOUNDS[key], limit=limit) for key, limit in limits.items())


def _allowed(field: "FieldInfo") -> str:
    kind = type_of(field)[0]
    if get_origin(kind) is Literal:
        return joined(spelt(field, choice) for choice in get_args(kind))
    return limits_text(field)
