"""The formula in use, as text and as a tree."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QGuiApplication
from PySide6.QtWidgets import QSizePolicy

from fivetribes.algorithms.evolution.programs.expression import Expression
from fivetribes.algorithms.evolution.programs.model import Formulas
from fivetribes.translation import tr
from fivetribes_desktop.text import as_html, label, shortened
from fivetribes_desktop.views.base import Selection
from fivetribes_desktop.views.diagram import NodeContent, Outline, TreeDiagram
from fivetribes_desktop.views.parts import Caption, stacked
from fivetribes_plugins.evolution.programs.choosing import FormulasView

_SIGNS = {
    "sum": tr("+  add"),
    "product": tr("×  multiply"),
    "quotient": tr("÷  divide"),
    "minus": tr("−  negate"),
}
_MOST_LINES, _MOST_LETTERS = 2, 260


class FormulaView(FormulasView):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.written, self.diagram, self.caption = label(style="title", wrap=True), TreeDiagram(), Caption()
        self.written.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.written.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.written.setMinimumWidth(1)  # a long name must not widen the window
        self.diagram.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.copy = QAction(tr("Copy"), self, toolTip=tr("Copy the formula as plain text"))
        self.copy.triggered.connect(self._copy)
        self.written.setContentsMargins(0, 4, 0, 4)
        self.set_content(stacked(self.written, self.diagram, self.caption))

    @property
    def busy(self) -> bool:
        return self.diagram.busy

    def tools(self) -> list[QAction]:
        return [self.copy, *self.diagram.tools]

    def show_model(self, model: Formulas) -> None:
        lines = model.lines(model.formula, typeset=True)
        shown = [shortened(line, _MOST_LETTERS // len(lines[:_MOST_LINES])) for line in lines[:_MOST_LINES]]
        self.written.setText("\n".join(shown))
        self.written.setToolTip(as_html("\n".join(lines)))
        more = tr("Copy gives all {count} scores.", count=len(lines)) * (len(lines) > _MOST_LINES)
        self.caption.write(model.remark(), more)
        self.diagram.show_tree(_outline(model))

    def _copy(self) -> None:
        if self.model is not None:
            QGuiApplication.clipboard().setText("\n".join(self.model.lines(self.model.formula)))


def _outline(model: Formulas) -> Outline:
    """Several classes' trees hang from one root."""
    names, shown = [feature.name for feature in model.features], model.labelled(model.formula, typeset=True)
    several = len(shown) > 1
    waiting = [(each, 0 if several else -1, name * several) for name, each in shown]
    for at, (expression, _, _) in enumerate(waiting):  # it grows meanwhile
        waiting += [(part, at + several, "") for part in expression.parts]

    def content(node: int) -> NodeContent:
        if node < several:
            return NodeContent(tr("highest score"))
        expression, _, branch = waiting[node - several]
        return NodeContent(_title(expression, names), branch=branch, bold=bool(expression.parts))

    def tooltip(node: int) -> str:
        return model.remark() if node < several else waiting[node - several][0].written(names, typeset=True)

    parents = np.array([-1] * several + [parent for _, parent, _ in waiting])
    sizes = [expression.size for expression, _, _ in waiting]
    return Outline(parents, np.array([sum(sizes[: len(shown)])] * several + sizes, float), content, tooltip)


def _title(expression: Expression, names: list[str]) -> str:
    if expression.kind == "column":
        return names[int(expression.value)]
    if expression.kind == "number":
        return expression.written(names, typeset=True)
    if expression.kind == "power":
        return tr("√  root") if expression.is_root else tr("power {value:g}", value=expression.value)
    return _SIGNS.get(expression.kind, expression.kind)
