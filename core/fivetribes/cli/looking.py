"""The commands `list` and `inspect`."""

from collections.abc import Sequence
from typing import Annotated, Any

import typer

from fivetribes.cli import listings, output, projects
from fivetribes.cli.describing import described
from fivetribes.cli.help import show_help
from fivetribes.cli.reading_options import with_reading_options
from fivetribes.cli.request import AsJson, File, Ignore, Label, Target, Use, Where, read
from fivetribes.contract.challenge import KINDS
from fivetribes.contract.discovery import Catalogue, installed
from fivetribes.data.summary import summary_of
from fivetribes.data.table import Table
from fivetribes.errors import unknown_name
from fivetribes.running.options import Options, names_columns
from fivetribes.running.posing import choices_of, definition_class
from fivetribes.running.sourcing import chosen_data
from fivetribes.running.task_words import task_title
from fivetribes.storage.files import is_project
from fivetribes.translation import tr
from fivetribes.words import joined, one_of


@described(tr("The installed algorithms, problems and environments."))
def list_algorithms(
    algorithm: Annotated[str | None, typer.Argument(help=tr("Name one for its help and parameters."))] = None,
    problems: Annotated[
        bool, typer.Option("--problems", help=tr("List optimisation problems instead."))
    ] = False,
    environments: Annotated[
        bool, typer.Option("--environments", help=tr("List environments instead."))
    ] = False,
    as_json: AsJson = False,
) -> None:
    catalogue = installed()
    output.notes(catalogue.problems)
    kinds = [kind for kind, wanted in zip(KINDS, (problems, environments), strict=True) if wanted]
    if kinds or algorithm in catalogue.challenges:
        return _list_challenges(catalogue, algorithm, kinds or KINDS, as_json)
    plugins = [catalogue.find(algorithm)] if algorithm else list(catalogue.plugins.values())
    if as_json:
        output.as_json(
            [{"id": p.id, "title": p.title, "family": p.family, "tasks": p.tasks} for p in plugins]
        )
    elif algorithm:
        show_help(plugins[0])
    else:
        output.columns([(p.id, p.title, tr(p.family), joined(map(task_title, p.tasks))) for p in plugins])
        for kind in KINDS:
            if specs := catalogue.of_kind(kind).values():
                output.show("", tr("For --set {kind}=ID", kind=kind))
                output.columns([(spec.id, spec.title, spec.summary) for spec in specs])


def _list_challenges(catalogue: Catalogue, name: str | None, kinds: Sequence[str], as_json: bool) -> None:
    specs = [spec for spec in catalogue.challenges.values() if spec.kind in kinds]
    if name is not None:
        known = [spec.id for spec in specs]
        if not (specs := [spec for spec in specs if spec.id == name]):
            raise unknown_name(one_of(map(tr, kinds)), name, known)
    if as_json:
        output.as_json([{"id": s.id, "title": s.title, "kind": s.kind, "summary": s.summary} for s in specs])
    elif name is not None:
        listings.parameters(specs[0], definition_class(specs[0]), f"{specs[0].kind}.")
    else:
        output.notes([] if specs else map(choices_of, kinds))
        output.columns([(spec.id, spec.title, tr(spec.kind), spec.summary) for spec in specs])


@with_reading_options
@described(tr("How a file is read, or what a project holds."))
def inspect(
    file: File,
    target: Target = None,
    ignore: Ignore = None,
    use: Use = None,
    label: Label = None,
    where: Where = None,
    explore: Annotated[
        bool, typer.Option("--explore", help=tr("Add the column ranking, correlations and PCA."))
    ] = False,
    as_json: AsJson = False,
    *,
    reading: dict[str, Any],
) -> None:
    options = Options(target=target, ignore=ignore or (), use=use or (), label=label or (), where=where or ())
    project = projects.opened(file) if is_project(file) and not reading else None
    source = read(file, reading, explore or names_columns(options)) if project is None else project.data
    source = chosen_data(source, options)
    explored = {}
    if explore and isinstance(source, Table):
        from fivetribes.data.exploring import overview

        explored = overview(source)
    if as_json:
        held = {} if project is None else projects.contents(project)
        output.as_json(summary_of(source) | held | ({"explore": explored} if explored else {}))
    else:
        output.notes(source.notes)
        listings.inspection(source)
        if project is not None:
            projects.show_contents(project)
        if explored:
            listings.exploration(explored)
