"""The commands `plugins new` and `plugins check`."""

from pathlib import Path
from typing import Annotated

import typer

from fivetribes.cli import output
from fivetribes.cli.request import AsJson
from fivetribes.conformance.checker import PATIENCE, checking
from fivetribes.conformance.template import write_package


def new(name: Annotated[str, typer.Argument(help="The algorithm's id, and the name of the folder.")]) -> None:
    """Write an installable package with a working algorithm, to make your own."""
    algorithm = write_package(name, Path.cwd())
    output.show(
        f"Wrote {name}. The algorithm is in {algorithm.relative_to(Path.cwd())}. Next:",
        "",
        f"    fivetribes plugins install ./{name}",
        f"    fivetribes plugins check {name}",
    )


def check(
    plugin: Annotated[str, typer.Argument(metavar="ID", help="As `fivetribes list` shows it.")],
    timeout: Annotated[
        float,
        typer.Option(min=1, metavar="SECONDS", help="How long one fit may take before it counts as hung."),
    ] = PATIENCE,
    as_json: AsJson = False,
) -> None:
    """Check that a plugin keeps the contract. The exit status is 1 if it does not."""
    report = output.with_progress(checking(plugin, timeout))
    if as_json:
        output.as_json(report.as_json())
    else:
        output.show(str(report))
    if not report.passed:
        raise typer.Exit(1)
