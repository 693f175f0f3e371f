"""What `fit` or `tune` must be told to repeat a run: only what differs from the defaults."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic_core import to_json

from fivetribes.contract.algorithm import Parameters
from fivetribes.contract.fields import hints_of, settings_inside
from fivetribes.contract.held import Held
from fivetribes.data.challenge import Challenge
from fivetribes.data.facts import Facts
from fivetribes.data.filtering import Condition
from fivetribes.data.origin import Origin
from fivetribes.data.table import Column, Role, Table
from fivetribes.errors import InputError
from fivetribes.evaluation.check import Check
from fivetribes.evaluation.learner import Learner
from fivetribes.evaluation.tuning.search import Search
from fivetribes.evaluation.tuning.space import Space
from fivetribes.running.run import Run
from fivetribes.running.tasks import Source, task_for
from fivetribes.translation import tr
from fivetribes_resources.samples import SAMPLES

_ROLE_OPTIONS: dict[Role, str] = {"ignored": "ignore", "input": "use", "label": "label"}


class Unrepeatable(Exception):
    """Why a script cannot get a run's data from its files."""


@dataclass(frozen=True)
class File:
    name: str  # a path, or sample:NAME
    reading: dict[str, Any]


def posing_options(source: Source) -> dict[str, Any]:
    """The settings that name a problem or an environment; none for data that is read."""
    if not isinstance(source, Challenge):
        return {}
    if not source.id or source.definition is None:
        raise InputError(
            tr(
                "A script names the {kind} by its id, and no plugin announces {title}.",
                kind=tr(source.kind),
                title=source.title,
            )
        )
    values = changed_values(source.definition)
    return {source.kind: source.id} | {f"{source.kind}.{name}": value for name, value in values.items()}


def file_of(source: Source) -> File:
    origin = _origin_of(source)
    path = Path(origin.path)
    sample = next((each for each in SAMPLES if each.path.resolve() == path.resolve()), None)
    return File(f"sample:{sample.name}" if sample else path.as_posix(), dict(origin.options))


def file_of_test(run: Run) -> File | None:
    """A script reads it as new rows for the training table."""
    if (test := run.test) is None:
        return None
    if isinstance(test, Facts):
        return file_of(test)
    assert isinstance(run.source, Table)
    origin, file = _origin_of(test), file_of(test)
    needed = [(c, test.find(c.name)) for c in run.source.columns if c.role in ("input", "target")]
    if origin.where or origin.weights or any(new and new.is_coded != old.is_coded for old, new in needed):
        raise Unrepeatable(tr("{name} was read or filtered in a way of its own", name=test.name))
    file.reading.pop("layout", None)
    return file


def _origin_of(source: Source) -> Origin:
    origin = source.origin
    if origin is None or not origin.path:
        raise Unrepeatable(tr("its data did not come from a file"))
    if not origin.unchanged:
        raise Unrepeatable(tr("{name} has changed, or cannot be found", name=source.name))
    if origin.picked:
        raise Unrepeatable(tr("its rows were picked or weighed by hand"))
    return origin


def data_options(run: Run) -> dict[str, Any]:
    """The roles, weights and filters that turn the file's table into the run's."""
    table, options = run.source, dict[str, Any]()
    if isinstance(table, Facts) and table.ignored:
        options["ignore"] = list(map(table.title_of, table.ignored))
    if not isinstance(table, Table):
        return options
    origin = _origin_of(table)
    for column in table.columns:
        role = "input" if column.role == "target" and run.target is None else column.role
        as_read = _role_as_read(column, origin)
        if run.task.unsupervised:  # its target is named only where the user did so
            role, as_read = column.role, "target" if column.name == origin.guess else as_read
            if role == "target" and not table.target_guessed:
                options["target"] = column.name
        if column.name == origin.weights:
            if role != "ignored":
                raise Unrepeatable(tr("its column of weights has another use too"))
            options["weights"] = column.name
        elif role != "target" and role != as_read:
            options.setdefault(_ROLE_OPTIONS[role], []).append(column.name)
    if run.task.sequential:
        options |= _ordering_options(table, options.get("use", []))
    if not all(_reads_back(condition, table) for condition in origin.where):
        raise Unrepeatable(tr("one of its filters cannot be written down"))
    return options | ({"where": list(origin.where)} if origin.where else {})


def _ordering_options(table: Table, used: list[str]) -> dict[str, Any]:
    """For sequences, `use` names the symbols, so it can make no other column an input."""
    chosen = table.ordering
    if set(used) - {chosen.symbol}:
        raise Unrepeatable(tr("a column was made an input by hand"))
    named: dict[str, Any] = {} if chosen.as_read else {"group": chosen.id, "time": chosen.order}
    named |= {"use": chosen.symbol and [chosen.symbol]}
    return {name: value for name, value in named.items() if value is not None}


def _role_as_read(column: Column, origin: Origin) -> Role | None:
    """None where a filter may have taken its values, which leaves no telling."""
    if column.name not in origin.unused:
        return "input"
    if column.missing < len(column.values):
        return "label"
    return None if origin.where else "ignored"


def _reads_back(condition: str, table: Table) -> bool:
    with suppress(InputError):
        return str(Condition.parse(condition, table)) == condition
    return False


def learning_options(run: Run) -> dict[str, Any]:
    """The task, the preparation, the check and the seed."""
    usual = None
    with suppress(InputError):
        usual = task_for(run.plugin, run.source).name
    options = {
        "task": None if run.task.name == usual else run.task.name,
        "prepare": changed_values(run.recipe),
        **({} if run.check is None else _check_options(run.check)),
        "seed": run.seed,
    }
    return {name: value for name, value in options.items() if value}


def _check_options(check: Check) -> dict[str, Any]:
    ways: dict[str, dict[str, Any]] = {
        "folds": {"cv": check.folds},
        "leave-one-out": {"cv": "loo"},
        "hold-out": {"holdout": check.held_out},
    }
    repeats = check.repeats if check.repeats > 1 else None
    return ways[check.method] | {"repeats": repeats, "group": check.group, "time": check.time}


def changed_values(settings: Parameters) -> dict[str, Any]:
    """As JSON values. An algorithm inside is given by its id, and its own settings by dotted names."""
    values, changed = settings.model_dump(mode="json", serialize_as_any=True), {}
    for name, field in type(settings).model_fields.items():
        if (value := getattr(settings, name)) == field.get_default(call_default_factory=True):
            continue
        held = {path: each for path, each in settings_inside(name, value).items() if isinstance(each, Held)}
        ids = [each.id for each in held.values()]
        changed[name] = value.id if isinstance(value, Held) else ids or values[name]
        for path, each in held.items():
            changed |= {f"{path}.{key}": own for key, own in changed_values(each.parameters).items()}
        for other, wanted in hints_of(field).get("shown_when", {}).items():
            if values[other] not in wanted:  # given alone, it might be taken to ask for an effect
                changed[other] = values[other]
    return changed


def search_options(search: Search, start: Learner) -> tuple[Space, dict[str, Any]]:
    """The values to try, unless they are the suggested ones, and the search's other settings."""
    space = search.space
    with suppress(InputError):
        if to_json(Search.over(start).space) == to_json(space):  # the order counts
            space = {}
    settings = changed_values(search) | {"method": search.method, "cautious": search.cautious}
    settings.pop("space", None)
    for name in ("method", "cautious"):  # their defaults depend on the rest
        others = {key: value for key, value in settings.items() if key != name}
        with suppress(InputError):
            if getattr(Search.over(start, space, **others), name) == settings[name]:
                settings = others
    return space, settings
