"""The parameters of the open problem or environment."""

from functools import partial

from PySide6.QtCore import QEvent, QObject, Signal
from PySide6.QtWidgets import QWidget

from fivetribes.contract.fields import title_of
from fivetribes.data.challenge import Challenge
from fivetribes.lazy import load
from fivetribes.running.posing import changed
from fivetribes.translation import tr
from fivetribes_desktop.forms.panel import GeneratedPanel, Panel
from fivetribes_desktop.log import explain
from fivetribes_desktop.text import label
from fivetribes_desktop.window.parts import scrolling, show_text, stack
from fivetribes_desktop.workers.background import Background

_TALLEST = 250  # the algorithms need the rest of the column


class ChallengeForm(QWidget):
    """Each sound edit gives a new source. It is built off the GUI thread, since that runs a plugin's code."""

    edited = Signal(object, str)  # the Challenge, and what Undo calls the edit
    unsettled = Signal()  # the form no longer shows the open source

    def __init__(self) -> None:
        super().__init__()
        self.panel: Panel | None = None
        self.preview: QWidget | None = None  # the panel's, for the middle of the window
        self.problem = label(style="error", wrap=True)
        self._challenge: Challenge | None = None
        self._obstacle, self._filling = "", False
        self._content = QWidget()
        self._box = stack(self._content)
        self._box.setContentsMargins(0, 0, 2, 0)
        self._scroller = scrolling(self._content)
        stack(self, self._scroller, self.problem, gap=4)
        self._content.installEventFilter(self)
        self._builder = Background(self)
        self._builder.done.connect(self._built)
        self._builder.failed.connect(self._refused)
        self.show_challenge(None)

    @property
    def busy(self) -> bool:
        return self._builder.busy

    @property
    def obstacle(self) -> str:
        """Why nothing may run just now: it would use other values than those on show."""
        return tr("Its new settings are still being applied.") if self.busy else self._obstacle

    def show_challenge(self, challenge: Challenge | None) -> None:
        before, self._challenge = self._challenge, challenge
        settled = not self.obstacle and challenge is not None and challenge.is_like(before)
        self._builder.cancel()
        self._obstacle = ""
        self.problem.hide()
        self.setVisible(challenge is not None and challenge.definition is not None)
        if challenge is None or challenge.definition is None or settled:  # leave "0." as it was typed
            return
        self._filling = True
        try:
            if self.panel is None or before is None or before.spec is not challenge.spec:
                self._replace_panel(challenge)
            assert self.panel is not None
            self.panel.set_values(challenge.values)
        except (Exception, SystemExit) as error:
            show_text(self.problem, explain(tr("The form of {title}", title=challenge.title), error))
        self._filling = False

    def _replace_panel(self, challenge: Challenge) -> None:
        assert challenge.definition is not None
        if self.panel is not None:
            self.panel.hide()
            self.panel.deleteLater()
        if self.preview is not None:
            self.preview.deleteLater()
        self.panel, self.preview, own = None, None, challenge.spec and challenge.spec.panel
        panel: Panel = (load(own) if own else GeneratedPanel)(type(challenge.definition))
        panel.show_advanced(True)
        panel.changed.connect(self._edit)
        self._box.addWidget(panel)
        self.panel, self.preview = panel, panel.preview()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.LayoutRequest, QEvent.Type.Resize):
            needed = max(
                self._content.heightForWidth(self._content.width()), self._box.minimumSize().height()
            )
            self._scroller.setFixedHeight(min(needed, _TALLEST))
        return False

    def _edit(self) -> None:
        if self._filling or self.panel is None or self._challenge is None:
            return
        try:
            values = self.panel.values()
        except (Exception, SystemExit) as error:
            self._builder.cancel()
            return self._refused(error, said=isinstance(self.panel, GeneratedPanel))  # it marks the row
        self._builder.run(partial(changed, self._challenge, values))
        self.unsettled.emit()

    def _refused(self, error: BaseException, said: bool = False) -> None:
        assert self._challenge is not None
        self._obstacle = explain(self._challenge.title, error)
        show_text(self.problem, "" if said else self._obstacle)
        self.unsettled.emit()

    def _built(self, challenge: Challenge) -> None:
        assert self._challenge is not None and challenge.definition is not None
        before = self._challenge.parameters
        fields = type(challenge.definition).model_fields.items()
        titles = [title_of(n, f) for n, f in fields if challenge.parameters.get(n) != before.get(n)]
        self._challenge, self._obstacle = challenge, ""
        self.problem.hide()
        edit = (
            tr("change {setting}", setting=titles[0].lower()) if len(titles) == 1 else tr("change settings")
        )
        self.edited.emit(challenge, edit)
