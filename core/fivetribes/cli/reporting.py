"""The command `report`."""

from typing import Annotated

import typer

from fivetribes.cli import output
from fivetribes.cli.projects import ProjectFile, check_writable
from fivetribes.storage.report import reporting


def report(
    project: ProjectFile,
    file: Annotated[str, typer.Option("--output", metavar="FILE", help="Its name ends in .html or .pdf.")],
    run: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Only this run. May be given several times.")
    ] = None,
    title: Annotated[str, typer.Option(help="By default it names the data.")] = "",
    author: Annotated[str, typer.Option(help="Your name, to go under the title.")] = "",
) -> None:
    """Write a project's data summary, settings, scores and figures as one web page or PDF."""
    check_writable(file)
    output.notes(output.with_progress(reporting(project, file, title, author, run or ())))
    output.tell(f"Wrote {file}.")
