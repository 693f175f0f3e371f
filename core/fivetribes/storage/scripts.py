"""A run as a short Python script or a command that repeats it exactly."""

import json
import keyword
import sys
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic_core import to_jsonable_python

from fivetribes.data.facts import Facts
from fivetribes.data.readers.options import SEPARATORS
from fivetribes.data.table import Table
from fivetribes.errors import InputError
from fivetribes.evaluation.tuning.knobs import knob_named
from fivetribes.evaluation.tuning.space import Span, typed
from fivetribes.running.fit import KEYWORDS, read_as_parameters
from fivetribes.running.options import names_columns
from fivetribes.running.run import Run
from fivetribes.storage.files import AnyPath
from fivetribes.storage.scripts_quoting import command_line, literal
from fivetribes.storage.scripts_terms import (
    File,
    Unrepeatable,
    changed_values,
    data_options,
    file_of,
    file_of_test,
    learning_options,
    posing_options,
    search_options,
)
from fivetribes.translation import tr
from fivetribes.words import typed_value

WINDOWS = sys.platform == "win32"

_WIDTH = 100
_LONGEST_COMMAND = 8000 if WINDOWS else 100_000


def as_python(run: Run, project: AnyPath | None = None) -> str:
    """`project` holds the run under its name. It is needed only where the data cannot be read again."""
    run = _without_clock(run)
    posing, kind = posing_options(run.source), run.source.kind
    lines, data, options, tested = (
        ([], [], {kind: posing.pop(kind)}, None) if posing else _reading_in_python(run, project)
    )
    # A column that is named like a parameter's choice stays a column only if that parameter is given too.
    stated = {name: getattr(run.algorithm, name) for name in read_as_parameters(type(run.algorithm), options)}
    keywords = (
        options | _parameter_keywords(run, posing | stated) | learning_options(run) | _search_keywords(run)
    )
    if run.settles and run.check is None and run.test is None:
        keywords["cv"] = 0  # or it would be checked unasked
    arguments = [literal(run.plugin.id), *data, *_spelt(keywords), *([f"test={tested}"] if tested else [])]
    lines.append(_call(f"run = fivetribes.{'fit' if run.search is None else 'tune'}", arguments, {}))
    result = "scores" if run.task.takes_test else "summary"
    return "\n".join(["import fivetribes", "", *lines, f"print(run.{result})", ""])


def _without_clock(run: Run) -> Run:
    """With what its search found. Folds are left out: that search saw their rows, so they would flatter."""
    if not run.settles or run.tuned is None:
        return run
    settled = replace(run, algorithm=run.tuned.algorithm)
    if settled.algorithm != run.algorithm and not run.held_out_once:
        settled.check = None
    settled.name = run.name
    return settled


def _reading_in_python(run: Run, project: AnyPath | None) -> tuple[list[str], list[str], Any, str | None]:
    """The lines that get the data, then the argument for it, its options and the argument for test rows."""
    options: Any = {"target": run.target} if run.target is not None else {}
    try:
        file, test = file_of(run.source), file_of_test(run)
        options |= data_options(run)
    except Unrepeatable as reason:
        lines = [f"saved = fivetribes.load({literal(_holding(run, project, reason))})[{literal(run.name)}]"]
        data, tested = "saved.source", None if run.test is None else "saved.test"
    else:
        lines, data, tested = [], literal(file.name), None if test is None else literal(test.name)
        if _needed_reading(file, options) or (test and test.reading):
            lines, data = [_call("data = fivetribes.read", [data], file.reading)], "data"
        if test and test.reading:
            lines.append(_call("test = fivetribes.read", [literal(test.name), "like=data"], test.reading))
            tested = "test"
    return lines, [data], options, tested


def as_command(run: Run, project: AnyPath | None = None) -> str:
    """For this platform's shell. Where the data cannot be read again, it reruns the run in `project`."""
    try:
        line = command_line(list(_arguments(_without_clock(run))), WINDOWS)
        if len(line) > _LONGEST_COMMAND:
            raise Unrepeatable(tr("its command would be too long"))
    except Unrepeatable as reason:
        return command_line(["rerun", _holding(run, project, reason), *_option("run", run.name)], WINDOWS)
    return line


def command_for(algorithm: str, parameters: Mapping[str, Any]) -> str:
    """One that runs these settings on any file."""
    return command_line(["run", algorithm, "FILE", *_option("set", dict(parameters))], WINDOWS)


