"""Gives each view every kind of frame that the window could."""

from collections.abc import Iterable, Iterator
from contextlib import closing, suppress

from PySide6.QtGui import QImage

from fivetribes.conformance.exam import Exam, Flaw
from fivetribes.contract.plugin import ViewSpec
from fivetribes.lazy import load
from fivetribes.running.compiling import Compiler
from fivetribes.running.run import Run
from fivetribes.words import quoted
from fivetribes_desktop.conformance.showing import showing
from fivetribes_desktop.report.camera import HALF, WIDE, settle
from fivetribes_desktop.views.base import Frame, Selection, View
from fivetribes_desktop.views.stock import view_class
from fivetribes_desktop.window.run_board import model_views
from fivetribes_desktop.workers.pace import FULL_SPEED
from fivetribes_desktop.workers.worker import Worker

_LIVE_STEPS = (1, 4)  # of those that bring something to show

_ANY_FRAME = "`draw` may be given any frame first. `frame.model` and `frame.run.prepared` start as None."
_SHOW = "Pass its content to `set_content`, or `say` why there is none."
_BUILD = "Correct the ViewSpec, or the view's `__init__(self, selection)`."


def draws(exam: Exam) -> None:
    for topic in exam.topics:
        with exam.trying("Running for the views", "Correct the plugin's worker.", topic):
            finished = _through_worker(exam, exam.planned(topic))
            ended = _other_endings(exam, topic, finished)
            for spec in {spec.widget: spec for spec in model_views(finished)}.values():
                # A view belongs to one run, so each of the others gets a new one.
                for frames in _frames(exam.planned(topic)), *([each] for each in ended.items()):
                    if not _drawn(exam, topic, spec, frames):
                        break


def _other_endings(exam: Exam, topic: str, finished: Run) -> dict[str, Frame]:
    """Without those that cannot be had, which are for other checks to report."""
    frames = {"stopped before the first step": _ended(exam.planned(topic))}
    with suppress(Exception):
        frames["loaded"] = _ended(exam.reloaded(finished))
    for name, case in exam.awkward(topic, few=True).items():
        with suppress(Exception):
            frames[f"with {name}"] = _ended(exam.finished(topic, case))
    return frames


def _through_worker(exam: Exam, run: Run) -> Run:
    compiler = Compiler([])
    compiler.close()  # here, kernels may compile in this process
    worker: Worker = load(exam.plugin.worker or Worker)(run, compiler)
    worker.pace = FULL_SPEED
    worker.start()
    worker.wait()
    if worker.outcome != "finished":
        raise Flaw(f"the worker did not finish. {worker.problem}".rstrip(". "))
    return run


def _frames(run: Run) -> Iterator[tuple[str, Frame]]:
    yield "before the first step", Frame(run, None, [], learning=True)
    model, steps = None, 0
    with closing(run.learning()) as learning:
        for progress in learning:
            if (progress.metrics or progress.model) and (steps := steps + 1) in _LIVE_STEPS:
                model = progress.model() if progress.model else model
                yield "live", Frame(run, model, run.history.steps[:], learning=True)
    for _ in run.scoring():
        pass
    yield "finished", _ended(run)


def _ended(run: Run) -> Frame:
    return Frame(run, run.model, run.history.steps[:], learning=False, ended=True)


def _drawn(exam: Exam, topic: str, spec: ViewSpec, frames: Iterable[tuple[str, Frame]]) -> bool:
    title, known = quoted(spec.title), len(exam.result.problems)
    size = WIDE if spec.place == "main" else HALF
    with (
        exam.trying(f"Building {title}", _BUILD, topic),
        showing(view_class(spec.widget), View, Selection(), size) as view,
    ):
        view.tools()
        for moment, frame in frames:
            with exam.trying(f"Drawing {title}, {moment}", _ANY_FRAME, topic):
                view.draw(frame)
                settle(view)
                picture = view.grab().toImage()
                settle(view)  # for a fault in painting
                if frame.ended and _is_blank(picture):
                    raise Flaw("it shows nothing", _SHOW)
            if len(exam.result.problems) > known:
                break
    return len(exam.result.problems) == known


def _is_blank(picture: QImage) -> bool:
    plain = picture.copy()
    plain.fill(picture.pixelColor(0, 0))
    return plain == picture
