"""Three boards from the textbooks. The cliff and the lake number states and actions as Gymnasium does."""

from typing import Literal

from fivetribes.algorithms.reinforcement.environments.board import (
    CLIFF,
    FLOOR,
    GOAL,
    Board,
    Layout,
    squares_of,
)
from fivetribes.contract.algorithm import Field
from fivetribes.contract.environment import automatic_step_limit
from fivetribes.translation import tr

_CLIFF = "............/............/............/SCCCCCCCCCCG"
_LAKES = {
    "4x4": "S.../.H.H/...H/H..G",
    "8x8": "S......./......../...H..../.....H../...H..../.HH...H./.H..H.H./...H...G",
}


class CliffWalking(Board):
    def layout(self) -> Layout:
        return Layout(squares_of(_CLIFF), {FLOOR: -1, CLIFF: -100})


class FrozenLake(Board):
    size: Literal["4x4", "8x8"] = Field("4x4", title="Size", description="How many squares the lake has.")
    slippery: bool = Field(
        True, title="Slippery", description="Two moves in three then go to one side or the other."
    )
    step_limit: int | None = automatic_step_limit(tr("100 on the small lake and 200 on the large"))  # type: ignore[assignment]

    def layout(self) -> Layout:
        return Layout(squares_of(_LAKES[self.size]), {FLOOR: 0, GOAL: 1}, "←↓→↑", 2 / 3 * self.slippery)

    def usual_step_limit(self) -> int:
        return 100 if self.size == "4x4" else 200


class RandomWalk(Board):
    size: int = Field(5, ge=1, le=99, title="Squares", description="How many lie between the two ends.")
    step_limit: int | None = automatic_step_limit(tr("far more than a walk needs"))  # type: ignore[assignment]

    def layout(self) -> Layout:
        left = self.size // 2
        return Layout(squares_of(f"H{'.' * left}S{'.' * (self.size - left - 1)}G"), {FLOOR: 0, GOAL: 1}, "←→")

    def usual_step_limit(self) -> int:
        return max(200, 5 * (self.size + 1) ** 2)