def _holding(run: Run, project: AnyPath | None, reason: Unrepeatable) -> str:
    if project is None or not run.name:
        raise InputError(
            tr(
                "Save the project first, and name it. A script needs it to repeat this run, since {reason}.",
                reason=reason,
            )
        )
    return Path(project).expanduser().absolute().as_posix()


def _needed_reading(file: File, options: Any) -> dict[str, Any]:
    """Naming a column implies a table, and asking for a table implies ordinary rows."""
    implied = ("layout", "table") if names_columns(options) else None
    if implied is None and file.reading.get("layout") == "table":
        implied = "sequences", "none"
    return dict(option for option in file.reading.items() if option != implied)


def _parameter_keywords(run: Run, posing: dict[str, Any]) -> dict[str, Any]:
    values = posing | changed_values(run.algorithm)
    if all(name not in KEYWORDS and name.isidentifier() and not keyword.iskeyword(name) for name in values):
        return values
    return {"parameters": values}


def _search_keywords(run: Run) -> dict[str, Any]:
    if run.search is None:
        return {}
    space, settings = search_options(run.search, run.given)
    wanted = {name: str(c) if isinstance(c, Span) else to_jsonable_python(c) for name, c in space.items()}
    return ({"search": wanted} if wanted else {}) | settings


def _spelt(keywords: Mapping[str, Any]) -> list[str]:
    return [f"{name}={literal(value)}" for name, value in keywords.items()]


def _call(start: str, arguments: list[str], keywords: Mapping[str, Any]) -> str:
    arguments = [*arguments, *_spelt(keywords)]
    line = f"{start}({', '.join(arguments)})"
    return line if len(line) <= _WIDTH else "\n".join([f"{start}(", *(f"    {a}," for a in arguments), ")"])


def _arguments(run: Run) -> Iterator[str]:
    if posing := posing_options(run.source):
        yield from ("run", run.plugin.id)
        for name, value in ({"set": posing | changed_values(run.algorithm)} | learning_options(run)).items():
            yield from _option(name, value)
        return
    file, test = file_of(run.source), file_of_test(run)
    options = ({"target": run.target} if run.target is not None else {}) | data_options(run)
    reading = _needed_reading(file, options)
    if test is not None and run.test is not None and not _read_alike(reading, test, run.test):
        raise Unrepeatable(tr("its two files are read with different options"))
    options |= {"set": changed_values(run.algorithm)} | learning_options(run)
    if test is not None:
        options["test"] = test.name
    elif run.task.takes_folds and run.check is None:
        options["cv"] = 0  # or the command would check it unasked
    if run.search is not None:
        start = run.given
        space, settings = search_options(run.search, start)
        options["search"] = [f"{name}={typed(knob_named(name, start), c)}" for name, c in space.items()]
        options |= settings
    yield from ("run" if run.search is None else "tune", run.plugin.id, file.name)
    for name, value in (_as_typed(reading) | options).items():
        yield from _option(name, value)


def _read_alike(reading: Mapping[str, Any], file: File, test: Table | Facts) -> bool:
    """A command reads both files with the same options. New rows take on these two in any case."""
    if isinstance(test, Facts):
        return file.reading == reading
    inherited = {name: reading[name] for name in ("kinds", "missing") if name in reading}
    return inherited | file.reading == reading and all(map(test.find, reading.get("kinds", ())))


def _as_typed(reading: Mapping[str, Any]) -> dict[str, Any]:
    options = dict(reading)
    if (separator := options.get("separator")) in SEPARATORS:
        options["separator"] = SEPARATORS[separator].lower()
    if (marks := options.get("missing")) is not None:
        if any("," in mark for mark in marks):
            raise Unrepeatable(tr("one of its missing marks holds a comma"))
        options["missing"] = ",".join(marks)
    options["kind"] = options.pop("kinds", {})
    return options


def _option(name: str, value: Any) -> list[str]:
    flag = name.replace("_", "-")
    if isinstance(value, dict):
        value = [f"{key}={_as_setting(each)}" for key, each in value.items()]
    if isinstance(value, list):
        return [argument for each in value for argument in _option(name, each)]
    if isinstance(value, bool):
        return [f"--{flag}" if value else f"--no-{flag}"]
    text = str(value)
    return [f"--{flag}={text}"] if text[:1] in ("", "-") else [f"--{flag}", text]


def _as_setting(value: Any) -> str:
    if isinstance(value, str) and typed_value(value) == value:
        return value
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
