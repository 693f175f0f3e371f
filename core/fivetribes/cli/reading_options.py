"""Gives a command one option for each field of ReadOptions."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any

import typer

from fivetribes.data.readers.options import ReadOptions
from fivetribes.errors import InputError
from fivetribes.translation import tr

_PANEL = tr("Reading the file")


def assignments(texts: list[str] | None, option: str, value_last: bool = False) -> dict[str, str]:
    """`["a=1"]` is `{"a": "1"}`. With `value_last`, it is the name that may hold an equals sign."""
    found = {}
    for text in texts or ():
        name, equals, value = text.rpartition("=") if value_last else text.partition("=")
        if not equals:
            raise InputError(tr("{option} takes NAME=VALUE, not “{text}”.", option=option, text=text))
        found[name.strip()] = value
    return found


def with_reading_options(command: Callable[..., None]) -> Callable[..., None]:
    """The command takes `reading`, a dict of the options that were given."""

    @wraps(command)
    def wrapped(**arguments: Any) -> None:
        reading = {name: arguments.pop(name) for name in ReadOptions.model_fields}
        reading["kinds"] = assignments(reading["kinds"], "--kind", value_last=True) or None
        command(**arguments, reading={name: value for name, value in reading.items() if value is not None})

    own = [p for p in inspect.signature(command).parameters.values() if p.name != "reading"]
    wrapped.__signature__ = inspect.Signature([*own, *map(_option, ReadOptions.model_fields)])  # type: ignore[attr-defined]
    return wrapped


def _option(name: str) -> inspect.Parameter:
    field = ReadOptions.model_fields[name]
    hints: Any = field.json_schema_extra
    choices = " ".join(hints["labels"]) if name != "separator" else ""
    help = (
        tr("{description} One of: {choices}", description=field.description, choices=choices)
        if choices
        else field.description
    )
    annotation: Any = Annotated[str | None, typer.Option(help=help, metavar="TEXT", rich_help_panel=_PANEL)]
    if name == "kinds":
        option = typer.Option("--kind", metavar="COLUMN=KIND", help=help, rich_help_panel=_PANEL)
        annotation = Annotated[list[str] | None, option]
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)
