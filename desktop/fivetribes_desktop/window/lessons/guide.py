"""Leads through a lesson. Its code is imported in the background, since the first screen needs none."""

from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, QTimer

from fivetribes.errors import InputError
from fivetribes.lazy import load
from fivetribes.translation import tr
from fivetribes_desktop.log import explain
from fivetribes_desktop.window.lessons.card import LessonCard
from fivetribes_desktop.window.lessons.chooser import LessonChooser
from fivetribes_desktop.window.lessons.staging import Script, staging
from fivetribes_desktop.window.opener import import_pages, import_parts_of
from fivetribes_desktop.workers.background import Background

if TYPE_CHECKING:
    from fivetribes.contract.algorithm import Steps
    from fivetribes.running.run import Run
    from fivetribes.teaching.lesson import Lesson, Step
    from fivetribes.teaching.shelf import Shelf
    from fivetribes_desktop.window.document import Document
    from fivetribes_desktop.window.main_window import MainWindow

_POLL_MILLISECONDS = 15
_FINISHED = "lessons-finished"


class Guide(QObject):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window = window
        self.card = LessonCard()
        self.chooser: LessonChooser | None = None
        self.lesson: Lesson | None = None
        self.index = 0
        self._classroom: object = None  # the workspace that lessons have been using
        self._documents: dict[tuple[str, str | None], Document] = {}  # so that earlier runs stay current
        self._script: Script = iter(())
        self._awaited: Any = None
        self._timer = QTimer(self, interval=_POLL_MILLISECONDS)
        self._lister, self._reader, self._planner = Background(self), Background(self), Background(self)
        self._timer.timeout.connect(self._carry_on)
        self._lister.done.connect(self._offer)
        self._reader.done.connect(self._begin_when_safe)
        self._reader.failed.connect(self._unreadable)
        self._planner.done.connect(self._stage)
        self._planner.failed.connect(self._failed)
        self.card.back.triggered.connect(lambda: self.go_to(self.index - 1))
        self.card.next.triggered.connect(self._next)
        self.card.leave.triggered.connect(self.leave)

    @property
    def busy(self) -> bool:
        return self._timer.isActive() or any(job.busy for job in (self._lister, self._reader, self._planner))

    def choose(self) -> None:
        self._lister.run(lambda: load("fivetribes.teaching.shelf:shelf")())

    def open(self, path: str) -> None:
        self._reader.run(lambda: load("fivetribes.teaching.lesson:read_lesson")(path))

    def leave(self) -> None:
        self._planner.cancel()
        self._timer.stop()
        self.lesson = None
        self.card.hide()
        if (workspace := self._window.keeper.workspace) is not None:
            workspace.model_page.results.put_main_view_first(False)

    def go_to(self, index: int) -> None:
        assert self.lesson is not None
        self._timer.stop()
        self.index = index
        self.card.show_step(self.lesson, index)
        data = self.lesson.data_step(index)
        self._planner.run(partial(_planning, self.lesson, index, self._documents.get(_key(data))))

    def _finished(self) -> list[str]:
        names: Any = self._window.settings.value(_FINISHED, [], list)
        return list(map(str, names))

    def _offer(self, shelf: "Shelf") -> None:
        own = load("fivetribes.teaching.shelf:own_folder")()
        self.chooser = LessonChooser(self._window, shelf, self._finished(), own)
        self.chooser.chosen.connect(self.open)
        self.chooser.finished.connect(self._chooser_closed)
        self.chooser.open()

    def _chooser_closed(self) -> None:
        self.chooser = None

    def _unreadable(self, error: Exception) -> None:
        self._window.banner.say(explain(tr("Opening the lesson"), error))

    def _begin_when_safe(self, lesson: "Lesson") -> None:
        """Lessons follow one another in one project, but never enter the user's own."""
        keeper = self._window.keeper
        if keeper.workspace in (None, self._classroom):
            self._begin(lesson)
        else:
            keeper.when_safe(partial(self._begin, lesson, afresh=True))

    def _begin(self, lesson: "Lesson", afresh: bool = False) -> None:
        if afresh:
            self._window.desk.start_afresh()
        self._window.banner.say("")
        self.lesson, self._documents = lesson, {}
        self.go_to(0)
        self.card.buttons["next"].setFocus()

    def _next(self) -> None:
        if (lesson := self.lesson) is None:
            return
        if self.index + 1 < len(lesson.steps):
            return self.go_to(self.index + 1)
        self._window.settings.setValue(_FINISHED, sorted({*self._finished(), lesson.path.name}))
        self.leave()
        self.choose()

    def _stage(self, planned: "tuple[Document | None, list[Run]]") -> None:
        assert self.lesson is not None
        (document, runs), window, step = planned, self._window, self.lesson.steps[self.index]
        if document is not None and (runs or step.data):
            if window.keeper.workspace not in (None, self._classroom):  # a project was opened meanwhile
                return window.keeper.when_safe(partial(self._return, planned))
            self._documents[_key(self.lesson.data_step(self.index))] = document
            if (open_now := window.keeper.workspace) is None or open_now.source is not document.source:
                window.opener.give(document)
            self._classroom = window.keeper.workspace
        self._script, self._awaited = staging(window.desk, step, runs), None
        self._timer.start()

    def _return(self, planned: "tuple[Document | None, list[Run]]") -> None:
        if self.lesson is not None:
            self._window.desk.start_afresh()
            self._stage(planned)

    def _carry_on(self) -> None:
        if self._awaited is not None and self._window.keeper.workspace is not self._classroom:
            return self._timer.stop()  # its pages are gone
        if self._awaited is None or self._awaited():
            try:
                self._awaited = next(self._script)
            except StopIteration:
                self._timer.stop()
            except Exception as error:
                self._failed(error)

    def _failed(self, error: Exception) -> None:
        self._timer.stop()
        if self.lesson is not None:
            said = str(error) if isinstance(error, InputError) else explain(tr("This step"), error)
            self.card.say(str(self.lesson.fault(self.index, said)))


def _key(data: "Step | None") -> tuple[str, str | None]:
    return ("", None) if data is None else (data.data, data.target)


def _planning(
    lesson: "Lesson", index: int, document: "Document | None"
) -> "Steps[tuple[Document | None, list[Run]]]":
    import_pages()
    from fivetribes.teaching.planning import loading, runs_of
    from fivetribes_desktop.window.document import Document, count_gaps

    if document is None and (data := lesson.data_step(index)) is not None:
        source = yield from loading(lesson, data)
        count_gaps(source)
        import_parts_of(getattr(source, "spec", None))
        document = Document(source, source)
    return document, runs_of(lesson.steps[index], None if document is None else document.source)
