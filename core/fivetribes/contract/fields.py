"""Reading a parameter's declaration: its type, its limits and its words."""

from collections.abc import Iterator
from types import NoneType, UnionType
from typing import TYPE_CHECKING, Any, Union, get_args, get_origin

from fivetribes.words import short_number

if TYPE_CHECKING:
    from pydantic import BaseModel
    from pydantic.fields import FieldInfo


def hints_of(field: "FieldInfo") -> dict[str, Any]:
    """What `fivetribes.Field` recorded; nothing for a plain pydantic field."""
    return field.json_schema_extra if isinstance(field.json_schema_extra, dict) else {}


def type_of(field: "FieldInfo") -> tuple[Any, bool]:
    """The type without its `| None`, and whether it had one."""
    members = get_args(field.annotation) if get_origin(field.annotation) in (Union, UnionType) else ()
    others = [member for member in members if member is not NoneType]
    return others[0] if len(others) == 1 else field.annotation, NoneType in members


def limits_of(field: "FieldInfo") -> dict[str, float]:
    """Those of `ge`, `gt`, `le` and `lt` that are set."""
    found = ((key, getattr(rule, key, None)) for key in ("ge", "gt", "le", "lt") for rule in field.metadata)
    return {key: limit for key, limit in found if limit is not None}


def title_of(name: str, field: "FieldInfo") -> str:
    return field.title or name.replace("_", " ").capitalize()


def spelt(field: "FieldInfo", value: Any) -> str:
    """A value as a form would show it."""
    if value is None:
        return hints_of(field).get("if_none", "Automatic")
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, tuple | list):
        return ", ".join(map(str, value)) or "none"
    text = short_number(value, 6) if isinstance(value, float) else str(value)
    return hints_of(field).get("labels", {}).get(text, text)


def values_of(settings: "BaseModel") -> dict[str, Any]:
    """Unlike `dict(settings)`, it leaves out what a `cached_property` has kept."""
    return {name: getattr(settings, name) for name in type(settings).model_fields}


def settings_in_effect(settings: "BaseModel", prefix: str = "") -> Iterator[tuple[str, str, bool]]:
    """Each one's label and value in words, and whether it differs from the default."""
    for name, field in type(settings).model_fields.items():
        value, title = getattr(settings, name), prefix + title_of(name, field)
        needs = hints_of(field).get("shown_when", {})
        if hasattr(value, "configured"):
            if value.inside is not value:  # an algorithm, so which one comes first
                yield title, str(value), str(value) != str(field.get_default(call_default_factory=True))
            yield from settings_in_effect(value.inside, f"{title}: ")
        elif all(getattr(settings, other) in wanted for other, wanted in needs.items()):
            yield title, spelt(field, value), value != field.get_default(call_default_factory=True)


def changed_settings(settings: "BaseModel") -> list[str]:
    """Those that differ from the defaults, such as "Pruning: None"."""
    return [
        f"{title_of(name, field)}: {spelt(field, value)}"
        for name, field in type(settings).model_fields.items()
        if (value := getattr(settings, name)) != field.get_default(call_default_factory=True)
    ]
