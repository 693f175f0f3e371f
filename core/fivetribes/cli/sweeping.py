"""The command `sweep`."""

from typing import Annotated

import typer

from fivetribes.cli import output
from fivetribes.cli.describing import described
from fivetribes.cli.projects import saving
from fivetribes.cli.request import AlgorithmId, File, Request, with_request
from fivetribes.errors import InputError
from fivetribes.running.sweep import Point, Sweep
from fivetribes.translation import tr
from fivetribes.words import short_number


@with_request
@described(tr("Choose the number of clusters: try each, and suggest one. --save keeps a run with that."))
def sweep(
    algorithm: AlgorithmId,
    file: File,
    vary: Annotated[
        str | None,
        typer.Option(
            metavar="NAME=VALUES", help=tr("What to try, such as n_clusters=2..20 or eps=0.2,0.4,0.8.")
        ),
    ] = None,
    *,
    request: Request,
) -> None:
    name, _, values = (vary or "").partition("=")
    job = Sweep.planned(request.plan(algorithm, file), name.strip(), values)
    output.with_progress(job.steps(), output.starting(job.run))
    output.notes([*job.run.notes, *dict.fromkeys(point.problem for point in job.points if point.problem)])
    runs = []
    if request.save is not None:
        if job.best is None:
            raise InputError(
                tr(
                    "{reading}, so there is no run to save. Try others, with --vary.",
                    reading=job.reading()[0],
                )
            )
        runs.append(run := job.run.adjusted(job.settings(job.suggested)))
        output.with_progress(run.steps(), output.starting(run))
        run.name = request.name or ""
    with saving(request.save, runs):
        if request.as_json:
            output.as_json(job.report())
        else:
            _show(job)


def _show(job: Sweep) -> None:
    headline, *details = job.reading()
    output.show(
        tr("{title} on {name}", title=job.run.plugin.title, name=job.run.source.name),
        "",
        headline,
        " · ".join(details),
        "",
    )
    own = [job.criterion.title] if job.criterion else []

    def row(point: Point) -> tuple[str, ...]:
        width = "" if point.silhouette is None else f"{point.silhouette:z.3f}"
        figures = [f"{point.clusters:,}", f"{point.noise:,}", width]
        figures += ["" if point.criterion is None else short_number(point.criterion)] * len(own)
        remark = tr("refused") if point.problem else tr("suggested") * (point is job.best)
        return (job.knob.spell(point.value), *([""] * len(figures) if point.problem else figures), remark)

    output.columns(
        [(job.knob.name, tr("clusters"), tr("noise"), tr("silhouette"), *own, ""), *map(row, job.points)]
    )
