"""The commands `list` and `inspect`."""

from typing import Annotated, Any

import typer

from fivetribes.cli import output
from fivetribes.cli.reading_options import with_reading_options
from fivetribes.cli.request import AsJson, File, Ignore, Target, Use, Where, read
from fivetribes.contract.discovery import installed
from fivetribes.data.summary import summary_of
from fivetribes.data.table import Table
from fivetribes.running.fit import Options, algorithm_class, chosen_data, names_columns


def list_algorithms(
    algorithm: Annotated[str | None, typer.Argument(help="Name one to see its parameters.")] = None,
    as_json: AsJson = False,
) -> None:
    """The installed algorithms."""
    catalogue = installed()
    output.notes(catalogue.problems)
    plugins = [catalogue.find(algorithm)] if algorithm else list(catalogue.plugins.values())
    if as_json:
        output.as_json(
            [{"id": p.id, "title": p.title, "family": p.family, "tasks": p.tasks} for p in plugins]
        )
    elif algorithm:
        output.parameters(plugins[0], algorithm_class(plugins[0]))
    else:
        output.columns([(p.id, p.title, p.family, ", ".join(p.tasks)) for p in plugins])


@with_reading_options
def inspect(
    file: File,
    target: Target = None,
    ignore: Ignore = None,
    use: Use = None,
    where: Where = None,
    explore: Annotated[
        bool, typer.Option("--explore", help="Add the column ranking, correlations and PCA.")
    ] = False,
    as_json: AsJson = False,
    *,
    reading: dict[str, Any],
) -> None:
    """How a file is read."""
    options = Options(target=target, ignore=ignore or (), use=use or (), where=where or ())
    source = chosen_data(read(file, reading, as_table=explore or names_columns(options)), options)
    explored = {}
    if explore and isinstance(source, Table):
        from fivetribes.data.exploring import overview

        explored = overview(source)
    if as_json:
        output.as_json(summary_of(source) | ({"explore": explored} if explored else {}))
    else:
        output.notes(source.notes)
        output.inspection(source)
        if explored:
            output.exploration(explored)
