"""From what the user gave to the source of a run, with the roles and rows that were asked for."""

from collections.abc import Mapping
from typing import Any

from fivetribes.contract.algorithm import Parameters, finish
from fivetribes.contract.challenge import KINDS
from fivetribes.contract.plugin import Plugin
from fivetribes.data.challenge import Challenge
from fivetribes.data.facts import Facts
from fivetribes.data.filtering import filtered
from fivetribes.data.readers import (
    ReadOptions,
    project_data,
    read,
    read_in_order,
    read_table,
    read_with_columns,
)
from fivetribes.data.readers.roles import guessed_target
from fivetribes.data.table import Table
from fivetribes.errors import InputError
from fivetribes.running.claiming import posed_on_table
from fivetribes.running.options import Options, names_columns, names_in
from fivetribes.running.posing import asked_for, choices_of
from fivetribes.running.sequencing import suggesting_lines, with_ordering
from fivetribes.running.series import framed
from fivetribes.running.task_words import KIND_NAMES
from fivetribes.running.tasks import TASKS, Source, kinds_for
from fivetribes.storage.files import is_project
from fivetribes.translation import tr


def source_for(plugin: Plugin, data: Any, posing: Mapping[str, Any], options: Options) -> Source:
    if is_project(data):
        data = finish(project_data(data, ReadOptions()))
    if kinds_for(plugin) == ["problem"] and not isinstance(data, Challenge | Parameters | None):
        data = read_with_columns(data) if names_columns(options) else read(data)
        if isinstance(data, Table) and isinstance(table := chosen_data(data, options), Table):
            return posed_on_table(table, posing)
    if (challenge := asked_for(posing, data)) is not None:
        return chosen_data(challenge, options)
    if data is None:
        kinds = kinds_for(plugin)
        if kinds and (kind := kinds[0]) in KINDS:
            raise InputError(
                tr(
                    "{title} needs {needed}. Name one with --set {kind}=ID, or in Python with {kind}=ID. "
                    "{choices}",
                    title=plugin.title,
                    needed=KIND_NAMES[kind],
                    kind=kind,
                    choices=choices_of(kind),
                )
            )
        raise InputError(
            tr("{title} needs a data file: fivetribes run {id} FILE", title=plugin.title, id=plugin.id)
        )
    if not names_columns(options):
        return chosen_data(read(data), options)
    source = read_with_columns(data)
    aimless = all(name in TASKS and TASKS[name].unsupervised for name in plugin.tasks)
    return chosen_data(source if isinstance(source, Facts) else read_table(source), options, not aimless)


def sequences_for(plugin: Plugin, data: Any, posing: Mapping[str, Any], options: Options) -> Source:
    """Here `group`, `time` and `use` name the columns of the id, the order and the symbols."""
    use, rest = names_in(options.get("use")), options | Options(use=())
    if "labelling" not in ([options["task"]] if options.get("task") else plugin.tasks) and len(use) == 1:
        rest["target"], use = options.get("target") or use[0], []
    with suggesting_lines():
        source = source_for(plugin, read_in_order(framed(plugin, data)), posing, rest)
    if not isinstance(source, Table):
        return source
    return with_ordering(source, options.get("group"), options.get("time"), use)


def chosen_data(source: Source, options: Options, needs_target: bool = True) -> Source:
    """The data with the roles, weights and rows that were asked for."""
    if source.kind in (*KINDS, "network") and names_columns(options):
        raise InputError(
            tr(
                "{name} is {kind}, so it has no columns to name.",
                name=source.name,
                kind=KIND_NAMES[source.kind],
            )
        )
    if isinstance(source, Facts):
        if names_columns(options | Options(target=None, ignore=())):
            raise InputError(
                tr("{name} holds facts, not columns. Only target and ignore apply to them.", name=source.name)
            )
        return source.with_roles(options.get("target"), names_in(options.get("ignore")))
    if not isinstance(source, Table):
        return source
    target, weights = options.get("target"), options.get("weights")
    ignore, use, label = (names_in(options.get(key)) for key in ("ignore", "use", "label"))
    table = source.with_roles(None if target is None else str(target), ignore, use, label)
    table = table if weights is None else table.with_weights(weights)
    if needs_target and target is None and source.target is not None:
        dealing = names_in(options.get("group")) + names_in(options.get("time"))
        table = _with_free_target(table, use + dealing)
    return filtered(table, names_in(options.get("where")))


def _with_free_target(table: Table, named: list[str]) -> Table:
    """Guess the target again if the first guess turns out to have another use."""
    taken = {table.find(name) for name in named}
    if table.target is not None and table.target not in taken:
        return table
    columns = table.columns
    usable = [position for position, column in enumerate(columns) if column.role in ("input", "target")]
    guess = guessed_target(columns, usable, [position for position in usable if columns[position] in taken])
    return table if guess is None else table.with_roles(target=columns[guess].name)
