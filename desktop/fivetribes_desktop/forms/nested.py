"""The editors for an algorithm inside another, and for a list of them."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QHBoxLayout, QToolButton, QVBoxLayout, QWidget

from fivetribes.contract.algorithm import Algorithm
from fivetribes.contract.discovery import installed
from fivetribes.contract.fields import values_of
from fivetribes.contract.held import Held
from fivetribes.data.preparation.recipe import Coder
from fivetribes.errors import InputError
from fivetribes.lazy import load
from fivetribes.running.inner import Inner, unsuited
from fivetribes.translation import tr
from fivetribes_desktop.forms.editors import Choice, Loading, Nesting
from fivetribes_desktop.forms.panel import GeneratedPanel, Panel
from fivetribes_desktop.log import explain
from fivetribes_desktop.text import label
from fivetribes_desktop.workers.background import Background


class InnerEditor(Nesting):
    """A drop-down list of algorithms, and the chosen one's own panel beneath it."""

    holds: type[Held] = Inner

    def __init__(self, if_none: str | None = None) -> None:
        super().__init__()
        self.panel: Panel | None = None
        self._if_none, self._fault = if_none, ""
        self.choice = Choice()
        self.problem = label(style="error", wrap=True)
        self.inset = QFrame()
        self.inset.setProperty("look", "inset")
        self._inside = QVBoxLayout(self.inset)
        self._inside.setContentsMargins(7, 0, 0, 0)
        self.top = QHBoxLayout()
        self.top.setSpacing(2)
        self.top.addWidget(self.choice, 1)
        self.column.addLayout(self.top)
        self.column.addWidget(self.problem)
        self.column.addWidget(self.inset)
        self._unfolded = True
        self._loader = Background(self)
        self._loader.done.connect(self._show)
        self._loader.failed.connect(self._failed)
        self.choice.changed.connect(self.load_choice)
        self._offer(None)

    def setAccessibleName(self, name: str) -> None:
        self.choice.setAccessibleName(name)

    def value(self) -> Held | None:
        if self._loader.busy:
            raise Loading(tr("It is still being loaded."))
        if problem := self.problem.text():
            raise InputError(problem)
        if self.panel is None:
            return None
        try:
            return self.holds.of(self.choice.value(), **self.panel.values())
        except InputError:
            raise
        except (Exception, SystemExit) as error:
            raise InputError(
                explain(tr("The form of {algorithm}", algorithm=self.choice.currentText()), error)
            ) from None

    def set_value(self, value: Any) -> None:
        self._loader.cancel()
        inner = None if value is None else self.holds.model_validate(value)
        self._offer(None if inner is None else inner.id)
        self._show(inner)

    def use_task(self, task: str) -> None:
        if task != self.task:
            self.task = task
            self._offer(self.choice.value())
            self._arrange()

    def show_advanced(self, shown: bool) -> None:
        if shown != self.advanced:
            self.advanced = shown
            self._arrange()

    def unfold(self, unfolded: bool) -> None:
        self._unfolded = unfolded
        self._arrange()

    def load_choice(self) -> None:
        """Importing an algorithm is slow, so its panel comes a moment later."""
        if (chosen := self.choice.value()) is None:
            return self.set_value(None)
        self._loader.run(partial(self.holds.of, chosen))
        self._show(None)

    def _offer(self, chosen: str | None) -> None:
        """One that was chosen for another task stays, so that it can say why it will not do."""
        tasks = {self.task} if self.task else {"classification", "regression"}
        choices: dict[str | None, str] = {} if self._if_none is None else {None: self._if_none}
        for plugin in installed().plugins.values():
            if plugin.id == chosen or tasks & set(plugin.tasks):
                choices[plugin.id] = plugin.title
        self.choice.offer(choices, chosen)

    def _show(self, inner: Held | None) -> None:
        if self.panel is not None:
            _discard(self.panel)
        self.panel, self._fault = None, ""
        if inner is not None:
            try:
                self.panel = self._panel_for(inner.parameters, inner.plugin.panel)
            except (Exception, SystemExit) as error:
                return self._failed(error)
            self._inside.addWidget(self.panel)
        self._arrange()
        self.changed.emit()

    def _panel_for(self, settings: Algorithm, own: str | type) -> Panel:
        panel: Panel = (load(own) if own else GeneratedPanel)(type(settings))
        panel.set_values(values_of(settings))
        panel.changed.connect(self.changed)
        return panel

    def _failed(self, error: BaseException) -> None:
        self._fault = explain(self.choice.currentText(), error)
        self._arrange()
        self.changed.emit()

    def _arrange(self) -> None:
        plugin = installed().plugins.get(self.choice.value())
        misfit = str(unsuited(plugin)) if plugin and self.task and self.task not in plugin.tasks else ""
        self.problem.setText(self._fault or misfit)
        self.problem.setVisible(bool(self.problem.text()))
        if self.panel is not None:
            self.panel.use_task(self.task)
            self.panel.show_advanced(self.advanced)
        self.inset.setVisible(self.panel is not None and self._unfolded and not misfit)


