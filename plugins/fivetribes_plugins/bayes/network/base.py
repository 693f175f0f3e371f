"""What the views that set evidence have in common."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QGridLayout, QVBoxLayout, QWidget

from fivetribes.contract.beliefs import Beliefs
from fivetribes.running.run import Run
from fivetribes.storage.bif import saving
from fivetribes.translation import tr
from fivetribes.words import joined
from fivetribes_desktop.export.destination import ask_where
from fivetribes_desktop.export.menu import Act
from fivetribes_desktop.export.notices import Teller
from fivetribes_desktop.export.pieces import print_as
from fivetribes_desktop.text import label
from fivetribes_desktop.views.base import Frame, Selection, View
from fivetribes_desktop.views.parts import Caption, stacked

_BANNER_MILLISECONDS = 9000


class Observer(QObject):
    """Turns clicks into evidence. Views share one, since a click may come before the last is answered."""

    said = Signal(str)  # why a click came to nothing, or nothing once there has been another

    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self._selection = selection
        self._wanted: dict[str, str] | None = None
        selection.refused.connect(self._refused)

    @classmethod
    def of(cls, selection: Selection) -> "Observer":
        return selection.findChild(cls) or cls(selection)

    def toggle(self, model: Beliefs, variable: int, state: int) -> None:
        evidence = dict(model.observed if self._wanted is None else self._wanted)
        name, value = model.names[variable], model.states[variable][state]
        if evidence.pop(name, None) != value:
            evidence[name] = value
        self.ask(evidence)

    def ask(self, evidence: dict[str, str]) -> None:
        self._wanted = evidence
        self.said.emit("")
        self._selection.adjust(evidence=evidence)

    def shown(self, model: Beliefs) -> None:
        if model.observed == self._wanted:
            self._wanted = None

    def _refused(self, reason: str) -> None:
        self._wanted = None
        self.said.emit(tr("That click was not taken. {reason}", reason=reason))


class EvidenceView(View):
    """A subclass gives its content, calls `toggle` on a click, and draws in `show_model`."""

    hint = tr("Click a state to set or clear it.")

    def __init__(self, selection: Selection, content: QWidget) -> None:
        super().__init__(selection)
        self.frame: Frame | None = None
        self.caption, self.problem, self._banner = Caption(), label(style="error", wrap=True), QFrame()
        self._banner.setProperty("look", "banner")
        QVBoxLayout(self._banner).addWidget(self.problem)
        print_as(self._banner, "")
        layers = QGridLayout(both := QWidget())  # the banner lies over the content, so that nothing moves
        layers.setContentsMargins(0, 0, 0, 0)
        layers.addWidget(content, 0, 0)
        layers.addWidget(self._banner, 0, 0, Qt.AlignmentFlag.AlignBottom)
        self._banner.hide()
        self._fading = QTimer(self, singleShot=True, interval=_BANNER_MILLISECONDS)
        self._fading.timeout.connect(self._banner.hide)
        selection.changed.connect(self._banner.hide)
        self.set_content(stacked(both, self.caption))
        self.clear = QAction(
            tr("Clear evidence"), self, enabled=False, toolTip=tr("Forget all that was observed")
        )
        self.clear.triggered.connect(self._clear)
        self._observer = Observer.of(selection)
        self._observer.said.connect(self._complain)

    def tools(self) -> Sequence[QAction]:
        return [self.clear]

    def exports(self) -> dict[str, Act]:
        if self.frame is None or self.frame.run.model is None:
            return {}
        return {tr("Save the &network as BIF…"): partial(_save, self.frame.run)}

    def toggle(self, variable: int, state: int) -> None:
        if self.frame is not None and self.frame.model is not None:
            self._observer.toggle(self.frame.model, variable, state)

    def draw(self, frame: Frame) -> None:
        if (model := frame.model) is None:
            return self.say("" if self.frame else tr("There is no network yet."))
        self.frame = frame
        self.say("")
        self._observer.shown(model)
        given = joined(f"{name} = {state}" for name, state in model.observed.items())
        self.caption.write(tr("Given {given}.", given=given) if given else tr("No evidence."), self.hint)
        self.clear.setEnabled(bool(given))
        self.show_model(frame)

    def show_model(self, frame: Frame) -> None:
        raise NotImplementedError

    def _clear(self) -> None:
        self._observer.ask({})

    def _complain(self, problem: str) -> None:
        self.problem.setText(problem)
        self._banner.setVisible(bool(problem))
        if problem:
            self._fading.start()


def _save(run: Run, widget: QWidget, title: str, teller: Teller) -> None:
    def save(path: str) -> None:
        name = Path(path).name
        teller.notice().run(
            tr("Saving {name}…", name=name),
            partial(saving, run, path),
            lambda _: tr("Saved {name}", name=name),
        )

    name = tr("{stem} network", stem=Path(run.source.name).stem)
    ask_where(
        widget, tr("Save the network"), name, {tr("Bayesian network (*.bif)"): ".bif"}, save, teller.refuse
    )
