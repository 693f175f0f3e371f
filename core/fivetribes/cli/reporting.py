"""The command `report`."""

from typing import Annotated

import typer

from fivetribes.cli import output
from fivetribes.cli.describing import described
from fivetribes.cli.projects import ProjectFile, check_writable
from fivetribes.storage.report import reporting
from fivetribes.translation import tr


@described(tr("Write a project's data summary, settings, scores and figures as one web page or PDF."))
def report(
    project: ProjectFile,
    file: Annotated[
        str, typer.Option("--output", metavar="FILE", help=tr("Its name ends in .html or .pdf."))
    ],
    run: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help=tr("Only this run. May be given several times."))
    ] = None,
    title: Annotated[str, typer.Option(help=tr("By default it names the data."))] = "",
    author: Annotated[str, typer.Option(help=tr("Your name, to go under the title."))] = "",
) -> None:
    check_writable(file)
    output.notes(output.with_progress(reporting(project, file, title, author, run or ())))
    output.tell(tr("Wrote {file}.", file=file))
