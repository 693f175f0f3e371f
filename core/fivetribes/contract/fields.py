"""Reading a parameter's declaration: its type, its limits and its words."""

from collections.abc import Iterator, Mapping
from types import NoneType, UnionType
from typing import TYPE_CHECKING, Any, Union, get_args, get_origin

from fivetribes.translation import tr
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
    return field.title or tr(name.replace("_", " ").capitalize())


def spelt(field: "FieldInfo", value: Any) -> str:
    """A value as a form would show it."""
    if value is None:
        return hints_of(field).get("if_none", tr("Automatic"))
    if isinstance(value, bool):
        return tr("yes") if value else tr("no")
    if isinstance(value, Mapping):
        value = [f"{key} = {each}" for key, each in value.items()]
    if isinstance(value, tuple | list):
        return ", ".join(map(str, value)) or tr("none")
    text = short_number(value, 6) if isinstance(value, float) else str(value)
    return hints_of(field).get("labels", {}).get(text, text)


def values_of(settings: "BaseModel") -> dict[str, Any]:
    """Unlike `dict(settings)`, it leaves out what a `cached_property` has kept."""
    return {name: getattr(settings, name) for name in type(settings).model_fields}


def are_settings(kind: Any) -> bool:
    """Whether this is a `Parameters`, or such a class. Importing that here would slow the launch."""
    return hasattr(kind, "configured")


def lists_settings(field: "FieldInfo") -> bool:
    kind = type_of(field)[0]
    return get_origin(kind) in (tuple, list) and any(map(are_settings, get_args(kind)))


def settings_inside(name: str, value: Any) -> dict[str, Any]:
    """Those that a parameter holds, alone or in a list, by their dotted names."""
    if isinstance(value, tuple | list) and all(map(are_settings, value)):
        return {f"{name}.{position}": each for position, each in enumerate(value)}
    return {name: value} if are_settings(value) else {}


def heading_of(title: str, value: Any, held: Any) -> str:
    """What comes before the labels inside `held`, which is a parameter's value or one of its list."""
    if held is value:
        return f"{title}: "
    alike = [each for each in value if str(each) == str(held)]
    number = next(number for number, each in enumerate(alike, 1) if each is held)
    return f"{held} #{number}: " if len(alike) > 1 else f"{held}: "


def settings_in_effect(settings: "BaseModel") -> Iterator[tuple[str, str, bool]]:
    """Each one's label and value in words, and whether it differs from the default."""
    return (setting[:3] for setting in _in_words(settings) if setting[3])


def changed_settings(settings: "BaseModel") -> list[str]:
    """Those that differ from the defaults, such as "Pruning: None"."""
    return [
        tr("{title}: {value}", title=title, value=value)
        for title, value, changed, _ in _in_words(settings)
        if changed
    ]


def _in_words(
    settings: "BaseModel", heading: str = "", usual: Any = None, applies: bool = True
) -> Iterator[tuple[str, str, bool, bool]]:
    """Label, value, whether it is changed and whether it has an effect. `usual` replaces the defaults."""
    for name, field in type(settings).model_fields.items():
        value, title = getattr(settings, name), title_of(name, field)
        alike = type(usual) is type(settings)
        default = getattr(usual, name) if alike else field.get_default(call_default_factory=True)
        needs = hints_of(field).get("shown_when", {})
        used = applies and all(getattr(settings, other) in wanted for other, wanted in needs.items())
        if not (held := settings_inside(name, value)):
            yield heading + title, spelt(field, value), value != default, used
        elif any(each.inside is not each for each in held.values()):  # algorithms, so which ones comes first
            yield heading + title, spelt(field, value), spelt(field, value) != spelt(field, default), used
        defaults = {path: each.inside for path, each in settings_inside(name, default).items()}
        for path, each in held.items():
            deeper = heading + heading_of(title, value, each)
            yield from _in_words(each.inside, deeper, defaults.get(path), used)
