"""A run's views, as the window would show them once it has ended."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from fivetribes.contract.algorithm import finish
from fivetribes.contract.plugin import ViewSpec
from fivetribes.running.run import Run
from fivetribes.running.verdict import checked
from fivetribes.translation import tr
from fivetribes_desktop.report.blocks import Block, Heading
from fivetribes_desktop.report.camera import Camera
from fivetribes_desktop.views.base import Frame, Selection, View
from fivetribes_desktop.views.stock import view_class
from fivetribes_desktop.window.run_board import model_views, own_views


def views_of(run: Run, camera: Camera) -> list[Block]:
    if run.model is None:
        return []
    frame, blocks = Frame(run, run.model, run.history.steps, learning=False, ended=True), list[Block]()
    if checked(run) or (run.finished and run.task.score_views):
        specs = [spec for spec in run.task.score_views if checked(run) or spec.widget != "folds"]
        specs.sort(key=lambda spec: spec.widget != "scores")
        blocks += [Heading(tr("Scores"), 2), *camera.figures(run.name, _builders(specs, frame))]
    specs = model_views(run) if own_views(run) or run.history.steps or run.task.common_views else []
    if drawn := camera.figures(run.name, _builders(specs, frame), first_wide=True):
        blocks += [Heading(tr("The model"), 2), *drawn]
    run.prepared = None  # so that many runs take no more memory than one
    return blocks


def _builders(specs: Sequence[ViewSpec], frame: Frame) -> dict[str, Callable[[], QWidget]]:
    """The window shows some views twice, large and small."""
    kept: dict[str, ViewSpec] = {}
    for spec in specs:
        if spec.reported and not any(spec.widget == other.widget for other in kept.values()):
            kept.setdefault(spec.title, spec)
    return {tr(title): partial(_drawn, spec, frame) for title, spec in kept.items()}


def _drawn(spec: ViewSpec, frame: Frame) -> View:
    if spec not in frame.run.task.score_views:
        finish(frame.run.restoring())
    view = view_class(spec.widget)(Selection())
    view.draw(frame)
    return view
