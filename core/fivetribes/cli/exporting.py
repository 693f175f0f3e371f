"""The command `export`."""

from typing import Annotated

import typer

from fivetribes.cli import output
from fivetribes.cli.describing import described
from fivetribes.cli.projects import ProjectFile, RunName, check_writable, opened
from fivetribes.contract.beliefs import Beliefs
from fivetribes.running.run import Run
from fivetribes.storage.bif import saving
from fivetribes.storage.files import refuse_inputs
from fivetribes.translation import marked, tr


@described(tr("Write a saved run's Bayesian network as a BIF file."))
def export(
    project: ProjectFile,
    file: Annotated[str, typer.Option("--output", metavar="FILE", help=tr("Its name ends in .bif."))],
    run_name: RunName = None,
) -> None:
    check_writable(file)
    saved = opened(project)
    runs = [run for run in saved.runs if isinstance(run, Run)]
    refuse_inputs(file, [project, saved.data.origin, *(run.source.origin for run in runs)])
    networks = [run for run in runs if isinstance(run.model, Beliefs)]
    run = networks[-1] if networks and run_name is None else saved.run(run_name)
    output.with_progress(saving(run, file), marked("Saving"))
    output.tell(tr("Wrote the network of “{name}” to {file}.", name=run.name, file=file))
