"""The commands `run`, `tune` and `curve`."""

from pathlib import Path
from typing import Annotated

import typer

from fivetribes.cli import output, scoring, stepping
from fivetribes.cli.describing import described
from fivetribes.cli.projects import check_writable, saving
from fivetribes.cli.request import FILE_HELP, Aim, AlgorithmId, File, Request, with_request
from fivetribes.contract.clock import work_clock
from fivetribes.data.table import Table
from fivetribes.errors import InputError
from fivetribes.evaluation.check import Check
from fivetribes.running.coded_rows import own_codes
from fivetribes.running.curves import Curve
from fivetribes.running.fit import suit_to_searcher, with_search
from fivetribes.running.predicting import clustered
from fivetribes.running.run import Run
from fivetribes.running.settling import cost_of
from fivetribes.storage.files import refuse_inputs
from fivetribes.storage.sheets import check_suffix
from fivetribes.translation import marked, tr
from fivetribes.words import counted
from fivetribes_resources.samples import resolve

_VALUES_HELP = tr("such as max_depth=2,4,8 or alpha=0.001..1. A name alone takes the suggested values.")


@with_request
@described(
    tr(
        "Learn from a file and report the result.\n\nAn optimiser or a reinforcement learner takes no file, "
        "but --set problem=ID or --set environment=ID.\nTheir own parameters are set as in --set "
        "environment.size=5."
    )
)
def run(
    algorithm: AlgorithmId,
    file: Annotated[str | None, typer.Argument(help=FILE_HELP)] = None,
    destination: Annotated[
        str | None,
        typer.Option(
            "--output",
            metavar="FILE",
            help=tr("Write the table with its clusters or codes, as .csv, .tsv or .xlsx."),
        ),
    ] = None,
    working: Annotated[
        bool, typer.Option("--working", help=tr("Explain each step with its numbers, on small data."))
    ] = False,
    *,
    request: Request,
) -> None:
    started = work_clock()
    job = request.plan(algorithm, file)
    suit_to_searcher(job, request.cv is not None or request.holdout is not None, started)
    # People get a score on unseen rows unasked. Programs get what they ask for.
    unasked = request.cv is None and job.check is None and job.test is None
    if unasked and not request.as_json and job.task.takes_folds and job.labelled > 1:
        assert isinstance(job.source, Table)
        job.check = Check.default_for(job.labelled) if job.task.encodes else Check.default_on(job.source)
    if destination is not None:
        _check_output(job, destination, file)
    _carry_out(job, request, working)
    if destination is not None:
        answers = own_codes(job) if job.task.encodes else clustered(job)
        output.with_progress(output.with_progress(answers).saving(destination), marked("Exporting"))
        output.notes(
            [tr("Wrote {rows} to {name}.", rows=counted(len(job.source), "row"), name=Path(destination).name)]
        )


def _check_output(job: Run, destination: str, file: str | None) -> None:
    if not job.task.unsupervised or file is None:
        raise InputError(
            tr("--output is for clusters and codes. For predictions, --save the run and use `predict`.")
        )
    refuse_inputs(destination, [resolve(file)])
    check_suffix(destination)
    check_writable(destination)


@with_request
@described(tr("Search for the best settings, and score them on rows that the search never saw."))
def tune(
    algorithm: AlgorithmId,
    file: File,
    search: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME=VALUES", help=tr("A parameter to vary, {examples}", examples=_VALUES_HELP)
        ),
    ] = None,
    method: Annotated[
        str | None, typer.Option(metavar="NAME", help=tr("grid, random, halving, genetic."))
    ] = None,
    trials: Annotated[
        int | None, typer.Option(metavar="N", help=tr("Combinations to draw; 25 by default."))
    ] = None,
    inner_folds: Annotated[int | None, typer.Option(metavar="N", help=tr("Folds for each trial."))] = None,
    cautious: Annotated[
        bool | None,
        typer.Option(help=tr("Change settings only for a clear gain. The default without --search.")),
    ] = None,
    metric: Aim = None,
    *,
    request: Request,
) -> None:
    wanted = dict(map(_name_and_values, search or ()))
    if len(wanted) < len(search or ()):
        raise InputError(tr("Name each parameter once, with all its values, as in --search max_depth=2,4,8."))
    job = request.plan(algorithm, file)
    job = with_search(
        job, wanted, method=method, trials=trials, inner_folds=inner_folds, cautious=cautious, metric=metric
    )
    _carry_out(job, request)


@with_request
@described(tr("Training and test error against a parameter or, without --vary, against the number of rows."))
def curve(
    algorithm: AlgorithmId,
    file: File,
    vary: Annotated[
        str | None,
        typer.Option(
            metavar="NAME=VALUES", help=tr("A numeric parameter, {examples}", examples=_VALUES_HELP)
        ),
    ] = None,
    metric: Aim = None,
    *,
    request: Request,
) -> None:
    name, values = (None, None) if vary is None else _name_and_values(vary)
    job = Curve.planned(request.plan(algorithm, file), name, values, metric)
    output.with_progress(job.steps(), output.starting(job.run))
    output.notes([*job.run.source.notes, *job.notes])
    job.run.name = request.name or ""
    with saving(request.save, [job]):
        if request.as_json:
            output.as_json(job.report())
        else:
            scoring.curve(job)


def _name_and_values(text: str) -> tuple[str, str]:
    name, _, values = text.partition("=")
    return name.strip(), values


def _carry_out(job: Run, request: Request, working: bool = False) -> None:
    output.notes(filter(None, [cost := cost_of(job)]))
    output.with_progress(job.steps(), output.starting(job))
    output.notes(note for note in job.notes if note != cost)
    job.name = request.name or ""
    with saving(request.save, [job]):
        steps = stepping.recorded(job) if working else []
        if request.as_json:
            report = job.report() | ({"steps": stepping.report(steps)} if working else {})
            if job.search is not None and job.check is not None:  # a hold-out is one outer fold
                report["scores"] = job.scores | {"cv": job.scores[job.check.key]}
            if job.task.clusters:
                report["profile"] = job.profile().report()
            if coming := scoring.next_values_of(job):
                report["next"] = coming
            output.as_json(report)
        else:
            stepping.show(steps)
            scoring.result(job)
