"""What the environments that are played on squares share: their map, and the tables that follow from it."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from fivetribes.contract.environment import Environment
from fivetribes.contract.transitions import Transitions
from fivetribes.translation import tr, tr_in

FLOOR, WALL, START, GOAL, PRIZE, PIT, CLIFF, MUD = ".#SG$HC~"
NAMES = {
    WALL: tr_in("square", "wall"),
    FLOOR: tr_in("square", "floor"),
    START: tr_in("square", "start"),
    GOAL: tr_in("square", "goal"),
    PRIZE: tr_in("square", "prize"),
    PIT: tr_in("square", "pit"),
    CLIFF: tr_in("square", "cliff"),
    MUD: tr_in("square", "mud"),
}
ENDS = (GOAL, PRIZE, PIT)
STOOD_ON = (FLOOR, START, MUD)
MOVES = {"↑": (-1, 0), "→": (0, 1), "↓": (1, 0), "←": (0, -1)}


def squares_of(text: str) -> np.ndarray:
    """Rows by columns, from a map with "/" between its rows."""
    return np.array([list(row) for row in text.split("/")])


def text_of(squares: np.ndarray) -> str:
    return "/".join(map("".join, squares.tolist()))


@dataclass(frozen=True, eq=False)
class Layout:
    """The squares are the states, numbered row by row."""

    squares: np.ndarray
    rewards: Mapping[str, float]  # for arriving on each kind of square; those left out are as the floor
    arrows: str = "↑→↓←"  # the actions, each at right angles to its neighbours if there is any `slip`
    slip: float = 0.0  # the chance of going to one side or the other instead

    def reward_of(self, kind: str) -> float:
        return self.rewards.get(kind, self.rewards[FLOOR])

    @cached_property
    def targets(self) -> np.ndarray:
        """Where each action leads from each square. A wall or the edge leaves the agent where it was."""
        height, width = self.squares.shape
        here = np.arange(height * width).reshape(height, width)
        open_squares = np.full((height + 2, width + 2), -1)
        open_squares[1:-1, 1:-1] = np.where(self.squares == WALL, -1, here)
        moves = (MOVES[arrow] for arrow in self.arrows)
        beside = np.stack([open_squares[1 + r :, 1 + c :][:height, :width].ravel() for r, c in moves], axis=1)
        return np.where(beside < 0, here.reshape(-1, 1), beside)

    def transitions(self) -> Transitions:
        kinds, actions = self.squares.ravel(), np.arange(len(self.arrows))
        turns, chances = (
            ([-1, 0, 1], [self.slip / 2, 1 - self.slip, self.slip / 2]) if self.slip else ([0], [1])
        )
        arrival = self.targets[:, (actions[:, None] + turns) % len(actions)]
        pay = np.array([self.reward_of(kind) for kind in kinds.tolist()], float)
        ends, starts = np.array([kind in ENDS for kind in kinds.tolist()]), kinds == START
        following = np.where((kinds == CLIFF)[arrival], starts.argmax(), arrival)
        reward, done = pay[arrival], ends[arrival]
        idle = ends | (kinds == WALL)  # nobody moves on from these
        following[idle], reward[idle], done[idle] = np.flatnonzero(idle)[:, None, None], 0, True
        probability = np.broadcast_to(chances, arrival.shape)
        return Transitions(following, reward, done, probability, starts / starts.sum())

    def written(self, actions: np.ndarray) -> str:
        """The map, with an arrow on each square that can be stood on."""
        arrows = np.array(list(self.arrows))[actions].reshape(self.squares.shape)
        marks = np.where(np.isin(self.squares, STOOD_ON), arrows, self.squares)
        return "\n".join(map(" ".join, marks.tolist()))


class Board(Environment):
    def layout(self) -> Layout:
        raise NotImplementedError

    def transitions(self) -> Transitions:
        return self.layout().transitions()

    def action_name(self, action: int) -> str:
        return _layout_of(self).arrows[action]

    def state_name(self, state: int) -> str:
        row, column = divmod(state, _layout_of(self).squares.shape[1])
        return tr("row {row}, column {column}", row=row + 1, column=column + 1)


@lru_cache(maxsize=4)
def _layout_of(board: Board) -> Layout:
    """A table names a state in every row."""
    return board.layout()
