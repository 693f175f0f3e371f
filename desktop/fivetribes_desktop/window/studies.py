"""The comparisons and curves that a project keeps, and the menu that brings an earlier one back."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QMenu, QPushButton

from fivetribes.running.comparison import Comparison
from fivetribes.running.curves import Curve
from fivetribes.translation import marked, tr
from fivetribes.words import joined
from fivetribes_desktop.text import as_caption, shortened
from fivetribes_desktop.window.history import Removal

_LONGEST_TITLE = 90
_KEPT = {Comparison: marked("Kept comparisons ({count})"), Curve: marked("Kept curves ({count})")}
_REMOVE = {Comparison: marked("Remove this comparison"), Curve: marked("Remove this curve")}
_EDITS = {Comparison: marked("remove comparison"), Curve: marked("remove curve")}


class Studies(QObject):
    changed = Signal()
    removed = Signal(object)  # a Removal

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.items: list[Any] = []  # oldest first, with any that could not be opened
        self.under_way: set[Comparison | Curve] = set()

    def of_kind(self, kind: type) -> list[Any]:
        return [study for study in self.items if isinstance(study, kind)]

    def begin(self, study: Comparison | Curve) -> None:
        self.items.append(study)
        self.under_way.add(study)
        self.changed.emit()

    def end(self, study: Comparison | Curve | None) -> None:
        """One with no result is not kept, and neither is an earlier one that it holds whole."""
        if study not in self.under_way:
            return
        self.under_way.remove(study)
        if isinstance(study, Comparison) and any(run.finished for run in study.runs):
            spent = [each for each in self.of_kind(Comparison) if each is not study and _holds(study, each)]
        else:
            spent = [] if isinstance(study, Curve) and any(p.scored for p in study.points) else [study]
        self.items = [each for each in self.items if each not in spent]
        self.changed.emit()

    def remove(self, study: Comparison | Curve) -> None:
        back = partial(self._put, self.items.index(study), study)
        self._take(study)
        self.removed.emit(Removal(_EDITS[type(study)], partial(self._take, study), back))

    def _take(self, study: Any) -> None:
        self.items = [each for each in self.items if each is not study]
        self.changed.emit()

    def _put(self, position: int, study: Any) -> None:
        self.items.insert(position, study)
        self.changed.emit()


class StudyMenu(QPushButton):
    chosen = Signal(object)  # None once the one on show has been removed

    def __init__(self, studies: Studies, kind: type, on_show: Callable[[], Any]) -> None:
        super().__init__()
        self._studies, self._kind, self._on_show = studies, kind, on_show
        self.setToolTip(tr("Show or remove one that this project keeps"))
        self.setProperty("look", "menu")
        self.choices = QMenu(self)
        self.setMenu(self.choices)
        self.choices.aboutToShow.connect(self._fill)
        studies.changed.connect(self._count)
        self._count()

    def _count(self) -> None:
        kept = self._studies.of_kind(self._kind)
        self.setText(tr(_KEPT[self._kind], count=len(kept)))
        self.setEnabled(not self._studies.under_way.intersection(kept))
        self.setHidden(not kept)

    def _fill(self) -> None:
        self.choices.clear()
        kept, shown = self._studies.of_kind(self._kind), self._on_show()
        for study in reversed(kept):
            title = as_caption(shortened(_title(study), _LONGEST_TITLE))
            choice = self.choices.addAction(title, partial(self.chosen.emit, study))
            choice.setCheckable(True)
            choice.setChecked(study is shown)
        if shown in kept:
            self.choices.addSeparator()
            self.choices.addAction(tr(_REMOVE[self._kind]), partial(self._remove, shown))

    def _remove(self, study: Any) -> None:
        self._studies.remove(study)
        self.chosen.emit(None)


def _holds(comparison: Comparison, earlier: Comparison) -> bool:
    return {run for run in earlier.runs if run.finished} <= set(comparison.runs)


def _title(study: Comparison | Curve) -> str:
    if isinstance(study, Comparison):
        return tr("{title}: {value}", title=study.runs[0].source.name, value=joined(study.names))
    against = tr("the number of rows") if study.knob is None else study.knob.title
    return tr(
        "{name}: {title} against {against}",
        name=study.run.source.name,
        title=study.run.plugin.title,
        against=against,
    )
