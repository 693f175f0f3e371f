"""The browser for boosted trees, whose leaves hold steps up or down."""

from typing import Any

import numpy as np
from PySide6.QtGui import QColor

from fivetribes.algorithms.ensembles.boosting.wording import branch_text, step_text
from fivetribes.algorithms.trees.model import Tree
from fivetribes.algorithms.trees.wording import column_name
from fivetribes.data.dataset import Dataset
from fivetribes.translation import tr
from fivetribes.words import counted
from fivetribes_desktop import theme
from fivetribes_desktop.views.diagram import NodeContent, Outline
from fivetribes_plugins.ensembles.browser import Drawing, TreeBrowser
from fivetribes_plugins.trees.selection import rows_text

_TESTS_IN_TOOLTIP = 12


class StepsBrowser(TreeBrowser):
    def drawing(self, model: Any, tree: Tree, data: Dataset) -> Drawing:
        """A node's bar shows the size of its step. A step towards a class has that class's colour."""
        steps, name, has_gaps = tree.prediction, tree.target.name, model.has_gaps
        longest, rises = np.abs(steps).max() or 1.0, (steps > 0).astype(np.int64)
        key = [
            (tr("lowers {name}", name=name), theme.class_colour(0)),
            (tr("raises {name}", name=name), theme.class_colour(1)),
        ]
        if len(model.codes) == 2:
            key = [
                (tr("towards {name}", name=data.classes[code]), theme.class_colour(code))
                for code in model.codes
            ]
        elif data.classes:
            towards = theme.class_colour(data.classes.index(name))
            key = [
                (tr("away from {name}", name=name), QColor(theme.current().muted)),
                (tr("towards {name}", name=name), towards),
            ]
        palette = [colour for _, colour in key]

        def content(node: int) -> NodeContent:
            return NodeContent(
                title=column_name(tree, node) if tree.branches[node] else step_text(steps[node]),
                count=rows_text(tree.weight[node]),
                bar=[(abs(steps[node]) / longest, palette[rises[node]])],
                branch=branch_text(tree, has_gaps, node),
                bold=not tree.branches[node],
            )

        def tooltip(node: int) -> str:
            path = tree.path(node)[1:]
            lines = ["…"] * (len(path) > _TESTS_IN_TOOLTIP)
            for each in path[-_TESTS_IN_TOOLTIP:]:
                lines.append(f"{column_name(tree, tree.parent[each])}: {branch_text(tree, has_gaps, each)}")
            step = step_text(steps[node])
            effect = (
                tr("As a leaf it would add {step}", step=step)
                if tree.branches[node]
                else tr("Adds {step}", step=step)
            )
            lines += [""] * bool(path) + [counted(tree.weight[node], "training row")]
            return "\n".join([*lines, effect])

        return Outline(tree.parent, tree.weight, content, tooltip, rises, palette), key
