"""Runs, trials and curves as text for the terminal."""

from fivetribes.cli.output import columns, show
from fivetribes.contract.algorithm import finish
from fivetribes.contract.clustering import Clustering
from fivetribes.contract.pauses import quietly
from fivetribes.contract.representation import Representation
from fivetribes.data.table import Table
from fivetribes.data.timeline import Timeline
from fivetribes.evaluation.checking import BASELINE, SEASONAL, SUPERVISED, spread
from fivetribes.evaluation.tuning.knobs import knobs_of
from fivetribes.evaluation.tuning.trials import ranked
from fivetribes.running.codes import rebuilding_own_rows
from fivetribes.running.curves import Curve
from fivetribes.running.picks import choice_in_words, chosen_trial
from fivetribes.running.run import Run
from fivetribes.running.verdict import duration, verdict
from fivetribes.translation import tr
from fivetribes.words import counted, short_number

_MOST_TRIALS_SHOWN = 10
_STEPS_AHEAD = 6
_MOST_CLASSES_SHOWN = 12
_MOST_COLUMNS_SHOWN = 10
_MOST_UNUSUAL_SHOWN = 10
_LONGEST_CELL = 30  # characters


def result(run: Run) -> None:
    said = verdict(run)
    show(
        _heading(run),
        "",
        said.headline,
        " · ".join([*said.details, tr("learnt in {seconds}", seconds=duration(run.seconds))]),
    )
    if run.task.scoring is not None and not run.unscored:
        _scores(run)
    if run.search is not None:
        _trials(run)
    if coming := next_values_of(run):
        show("")
        columns(
            [(tr("next"), tr("forecast")), *((time, short_number(value)) for time, value in coming.items())]
        )
    if isinstance(run.model, Clustering):
        show("", str(run.profile()))
        _exemplars(run, run.model)
    if isinstance(run.model, Representation):
        _unusual_rows(run, run.model)
    if run.model is not None and (text := run.model.text()):
        show("", text)


def next_values_of(run: Run) -> dict[str, float]:
    """By their times, where it forecasts a numeric series."""
    if not isinstance(run.data, Timeline):
        return {}
    found = run.forecast(_STEPS_AHEAD)
    return {found.table.columns[0].cell(row): value for row, value in enumerate(found.answers.tolist())}


def curve(job: Curve) -> None:
    spell, (headline, *details) = job.metric.spell, job.reading()
    show(
        _heading(job.run),
        "",
        headline,
        *details,
        "",
        tr("{title}, by {check}", title=job.metric.title, check=job.run.check),
    )
    rows = [
        (
            job.spell_x(p),
            spell(p.training),
            spell(p.score),
            spell(p.spread),
            tr("best") if p is job.best else "",
        )
        for p in job.points
    ]
    columns([(job.x_title, tr("training"), tr("unseen"), tr("spread"), ""), *rows])


def _heading(run: Run) -> str:
    if run.target:
        return tr(
            "{title} on {name}, predicting {target}",
            title=run.plugin.title,
            name=run.source.name,
            target=run.target,
        )
    return tr("{title} on {name}", title=run.plugin.title, name=run.source.name)


def _unusual_rows(run: Run, model: Representation) -> None:
    finish(run.restoring())
    found = finish(quietly(rebuilding_own_rows(run, model)))
    show("", found.sentence())
    if worst := found.ranking()[: min(_MOST_UNUSUAL_SHOWN, int(found.unusual.sum()))].tolist():
        cells = [
            (f"{run.prepared.rows[at] + 1:,}", short_number(found.errors[at], 3), found.blame(at))
            for at in worst
        ]
        columns([(tr("row"), tr("error"), tr("most to blame")), *cells])


def _exemplars(run: Run, model: Clustering) -> None:
    assert isinstance(run.source, Table) and run.dataset.rows is not None
    if rows := run.dataset.rows[model.exemplars[:_MOST_CLASSES_SHOWN]].tolist():
        used = [column for column in run.source.columns if column.role != "ignored"]
        shown = used[:_MOST_COLUMNS_SHOWN]
        cells = [
            (
                str(cluster),
                f"{row + 1:,}",
                *(" ".join(each.cell(row).split())[:_LONGEST_CELL] for each in shown),
            )
            for cluster, row in enumerate(rows, 1)
        ]
        part = len(shown) < len(used) or len(rows) < model.count
        show(
            "",
            tr("The row that stands for each cluster (the first clusters and columns):")
            if part
            else tr("The row that stands for each cluster:"),
        )
        columns([(tr("cluster"), tr("row"), *(column.name for column in shown)), *cells])


def _scores(run: Run) -> None:
    assert run.task.scoring is not None
    evaluation, leading = run.evaluations[run.leading], run.scores[run.leading]
    names = {"train": tr("training"), "cv": tr("cross-validated"), "test": tr("test")}
    table = [
        ("", *(names[key] for key in run.scores), *[tr("spread")] * (evaluation.total > 1), tr("baseline"))
    ]
    naive = [BASELINE]
    if SEASONAL + run.metrics[0].key in leading:
        table[0], naive = (*table[0], tr("last season")), [BASELINE, SEASONAL]
    for metric in run.task.scoring.metrics:
        if metric.key in leading:
            figures = [scores.get(metric.key) for scores in run.scores.values()]
            figures += [spread(evaluation.by_fold(metric.key))] * (evaluation.total > 1)
            figures += [leading.get(prefix + metric.key) for prefix in naive]
            table.append((metric.title, *map(metric.spell, figures)))
            if (alone := leading.get(SUPERVISED + metric.key)) is not None:
                cells = [metric.spell(alone) if key == run.leading else "" for key in run.scores]
                table.append(
                    (tr("  without the unlabelled rows"), *cells, *[""] * (len(table[0]) - len(cells) - 1))
                )
    show("")
    columns(table)
    if 0 < len(run.classes) <= _MOST_CLASSES_SHOWN:
        counts = evaluation.predictions.confusion()
        rows = [
            (name, *map(short_number, row))
            for name, row in zip([*run.classes, tr("(other)")], counts, strict=True)
            if row.any()
        ]
        show("")
        columns([(tr("actual ↓  predicted →"), *run.classes), *rows])


def _trials(run: Run) -> None:
    chosen = chosen_trial(run)
    assert run.search is not None and chosen is not None
    metric, knobs = run.search.aim(run.metrics), knobs_of(run.learner)
    best = ranked(run.trials, metric)[:_MOST_TRIALS_SHOWN]
    show(
        "",
        choice_in_words(run, chosen),
        "",
        tr(
            "The best of {trials}. Picked for their scores, they flatter.",
            trials=counted(len(run.trials), "trial"),
        ),
    )
    rows = [
        (
            *(knobs[name].spell(t.values[name]) if name in t.values else "" for name in run.search.space),
            f"{t.rows:,}",
            metric.spell(t.score),
        )
        for t in best
    ]
    columns([(*run.search.space, tr("rows"), metric.title), *rows])
