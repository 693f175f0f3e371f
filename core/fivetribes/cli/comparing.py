"""The command `compare`."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any

import typer

from fivetribes.cli import output
from fivetribes.cli.describing import described
from fivetribes.cli.projects import saving
from fivetribes.cli.request import Aim, File, Request, with_request
from fivetribes.contract.discovery import installed
from fivetribes.errors import InputError, unknown_name
from fivetribes.evaluation.checking import spread
from fivetribes.running.comparing import plan_comparison
from fivetribes.running.comparison import Comparison
from fivetribes.running.entries import spell_time
from fivetribes.running.fit import algorithm_class
from fivetribes.running.settling import cost_of
from fivetribes.running.standing import Standing
from fivetribes.translation import tr


@with_request
@described(
    tr(
        "Score algorithms on the same folds, and test whether their differences could be luck.\n\n--set "
        "max_depth=3 goes to each algorithm that has that parameter, and --set cart.max_depth=3 to one."
    )
)
def compare(
    file: File,
    algorithms: Annotated[
        list[str], typer.Argument(metavar="ALGORITHM...", help=tr("Ids from `fivetribes list`."))
    ],
    metric: Aim = None,
    *,
    request: Request,
) -> None:
    contenders = _with_parameters(algorithms, request.parameters)
    source, options = request.read(file)
    job = plan_comparison(source, contenders, metric, **options)
    costs = [
        tr("{name}: {cost}", name=name, cost=cost)
        for name, run in zip(job.names, job.runs, strict=True)
        if (cost := cost_of(run))
    ]
    output.notes(costs)
    output.with_progress(job.steps(), output.starting(job.runs[0]))
    standing = job.standing
    output.notes(
        [*job.failures, *job.runs[0].source.notes, *(n for n in job.notes(standing) if n not in costs)]
    )
    for position, (name, run) in enumerate(zip(job.names, job.runs, strict=True)):
        run.name = (
            name
            if request.name is None
            else tr("{request}: {algorithm}", request=request.name, algorithm=name)
        )
        run.problem = job.problems.get(position, "")
    with saving(request.save, [job]):
        if request.as_json:
            output.as_json(job.report())
        else:
            _show(job, standing)


def _with_parameters(ids: Sequence[str], settings: Mapping[str, Any]) -> list[tuple[str, dict[str, Any]]]:
    """A setting for one algorithm overrides one for all, in whichever order they come."""
    plugins = [installed().find(each) for each in ids]
    classes = {plugin.id: algorithm_class(plugin) for plugin in plugins}
    shared: dict[str, dict[str, Any]] = {each: {} for each in classes}
    own: dict[str, dict[str, Any]] = {each: {} for each in classes}
    for name, value in settings.items():
        # Ids, and the names of nested parameters, may hold dots too.
        if owner := max((each for each in classes if name.startswith(f"{each}.")), key=len, default=None):
            own[owner][name.removeprefix(f"{owner}.")] = value
        elif takers := [each for each in classes if name.partition(".")[0] in classes[each].model_fields]:
            for each in takers:
                shared[each][name] = value
        elif (stranger := name.rpartition(".")[0]) in installed().plugins:
            raise InputError(
                tr(
                    "--set {name} is for “{stranger}”, which is not being compared.",
                    name=name,
                    stranger=stranger,
                )
            )
        else:
            known = dict.fromkeys(field for each in classes.values() for field in each.model_fields)
            raise unknown_name("parameter", name, known)
    for plugin in plugins:
        try:  # a mistake should not wait for a large file
            classes[plugin.id].configured(shared[plugin.id] | own[plugin.id])
        except InputError as error:
            raise InputError(tr("{title}: {error}", title=plugin.title, error=error)) from None
    return [(plugin.id, shared[plugin.id] | own[plugin.id]) for plugin in plugins]


def _show(job: Comparison, standing: Standing) -> None:
    run, said, leading = job.runs[0], standing.verdict, standing.metric
    heading = tr(
        "{name}, predicting {target}: {method}", name=run.source.name, target=run.target, method=job.method
    )
    output.show(heading, "", said.headline, " · ".join(said.details), "")
    others = [metric for metric in job.metrics if metric is not leading]
    rows = [
        (
            entry.name,
            leading.spell(entry.score(leading)),
            leading.spell(spread(entry.by_part(leading))),
            *(metric.spell(entry.score(metric)) for metric in others),
            spell_time(entry.seconds),
        )
        for entry in standing.ranked
        if entry.finished
    ]
    output.columns(
        [("", leading.title, tr("spread"), *(metric.title for metric in others), tr("learnt in")), *rows]
    )
    output.show("", *(tr("{pair}.", pair=pair) for pair in standing.tests))
