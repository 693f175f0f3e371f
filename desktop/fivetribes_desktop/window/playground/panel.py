"""One algorithm's card: its chooser, its picture, its score and its settings."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QHideEvent, QIcon, QShowEvent
from PySide6.QtWidgets import QToolButton, QWidget

from fivetribes.contract.algorithm import Algorithm
from fivetribes.contract.plugin import Plugin
from fivetribes.errors import InputError
from fivetribes.running.compiling import Compiler
from fivetribes.running.fit import algorithm_class
from fivetribes.translation import tr
from fivetribes_desktop import theme
from fivetribes_desktop.export.button import ExportButton
from fivetribes_desktop.forms.editors import Choice
from fivetribes_desktop.log import explain
from fivetribes_desktop.text import as_html
from fivetribes_desktop.window.algorithm_list import TRIBE_COLOURS
from fivetribes_desktop.window.parts import Line, scrolling, stack
from fivetribes_desktop.window.playground.canvas import Canvas
from fivetribes_desktop.window.playground.easel import Easel
from fivetribes_desktop.window.playground.fitting import Fit
from fivetribes_desktop.window.playground.icons import dot
from fivetribes_desktop.window.playground.knobs import Knobs, row_height
from fivetribes_desktop.window.playground.picture_card import UNLIMITED, PictureCard
from fivetribes_desktop.window.playground.refitter import Refitter
from fivetribes_desktop.workers.background import Background

_ROWS_OF_SETTINGS = 3
_SHORT = 290  # pixels; a shorter card shows a row fewer


def _configured(plugin: Plugin, settings: Mapping[str, Any]) -> Algorithm | str:
    """The slow imports, as a background job. It gives what went wrong, if anything did."""
    try:
        return algorithm_class(plugin).configured(settings)
    except (Exception, SystemExit) as error:
        return explain(plugin.title, error)


class AlgorithmPanel(PictureCard):
    closed = Signal(object)
    worked = Signal()

    def __init__(self, easel: Easel, compiler: Compiler, plugins: Sequence[Plugin]) -> None:
        super().__init__()
        self._easel, self._compiler, self._plugins = easel, compiler, {each.id: each for each in plugins}
        self._task, self._problem = easel.sketch.task, ""
        self.knobs: Knobs | None = None
        self._given: Mapping[str, Any] = {}
        self.refitter, self._loader = Refitter(self, compiler), Background(self)
        self.chooser = Choice({plugin.id: tr(plugin.title) for plugin in plugins})
        self.chooser.setAccessibleName(tr("Algorithm"))
        self.chooser.setProperty("look", "heading")
        for row, plugin in enumerate(plugins):
            self.chooser.setItemIcon(row, QIcon(dot(TRIBE_COLOURS.get(plugin.family, theme.LIGHT.line), 9)))
        self.chooser.changed.connect(self._chosen)
        self.export = ExportButton(self, lambda: (self, self.chooser.currentText()), worded=False)
        self.close_button = QToolButton()
        self.close_button.setText("×")
        self.close_button.setToolTip(tr("Remove this algorithm"))
        self.close_button.setAccessibleName(tr("Remove this algorithm"))
        self.close_button.clicked.connect(self._close)
        self.canvas, self.score, self._settings = Canvas(easel), Line(), scrolling(QWidget())
        self.score.setAlignment(Qt.AlignmentFlag.AlignCenter)
        header = stack(None, self.chooser, self.export, self.close_button, horizontal=True, gap=0)
        header.setStretch(0, 1)
        self.lay_out(header, self.canvas, self.score, self._settings)

    def arrange(self) -> None:
        super().arrange()
        rows = _ROWS_OF_SETTINGS - (self.height() < _SHORT)
        height = rows * (row_height(self) + 1)
        self._settings.setMinimumHeight(0 if self.is_wide else height)
        self._settings.setMaximumHeight(UNLIMITED if self.is_wide else height)
        if self.knobs is not None:
            self.knobs.set_narrow(self.is_wide)

    @property
    def plugin(self) -> Plugin:
        return self._plugins[self.chooser.value()]

    @property
    def busy(self) -> bool:
        return self._loader.busy or self.refitter.busy

    @property
    def settings(self) -> Mapping[str, Any]:
        return self._given if self.knobs is None else {**self._given, **self.knobs.values()}

    def choose(self, plugin: Plugin, settings: Mapping[str, Any]) -> None:
        self.chooser.blockSignals(True)
        self.chooser.set_value(plugin.id)
        self.chooser.blockSignals(False)
        self.chooser.setToolTip(as_html(f"{tr(plugin.family)}\n{tr(plugin.summary)}".strip()))
        self.canvas.setAccessibleName(tr("What {algorithm} learnt", algorithm=tr(plugin.title)))
        self.stop()
        for used in (self.refitter, self._loader):  # one that hangs must not hold up the next
            used.deleteLater()
        self.refitter, self._loader = Refitter(self, self._compiler), Background(self)
        self.refitter.polled.connect(self._show_fit)
        self._loader.done.connect(self._loaded)
        self.knobs, self._problem, self._given = None, "", settings
        self._settings.setWidget(QWidget())
        self._loader.run(partial(_configured, plugin, settings))
        self.refit()

    def refit(self, slowly: bool = False) -> None:
        sketch = self._easel.sketch
        if self._problem:
            return self._say(self._problem, fault=True)
        if obstacle := sketch.points.obstacle(self._task):
            return self._say(obstacle)
        if self.knobs is None or not self.isVisible():
            return self._say(tr("Loading…"))
        try:
            fit = Fit(self.plugin, self.knobs.algorithm(), self._task, sketch.points, slowly)
        except InputError as error:
            return self._say(str(error), fault=True)
        if slowly:
            self.refitter.clear()
        self.refitter.ask(fit)

    def stop(self) -> None:
        self._loader.cancel()
        self.refitter.clear()

    def showEvent(self, event: QShowEvent) -> None:
        if self.refitter.wanted is None:
            self.refit()

    def hideEvent(self, event: QHideEvent) -> None:
        """What has not finished starts again on return, and leaves the cores to the project meanwhile."""
        if self.refitter.busy:
            self.refitter.clear()

    def _close(self) -> None:
        self.closed.emit(self)

    def _chosen(self) -> None:
        self.choose(self.plugin, {})

    def _loaded(self, algorithm: Algorithm | str) -> None:
        if isinstance(algorithm, str):
            self._problem = algorithm
        else:
            self.knobs = Knobs(algorithm)
            self.knobs.changed.connect(self.refit)
            self._settings.setWidget(self.knobs)
            self.arrange()
        self.refit()

    def _say(self, note: str, fault: bool = False) -> None:
        self.refitter.clear()
        self.canvas.present(None, note=note, fault=fault)
        self._tell("")

    def _show_fit(self) -> None:
        refitter = self.refitter
        shown, scored = refitter.shown, refitter.scored
        scene = None if shown is None else shown.scene
        if refitter.failed is not None:
            self.canvas.present(scene, note=refitter.failed.problem, fault=True)
            return self._tell("")
        note = tr("Compiling this algorithm, which is needed only once…") if refitter.compiling else ""
        self.canvas.present(scene, refitter.faded, note)
        if scored is not None:
            self._tell(scored.score, scored.details)
        elif shown is not None and shown.status and not refitter.faded:
            self._tell(shown.status)
        else:
            self._tell("" if note else tr("Learning…"))

    def _tell(self, text: str, details: str = "") -> None:
        if text != self.score.text():
            self.score.setText(text)
        if (look := "" if details else "muted") != self.score.property("look"):
            self.score.setProperty("look", look)
            self.score.style().polish(self.score)
        self.score.setAccessibleDescription(details)
        self.setToolTip(as_html(details) if details else "")
        self.worked.emit()
