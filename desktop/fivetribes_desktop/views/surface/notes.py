"""The words around a surface: its key, and what becomes of the other columns."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QResizeEvent
from PySide6.QtWidgets import QHBoxLayout, QWidget

from fivetribes.running.surface.plane import MOST_NAMED, Plane
from fivetribes.translation import tr
from fivetribes.words import short_number
from fivetribes_desktop import theme
from fivetribes_desktop.explore.colours import LOW_TO_HIGH, ScaleKey
from fivetribes_desktop.explore.tips import sentences
from fivetribes_desktop.views.key import Entry, Key
from fivetribes_desktop.views.parts import Caption
from fivetribes_desktop.views.surface.plot import UNLABELLED, SurfacePlot

_FEW_CLASSES = 4  # of more, some are only counted in any case, so the other entries go first


class Keys(QWidget):
    def __init__(self, small: bool) -> None:
        super().__init__()
        self._small = small
        self.key, self.scale = Key(), ScaleKey()
        line = QHBoxLayout(self)
        line.setContentsMargins(0, 0, 0, 0)
        line.addWidget(self.scale)
        line.addWidget(self.key, 1)

    def describe(self, plane: Plane, plot: SurfacePlot) -> None:
        classes, blank = plane.run.classes, QColor()
        rows: list[Entry] = [("dot", theme.class_colour(code), name) for code, name in enumerate(classes)]
        if not classes:
            actual = ("dot", QColor(theme.current().accent), tr("actual"))
            rows = [actual if plane.is_curve else ("", blank, plane.run.dataset.target.name)]
        marks = [("dot", QColor(UNLABELLED), tr("no label"))] * bool(len(plane.shown_unlabelled))
        marks += [*plot.answers.entries, *plot.marks.entries]
        if share := plane.about_inputs() if self._small else plane.about_rows():
            marks.append(("", blank, share))
        self.key.show_entries(rows + marks if len(classes) <= _FEW_CLASSES else marks + rows)
        self.scale.setVisible(not classes and not plane.is_curve)
        self.scale.set_scale(lambda: LOW_TO_HIGH, *(short_number(end, 3) for end in plot.number_range))


class SliceCaption(Caption):
    """Names as many of the other columns as fit. The tooltip and pictures name more."""

    _plane: Plane | None = None
    _note = _hint = ""

    def describe(self, note: str, plane: Plane | None = None, hint: str = "") -> None:
        self._note, self._plane, self._hint = note, plane, hint
        self.write(self._naming(MOST_NAMED), hint)
        self.setVisible(bool(self.sentence))
        self._shorten()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._shorten()

    def _naming(self, most: int) -> str:
        return sentences(self._note, self._plane.about_others(most) if self._plane else "")

    def _shorten(self) -> None:
        for most in range(MOST_NAMED, -1, -1):
            line = " ".join(sentences(self._naming(most), self._hint).split())
            if self.fontMetrics().horizontalAdvance(line) <= self.width():
                break
        self.setText(self.fontMetrics().elidedText(line, Qt.TextElideMode.ElideRight, self.width()))
