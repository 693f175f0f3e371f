"""One tree of an ensemble at a time, for any model with `tree_count`, `tree(i)` and `tree_title(i)`."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QColor
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QSpinBox, QWidget

from fivetribes.algorithms.trees.model import Tree
from fivetribes.data.dataset import Dataset
from fivetribes.translation import tr, tr_in
from fivetribes_desktop.export.pieces import print_as
from fivetribes_desktop.forms.slider import Slider
from fivetribes_desktop.text import label
from fivetribes_desktop.views.base import Frame, Selection, View
from fivetribes_desktop.views.diagram import Outline, TreeDiagram
from fivetribes_desktop.views.key import Key
from fivetribes_desktop.views.parts import Caption, stacked
from fivetribes_plugins.trees.diagram import ClassColours, MeanColours, outline_of

Drawing = tuple[Outline, Sequence[tuple[str, QColor]]]  # a tree, and the key to its colours


class TreeBrowser(View):
    """It shows the newest tree while they arrive and the first afterwards, until the user picks one.

    A tree must not change once the model has it. Override `drawing` for trees that do not predict the target.
    """

    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.diagram, self.key, self.title = TreeDiagram(), Key(), Caption()
        self.number, self.slider = QSpinBox(), Slider()
        self.total = label(style="muted")
        self.number.setKeyboardTracking(False)
        self.number.setFixedWidth(84)
        self.slider.setFixedWidth(130)
        chooser = _side_by_side(label(tr("Tree"), "muted"), self.number, self.total, self.slider)
        chooser.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        print_as(chooser, "")
        self.title.setAlignment(Qt.AlignmentFlag.AlignRight)
        for control in (self.number, self.slider):
            control.setMinimum(1)
            control.setAccessibleName(tr("Tree number"))
            control.valueChanged.connect(self._pick)
        self.set_content(stacked(_side_by_side(chooser, self.title), self.diagram, self.key))
        self._frame: Frame
        self._picked: int | None = None
        self._shown: int | None = None

    def tools(self) -> Sequence[QAction]:
        return self.diagram.tools

    def drawing(self, model: Any, tree: Tree, data: Dataset) -> Drawing:
        colours = ClassColours(data) if data.classes else MeanColours(data)
        return outline_of(tree, colours), colours.key

    def draw(self, frame: Frame) -> None:
        model, data, self._frame = frame.model, frame.run.prepared, frame
        if model is None or not model.tree_count or not isinstance(data, Dataset):
            self.say(tr("Waiting for the first tree…") if frame.learning else tr("This model has no trees."))
            return
        self.say("")
        count = model.tree_count
        index = min(count - 1, (count if frame.learning else 0) if self._picked is None else self._picked)
        self.total.setText(tr_in("trees", "of {count:,}", count=count))
        for control in (self.number, self.slider):
            control.blockSignals(True)
            if control.maximum() != count:
                control.setMaximum(count)
            if control.value() != index + 1:  # setting it again would undo what is being typed
                control.setValue(index + 1)
            control.blockSignals(False)
        self.title.write(model.tree_title(index))  # its share of the vote changes as others join
        if index != self._shown:
            self._shown = index
            outline, key = self.drawing(model, model.tree(index), data)
            self.key.show_colours(key)
            self.diagram.select(None)
            self.diagram.show_tree(outline)

    def _pick(self, number: int) -> None:
        self._picked = number - 1
        self.draw(self._frame)


def _side_by_side(*widgets: QWidget) -> QWidget:
    both = QWidget()
    both.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
    row = QHBoxLayout(both)
    row.setContentsMargins(0, 0, 0, 0)
    for widget in widgets:
        row.addWidget(widget)
    return both
