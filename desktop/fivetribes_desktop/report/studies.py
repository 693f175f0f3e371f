"""The sections on comparisons and curves, with the window's own tables and plots."""

from collections.abc import Callable

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QWidget

from fivetribes.running.comparison import Comparison
from fivetribes.running.curves import Curve
from fivetribes.running.standing import Standing
from fivetribes.translation import tr
from fivetribes_desktop import theme
from fivetribes_desktop.explore.tips import sentences
from fivetribes_desktop.report.blocks import Block, Callout, Grid, Heading, Text, sentence
from fivetribes_desktop.report.camera import Camera
from fivetribes_desktop.report.data import Shelf
from fivetribes_desktop.report.overview import question_of
from fivetribes_desktop.report.runs import method_of
from fivetribes_desktop.views.scores.class_curves import ClassCurves
from fivetribes_desktop.window.compare.plots import ErrorCurves, FoldPlot
from fivetribes_desktop.window.compare.tables import pair_columns, score_columns
from fivetribes_desktop.window.tune.plots import CurvePlot
from fivetribes_desktop.window.tune.tables import point_columns

_MOST_TESTS = 30
_MOST_POINTS = 40
_LEADING_COLUMNS = 5
_TESTS = tr(
    "Paired t-tests, corrected where folds share training rows. The findings go by Holm's adjusted p."
)


def comparison_section(
    comparison: Comparison, standing: Standing, shelf: Shelf, camera: Camera
) -> list[Block]:
    said, first, folders = standing.verdict, comparison.runs[0], camera.folders
    notes = [*map(folders.removed_from_fault, comparison.failures), *comparison.notes(standing)]
    columns, entries = score_columns(comparison, standing), range(len(standing.ranked))
    leading, others = [*columns[:_LEADING_COLUMNS], columns[-1]], [columns[0], *columns[_LEADING_COLUMNS:-1]]
    check = comparison.method or tr("none were scored")
    method = tr("All on the same unseen rows: {check}, seed {seed}.", check=check, seed=first.seed)
    blocks: list[Block] = [
        Heading(tr("Comparison"), aside=tr("by {title}", title=standing.metric.title)),
        Callout(question_of(first, shelf), said.headline, list(filter(None, [sentence(*said.details)]))),
        Callout(tr("Notes"), "", notes, "warning"),
        Grid.of(tr("Ranking"), leading, entries, method),
        *camera.figures(tr("the comparison"), _plots(standing)),
    ]
    if tests := standing.tests:
        shown = range(min(len(tests), _MOST_TESTS))
        extent = tr("The first {shown} of {total:,}.", shown=len(shown), total=len(tests)) * (
            len(shown) < len(tests)
        )
        blocks.append(Grid.of(tr("Is it luck?"), pair_columns(tests), shown, sentences(_TESTS, extent)))
    return [*blocks, Grid.of(tr("Other scores"), others, entries)]


def _plots(standing: Standing) -> dict[str, Callable[[], QWidget]]:
    colours = {
        entry.name: QColor(theme.current().muted) if entry is standing.baseline else theme.class_colour(at)
        for at, entry in enumerate(standing.entries)
    }
    entries = [entry for entry in standing.ranked if entry.parts]
    evaluations = {e.name: e.evaluation for e in standing.asked if e.finished and e.evaluation}
    if not evaluations:
        return {}
    run = next(entry.run for entry in standing.asked if entry.run and entry.name in evaluations)

    def folds() -> QWidget:
        plot = FoldPlot()
        plot.show_entries(entries, standing.metric, colours)
        return plot

    def roc() -> QWidget:
        plot = ClassCurves()
        plot.show_predictions({name: e.predictions for name, e in evaluations.items()}, run.classes, colours)
        return plot

    def errors() -> QWidget:
        plot = ErrorCurves()
        plot.show_evaluations(evaluations, run.target or "", colours)
        return plot

    curves = (
        {tr("ROC curves"): roc}
        if run.classes
        else {tr("The share of rows within each size of error"): errors}
    )
    title = tr("The score in each {unit}", unit=tr(entries[0].unit))
    return {title: folds, **({} if run.task.sequential else curves)}


def curve_section(curve: Curve, shelf: Shelf, camera: Camera) -> list[Block]:
    run, points = curve.run, range(len(curve.points))
    name = tr("Learning curve") if curve.knob is None else tr("Curve over “{x_title}”", x_title=curve.x_title)
    headline, *lines = curve.reading() or [tr("Nothing was scored")]
    notes = [*[tr("It was stopped before every point was scored.")] * (not curve.complete), *curve.notes]
    blocks: list[Block] = [
        Heading(name, aside=run.plugin.title),
        Callout(question_of(run, shelf), headline, lines),
        Callout(tr("Notes"), "", [camera.folders.removed_from(note) for note in notes], "warning"),
    ]

    def plot() -> QWidget:
        made = CurvePlot()
        made.show_curve(curve)
        return made

    if any(point.scored for point in curve.points):
        shown = points[:: 1 + (len(points) - 1) // _MOST_POINTS]
        caption = tr("{title}, by {check}.", title=curve.metric.title, check=run.check)
        extent = tr("{shown} of the {total:,} points.", shown=len(shown), total=len(points))
        best = tr("○ marks the best.") * (curve.best is not None)
        caption = sentences(caption, extent * (len(shown) < len(points)), best)
        blocks += camera.figures(
            name, {tr("{title} against {x_title}", title=curve.metric.title, x_title=curve.x_title): plot}
        )
        blocks.append(Grid.of(tr("Points"), point_columns(curve), shown, caption))
    varied = (
        [Text(tr("The curve varies “{x_title}” and keeps the rest.", x_title=curve.x_title), "muted")]
        if curve.knob
        else []
    )
    return [*blocks, *method_of(run), *varied]
