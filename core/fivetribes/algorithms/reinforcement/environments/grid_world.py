"""A board that the user paints, or writes as text."""

from typing import Any

import numpy as np
from pydantic import field_validator

from fivetribes.algorithms.reinforcement.environments.board import (
    CLIFF,
    FLOOR,
    GOAL,
    MUD,
    NAMES,
    PIT,
    PRIZE,
    START,
    STOOD_ON,
    WALL,
    Board,
    Layout,
    squares_of,
)
from fivetribes.contract.algorithm import Field
from fivetribes.contract.environment import automatic_step_limit
from fivetribes.errors import InputError
from fivetribes.translation import tr, tr_in
from fivetribes.words import counted, joined

LONGEST_SIDE = 60
_KEY = joined(f"{symbol} {name}" for symbol, name in NAMES.items())
_FIRST_MAP = "...#......G/.#.#.###.#./.#...~~#.H./.###.~~..../S....H..#.$/.##.###.#.#/..........."


def _reward(default: float, title: str, description: str) -> Any:
    return Field(default, ge=-1e6, le=1e6, title=title, description=description)


class GridWorld(Board):
    map: str = Field(
        _FIRST_MAP,
        title=tr_in("board", "Map"),
        description=tr("Rows with / or a new line between them: {key}.", key=_KEY),
    )
    slip: float = Field(
        0.0, ge=0, le=1, title="Slipperiness", description="The chance that a move goes to one side instead."
    )
    step_reward: float = _reward(-1.0, tr("Reward for a step"), tr("For a move that ends on the floor."))
    goal_reward: float = _reward(100.0, tr("Reward at a goal"), tr("A goal ends the episode."))
    prize_reward: float = _reward(
        20.0, tr("Reward at a prize"), tr("A lesser goal, which also ends the episode.")
    )
    pit_reward: float = _reward(
        -100.0,
        tr("Reward in a pit"),
        tr("A pit ends the episode. A cliff costs the same, and leads to the start."),
    )
    mud_reward: float = _reward(-5.0, tr("Reward in mud"), tr("For a move that ends in mud."))
    step_limit: int | None = automatic_step_limit(tr("four for each open square, and at least 200"))  # type: ignore[assignment]

    @field_validator("map", mode="before")
    @classmethod
    def _tidied(cls, given: Any) -> str:
        """Gymnasium's maps are lists of rows, with F for the floor."""
        text = "/".join(map(str, given)) if isinstance(given, list | tuple) else str(given)
        rows = text.upper().replace("\\N", "/").replace("F", FLOOR).replace("/", " ").split()
        if not rows:
            raise InputError(tr("The map is empty. Write its rows with / between them, as in S..#/.#.G"))
        if max(len(rows), len(rows[0])) > LONGEST_SIDE:
            height, width = counted(len(rows), "row"), counted(len(rows[0]), "column")
            raise InputError(
                tr(
                    "The map has {rows} and {columns}, and the limit is {most} of each.",
                    rows=height,
                    columns=width,
                    most=LONGEST_SIDE,
                )
            )
        for number, row in enumerate(rows, 1):
            if stray := next((symbol for symbol in row if symbol not in NAMES), ""):
                raise InputError(
                    tr(
                        "Row {number} of the map has “{stray}”. The symbols are: {key}.",
                        number=number,
                        stray=stray,
                        key=_KEY,
                    )
                )
            if len(row) != len(rows[0]):
                raise InputError(
                    tr(
                        "Row {number} of the map has {squares}, and row 1 has {first}. "
                        "Make them the same length.",
                        number=number,
                        squares=counted(len(row), "square"),
                        first=len(rows[0]),
                    )
                )
        return "/".join(rows)

    def layout(self) -> Layout:
        rewards = {
            FLOOR: self.step_reward,
            GOAL: self.goal_reward,
            PRIZE: self.prize_reward,
            PIT: self.pit_reward,
            CLIFF: self.pit_reward,
            MUD: self.mud_reward,
        }
        layout = Layout(squares_of(self.map), rewards, slip=self.slip)
        _require_a_way(layout)
        return layout

    def usual_step_limit(self) -> int:
        return max(200, 4 * int(np.count_nonzero(squares_of(self.map) != WALL)))


def _require_a_way(layout: Layout) -> None:
    kinds, targets = layout.squares.ravel().tolist(), layout.targets.tolist()
    starts = [square for square, kind in enumerate(kinds) if kind == START]
    goals = [square for square, kind in enumerate(kinds) if kind in (GOAL, PRIZE)]
    if len(starts) != 1:
        raise InputError(
            tr("The map has {count:,} starts ({symbol}). Give it one.", count=len(starts), symbol=START)
        )
    if not goals:
        raise InputError(tr("The map has no goal ({goal}). Add one.", goal=GOAL))
    queue, reached = starts, set(starts)
    for square in queue:  # which grows meanwhile
        if kinds[square] in STOOD_ON:
            queue += (fresh := set(targets[square]) - reached)
            reached |= fresh
    for goal in goals:
        if goal not in reached:
            row, column = divmod(goal, layout.squares.shape[1])
            raise InputError(
                tr(
                    "The {kind} in row {row}, column {column} cannot be reached from the start. "
                    "Clear a way to it.",
                    kind=NAMES[kinds[goal]],
                    row=row + 1,
                    column=column + 1,
                )
            )
