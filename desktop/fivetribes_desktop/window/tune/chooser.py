"""Which algorithm to tune, the settings that it starts from, and what to do with it."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QButtonGroup, QPushButton, QToolButton

from fivetribes.errors import InputError
from fivetribes.running.run import Run
from fivetribes.translation import marked, tr
from fivetribes_desktop.forms.editors import Choice
from fivetribes_desktop.forms.panel import Row
from fivetribes_desktop.text import as_html, label
from fivetribes_desktop.window.parts import Card, Line, show_text, stack

if TYPE_CHECKING:
    from fivetribes_desktop.window.workspace import Workspace

_MOST_CHANGES_NAMED = 4


class _Tile(QPushButton):
    def __init__(self, title: str, about: str) -> None:
        super().__init__()
        self.setCheckable(True)
        self.setProperty("look", "tile")
        self.setAccessibleName(title)
        self.setAccessibleDescription(about)
        name = label(title)
        name.setStyleSheet("font-weight: 600")
        stack(self, name, Line(about, "muted"), gap=0).setContentsMargins(10, 6, 6, 6)
        self.setMinimumHeight(2 * self.fontMetrics().height() + 16)


class Chooser(Card):
    """The algorithm and its settings are the Model page's."""

    errand_chosen = Signal()

    def __init__(self, workspace: "Workspace", errands: Sequence[tuple[str, str]]) -> None:
        """`errands` are titles, each with a few more words."""
        super().__init__()
        self._workspace = workspace
        self.algorithm = Choice()
        self.start = label(style="muted", wrap=True)
        self.edit = QToolButton()
        self.edit.setText(tr("Change on the Model page…"))
        self.tiles = QButtonGroup(self)
        for widget in (Row(tr("Algorithm"), self.algorithm), self.start, self.edit):
            self.box.addWidget(widget)
        self.box.addSpacing(6)
        for number, (title, about) in enumerate(errands):
            self.tiles.addButton(tile := _Tile(title, about), number)
            self.box.addWidget(tile)
        self.box.addStretch()
        self.choose_errand(0)
        self.algorithm.changed.connect(self._algorithm_chosen)
        self.edit.clicked.connect(partial(workspace.show_page, marked("Model")))
        self.tiles.idToggled.connect(self._toggled)

    @property
    def errand(self) -> int:
        return self.tiles.checkedId()

    def choose_errand(self, number: int) -> None:
        self.tiles.button(number).setChecked(True)

    def offer_algorithms(self) -> bool:
        """Offer those that can predict the open data's target. Whether there are any."""
        suited = {}
        for plugin in self._workspace.catalogue.plugins.values():
            with suppress(InputError):
                if self._workspace.task_of(plugin).scoring:
                    suited[plugin.id] = plugin.title
        chosen = (current := self._workspace.model_page.settings.plugin) and current.id
        self.algorithm.offer(suited if chosen in suited else {None: tr("Choose one"), **suited}, chosen)
        return bool(suited)

    def show_start(self, run: Run | None) -> None:
        changes = run.changes if run else []
        more = [tr("{count} more", count=len(changes) - _MOST_CHANGES_NAMED)] * (
            len(changes) > _MOST_CHANGES_NAMED
        )
        named = " · ".join(changes[:_MOST_CHANGES_NAMED] + more)
        said = (
            tr("Starts from {named}.", named=named)
            if changes
            else tr("Starts from the default settings and preparation.")
        )
        show_text(self.start, said if run else "")
        self.start.setToolTip(as_html("\n".join(changes)) if more else "")

    def _algorithm_chosen(self) -> None:
        if (chosen := self.algorithm.value()) is not None:
            self._workspace.model_page.algorithms.choose(chosen)

    def _toggled(self, _: int, checked: bool) -> None:
        if checked:
            self.errand_chosen.emit()
