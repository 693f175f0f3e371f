"""Keeps the books while trees are added: the targets, the trees so far and the losses."""

import math
from array import array

import numpy as np

from fivetribes.algorithms.ensembles.boosting.binning import GAP
from fivetribes.algorithms.ensembles.boosting.growing import MEASURE, START, write_out
from fivetribes.algorithms.ensembles.boosting.history import Ending, History
from fivetribes.algorithms.ensembles.boosting.model import BoostedTrees
from fivetribes.algorithms.ensembles.boosting.outputs import Outputs
from fivetribes.algorithms.ensembles.boosting.team import Team
from fivetribes.algorithms.ensembles.boosting.workspace import Workspace, room_for_tree
from fivetribes.algorithms.trees.layout import NODE, ROUTE
from fivetribes.contract.algorithm import Progress, Steps
from fivetribes.contract.pauses import relayed
from fivetribes.data.dataset import Dataset
from fivetribes.translation import marked

MOST_BYTES = 500_000_000  # of trees

_VALIDATION = marked("validation loss")


class Training:
    def __init__(self, data: Dataset, outputs: Outputs, space: Workspace, most_rounds: int) -> None:
        self.team = Team(space)
        self._data, self._outputs, self._space, self._most_rounds = data, outputs, space, most_rounds
        self._learnt = len(space.strips.pairs)
        self._weights = np.array([part.sum() for part in np.split(space.targets.weights, [self._learnt])])
        self._has_gaps = space.bins.columns[:, : self._learnt].min(axis=1) == GAP
        self._finished = room_for_tree(space.bins, space.limits.leaves)
        self._nodes, self._routes, self._gains = bytearray(), bytearray(), bytearray()
        self._starts = array("q", [0, 0])
        self._training, self._validation = array("d"), array("d")
        self._least_loss, self.idle_rounds = math.inf, 0

    @property
    def rounds(self) -> int:
        return len(self._training) - 1

    @property
    def too_large(self) -> bool:
        return len(self._nodes) + len(self._routes) > MOST_BYTES

    def adding_tree(self, output: int) -> Steps[bool]:
        """Grow a tree on one output's derivatives and add it to that score. Says whether it has a split."""
        space, finished = self._space, self._finished
        space.tree.state["output"] = output
        yield from relayed(self.team.doing(START), self._pause)
        nodes, routes = write_out(
            space.bins, space.tree, space.rules.count_mask, self._outputs.spread, finished
        )
        finished.nodes["weight"][:nodes] *= self._outputs.mean_weight
        self._nodes += finished.nodes[:nodes].tobytes()
        self._routes += finished.routes[:routes].tobytes()
        self._gains += finished.gains[:nodes].tobytes()
        self._starts.extend((self._starts[-2] + nodes, self._starts[-1] + routes))
        return nodes > 1

    def measuring(self, tolerance: float) -> Steps[None]:
        """End a round: find the losses, and report them."""
        yield from relayed(self.team.doing(MEASURE), self._pause)
        training, validation = self._space.targets.losses.sum(axis=1).tolist()
        metrics = {marked("training loss"): self._outputs.shown(training / self._weights[0])}
        self._training.append(metrics["training loss"])
        if self._weights[1]:
            loss = validation / self._weights[1]
            metrics[_VALIDATION] = self._outputs.shown(loss)
            self._validation.append(metrics[_VALIDATION])
            improved = loss < self._least_loss - tolerance
            self._least_loss, self.idle_rounds = (
                (loss, 0) if improved else (self._least_loss, self.idle_rounds + 1)
            )
        self.team.rest()
        yield Progress(self.rounds, self._most_rounds, metrics, self.model, "Boosting")

    def _pause(self, _: None) -> Progress:
        model = self.model if self._training else None
        return Progress(max(0, self.rounds), self._most_rounds, model=model, stage="Boosting")

    def model(self, ending: Ending = "unfinished") -> BoostedTrees:
        """Of whole rounds only, and at the end only as far as the best."""
        history = History(
            training=np.array(self._training),
            validation=np.array(self._validation),
            validation_rows=len(self._data) - self._learnt,
            ending=ending,
        )
        rounds = self.rounds if ending == "unfinished" or history.best_round is None else history.best_round
        starts = np.array(self._starts[: 2 * (rounds * len(self._outputs.baseline) + 1)]).reshape(-1, 2)
        nodes, routes = starts[-1].tolist()
        return BoostedTrees(
            features=self._data.features,
            target=self._data.target,
            codes=self._outputs.codes,
            baseline=self._outputs.centre + self._outputs.baseline,
            nodes=np.frombuffer(self._nodes[: nodes * NODE.itemsize], NODE),
            routes=np.frombuffer(self._routes[: routes * ROUTE.itemsize], ROUTE),
            starts=starts,
            gains=np.frombuffer(self._gains[: nodes * 8]),
            has_gaps=self._has_gaps,
            min_samples_leaf=self._space.rules.fewest_rows,
            history=history,
        )
