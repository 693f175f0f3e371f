"""The base of the views that study the selected node's rows, which can take seconds on large data."""

from collections.abc import Hashable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from fivetribes.algorithms.trees.inspection import rows_at
from fivetribes.algorithms.trees.model import Tree
from fivetribes.data.dataset import Dataset
from fivetribes.translation import tr
from fivetribes_desktop.views.base import Frame, Selection, View
from fivetribes_desktop.workers.background import Background
from fivetribes_plugins.trees.selection import WAITING, node_on

_MOST_CELLS_IN_A_BLINK = 500_000
NO_ROWS = tr("No training row reaches this node, so it predicts the same as its parent.")


class Subject(NamedTuple):
    """A node, with all that is needed to study it."""

    tree: Tree
    node: int
    data: Dataset
    source: Any  # the table as it was read

    def rows(self) -> tuple[np.ndarray, np.ndarray]:
        """The positions in `data` of the rows that the node counts, and the share of each."""
        rows, shares = rows_at(self.tree, self.data, self.node)
        if self.tree.held_out is None:
            return rows, shares
        grown_on = np.isin(rows, self.tree.held_out, invert=True)
        return rows[grown_on], shares[grown_on]


class NodeView(View):
    """Subclasses write `study`, which runs off the GUI thread, and `present`, which shows what it found."""

    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self._asked: Hashable = None
        self._subject: Subject
        self._background = Background(self)
        self._background.done.connect(self._studied)

    @property
    def busy(self) -> bool:
        return self._background.busy

    @staticmethod
    def study(subject: Subject) -> Any:
        raise NotImplementedError

    def present(self, subject: Subject, found: Any) -> None:
        raise NotImplementedError

    def question(self, subject: Subject) -> Hashable:
        """All that the study depends on. Growth elsewhere in the tree leaves this the same."""
        tree, path = subject.tree, subject.tree.path(subject.node)
        return tree.ids[path].tobytes(), tree.weight[path].tobytes(), bool(tree.branches[subject.node])

    def draw(self, frame: Frame) -> None:
        tree, data = frame.model, frame.run.prepared
        if tree is None or not isinstance(data, Dataset):
            self._set_aside(WAITING)
            return
        slow = data.X.size > _MOST_CELLS_IN_A_BLINK
        if slow and frame.learning and self.selection.value is None:  # leave the processor to the fit
            self._set_aside(tr("Click a node, or wait until the tree is finished."))
            return
        subject = Subject(tree, node_on(tree, self.selection.value), data, frame.run.source)
        if not tree.weight[subject.node]:
            self._set_aside(NO_ROWS)
        elif (question := self.question(subject)) != self._asked:
            if slow or self._asked is None:
                self.say(tr("Going through the rows…"))
            self._asked, self._subject = question, subject
            self._background.run(partial(self.study, subject))

    def _set_aside(self, message: str) -> None:
        self._background.cancel()
        self._asked = None
        self.say(message)

    def _studied(self, found: Any) -> None:
        self.say("")
        self.present(self._subject, found)