class CoderEditor(InnerEditor):
    """For the algorithm whose codes replace the inputs, whatever the task that they then serve."""

    holds = Coder
    task = "representation"

    def use_task(self, task: str) -> None:
        pass


class _Item(InnerEditor):
    """One of a list. Its settings start folded away, so that the list can be read."""

    unwanted = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.fold = _button("▸", tr("Show its settings"), self._fold_toggled)
        self.remove = _button("×", tr("Remove it"), lambda: self.unwanted.emit(self))
        self.top.insertWidget(0, self.fold)
        self.top.addWidget(self.remove)
        self.unfold(False)

    def _fold_toggled(self) -> None:
        self.unfold(not self._unfolded)
        self.fold.setText("▾" if self._unfolded else "▸")


class InnerListEditor(Nesting):
    def __init__(self, if_none: str | None = None) -> None:
        super().__init__()
        self.items: list[_Item] = []
        self._optional = if_none is not None
        self._empty = label(if_none or tr("None"), "muted", wrap=True)
        self.add = _button(tr("+ Add an algorithm"), tr("Add an algorithm"), self._add_another)
        self.column.addWidget(self._empty)
        self.column.addWidget(self.add, alignment=Qt.AlignmentFlag.AlignLeft)

    def value(self) -> tuple[Held | None, ...] | None:
        values = []
        for item in self.items:
            try:
                values.append(item.value())
            except InputError as error:
                whose = (
                    "" if item.problem.text() else tr("{algorithm}: ", algorithm=item.choice.currentText())
                )
                raise type(error)(f"{whose}{error}") from None
        return tuple(values) if values or not self._optional else None

    def set_value(self, value: Sequence[Any] | None) -> None:
        while self.items:
            _discard(self.items.pop())
        for each in value or ():
            self._new_item().set_value(each)
        self._edited()

    def use_task(self, task: str) -> None:
        self.task = task
        for item in self.items:
            item.use_task(task)

    def show_advanced(self, shown: bool) -> None:
        self.advanced = shown
        for item in self.items:
            item.show_advanced(shown)

    def _new_item(self) -> _Item:
        item = _Item()
        item.setAccessibleName(tr("Algorithm {number}", number=len(self.items) + 1))
        item.use_task(self.task)
        item.show_advanced(self.advanced)
        item.changed.connect(self._edited)
        item.unwanted.connect(self._remove)
        self.column.insertWidget(len(self.items), item)
        self.items.append(item)
        return item

    def _add_another(self) -> None:
        """It starts on one that the list lacks."""
        taken, item = {each.choice.currentText() for each in self.items}, self._new_item()
        fresh = (at for at in range(item.choice.count()) if item.choice.itemText(at) not in taken)
        item.choice.setCurrentIndex(next(fresh, 0))
        item.load_choice()
        item.choice.setFocus()

    def _remove(self, item: _Item) -> None:
        self.items.remove(item)
        _discard(item)
        self._edited()

    def _edited(self) -> None:
        self._empty.setVisible(not self.items)
        self.changed.emit()


def _button(text: str, help: str, clicked: Callable[[], None]) -> QToolButton:
    button = QToolButton()
    button.setText(text)
    button.setToolTip(help)
    button.setAccessibleName(help)
    button.clicked.connect(clicked)
    return button


def _discard(widget: QWidget) -> None:
    for loader in widget.findChildren(Background):
        loader.cancel()
    widget.hide()
    widget.deleteLater()
