"""The commands `plugins new` and `plugins check`."""

from pathlib import Path
from typing import Annotated

import typer

from fivetribes.cli import output
from fivetribes.cli.describing import described
from fivetribes.cli.request import AsJson
from fivetribes.conformance.checker import PATIENCE, checking
from fivetribes.conformance.template import write_package
from fivetribes.translation import tr


@described(tr("Write an installable package with a working algorithm, to make your own."))
def new(
    name: Annotated[str, typer.Argument(help=tr("The algorithm's id, and the name of the folder."))],
) -> None:
    algorithm = write_package(name, Path.cwd())
    output.show(
        tr(
            "Wrote {name}. The algorithm is in {path}. Next:",
            name=name,
            path=algorithm.relative_to(Path.cwd()),
        ),
        "",
        f"    fivetribes plugins install ./{name}",
        f"    fivetribes plugins check {name}",
    )


@described(tr("Check that a plugin keeps the contract. The exit status is 1 if it does not."))
def check(
    plugin: Annotated[str, typer.Argument(metavar="ID", help=tr("As `fivetribes list` shows it."))],
    timeout: Annotated[
        float,
        typer.Option(
            min=1, metavar="SECONDS", help=tr("How long one fit may take before it counts as hung.")
        ),
    ] = PATIENCE,
    as_json: AsJson = False,
) -> None:
    report = output.with_progress(checking(plugin, timeout))
    if as_json:
        output.as_json(report.as_json())
    else:
        output.show(str(report))
    if not report.passed:
        raise typer.Exit(1)
