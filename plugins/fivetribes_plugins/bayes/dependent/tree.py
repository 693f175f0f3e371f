"""TAN's tree as it grows, with each edge as thick as its information."""

import numpy as np
from PySide6.QtGui import QAction, QColor

from fivetribes.algorithms.bayes.dependent.tan_model import TanModel
from fivetribes.translation import tr
from fivetribes.words import counted, quoted
from fivetribes_desktop import theme
from fivetribes_desktop.views.base import Frame, Selection, View
from fivetribes_desktop.views.diagram import NodeContent, Outline, TreeDiagram
from fivetribes_desktop.views.diagram.outline import Route
from fivetribes_desktop.views.parts import Caption, stacked
from fivetribes_plugins.bayes.studied import Pick


class TreeView(View):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.diagram, self.caption = TreeDiagram(), Caption()
        self.diagram.picked.connect(self._pick)
        self.set_content(stacked(self.diagram, self.caption))
        self._drawn: tuple[TanModel, Outline] | None = None

    @property
    def busy(self) -> bool:
        return self.diagram.busy

    def tools(self) -> list[QAction]:
        return self.diagram.tools

    def draw(self, frame: Frame) -> None:
        if (model := frame.model) is None or not len(model.order):
            return self.say(tr("Waiting for the tree…") if frame.learning else tr("There is no tree."))
        self.say("")
        if self._drawn is None or self._drawn[0] is not model:
            self._drawn = model, _outline(model)
            self.diagram.show_tree(self._drawn[1])
            self.caption.write(
                tr(
                    "Every input also depends on {name}. A bar is what it tells about that.",
                    name=quoted(model.target.name),
                )
            )
        chosen = (self.selection.value or Pick()).column
        if chosen is not None and (node := model.places[chosen]) >= 0:
            self.diagram.select(self._drawn[1].route_to(node))

    def _pick(self, route: Route) -> None:
        assert self._drawn is not None
        model, outline = self._drawn
        self.selection.set(Pick(column=int(model.order[outline.along(route)[-1]])))


def _outline(model: TanModel) -> Outline:
    telling = model.class_bits[model.order]

    def content(node: int) -> NodeContent:
        bar = [(telling[node] / (telling.max() or 1), QColor(theme.current().accent))]
        return NodeContent(
            model.name(model.order[node]), bar=bar, branch=tr("{bits:.2f} bits", bits=model.bits[node])
        )

    def tooltip(node: int) -> str:
        at = model.order[node]
        lines = [
            model.name(at),
            counted(model.coding.widths[at], "value"),
            tr("{telling:.3f} bits about the class", telling=telling[node]),
        ]
        if node:
            parent = quoted(model.name(model.parents[node]))
            lines.append(
                tr("{bits:.3f} bits about {parent}, within a class", bits=model.bits[node], parent=parent)
            )
        return "\n".join(lines)

    weights = np.append(model.bits.max(), model.bits[1:])  # the root's is that of the thickest edge
    return Outline(model.places[model.parents], weights, content, tooltip)
