"""A model's commonest states and the moves between them."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from fivetribes.algorithms.bayes.tokens import largest
from fivetribes.translation import tr
from fivetribes_desktop.views.base import Frame
from fivetribes_desktop.views.following import Following


class States(NamedTuple):
    names: list[str]
    codes: np.ndarray  # their positions in the model, which give their colours
    moves: np.ndarray  # from each, down, to each, across
    total: int  # of which these are the commonest

    @property
    def left_out(self) -> str:
        shown = len(self.names)
        return (
            tr("The {shown} commonest of {total:,} states. ", shown=shown, total=self.total)
            if shown < self.total
            else ""
        )


def commonest_states(model: Any, most: int) -> States:
    """`model` has `shown_answers`, the `tokens` that each had in training, and `transitions_among`."""
    codes = np.sort(largest(model.tokens, most))
    answers = model.shown_answers
    names = [" ".join(answers[code].split()) for code in codes.tolist()]
    return States(names, codes, model.transitions_among(codes), int(np.count_nonzero(model.tokens)))


class ModelView(Following):
    def redraw(self) -> None:
        """After the user has changed one of its `choices`."""
        self.draw(self.frame)


class StatesView(ModelView):
    most: int

    def job(self, frame: Frame) -> Callable[[], States]:
        return partial(commonest_states, frame.model, self.most)


def rounded(chance: float) -> str:
    """Short enough for an arrow or a cell, and 0% or 100% only where that is so."""
    return "<1%" if 0 < chance < 0.005 else ">99%" if 0.995 <= chance < 1 - 1e-12 else f"{chance:.0%}"
