"""How long to linger on each step, so that a millisecond fit can be watched."""

from dataclasses import dataclass

from fivetribes.translation import tr

MOST_ROWS_TO_LINGER_ON = 5_000
_SHARE_OF_TIME_LEFT = 0.12  # each step's, where the number of steps is unknown
_LONGEST_BRISK_STEP = 0.25
_STAGES_PER_REPLAY, _SHORTEST_REPLAYED_STEP = 4, 1 / 30


@dataclass(frozen=True)
class Pace:
    name: str
    help: str
    seconds_per_step: float = 0.0
    seconds_per_stage: float = 0.0  # on small data only

    def shortest_step(self, rows: int, step_count: int, total: int | None, stage_seconds: float) -> float:
        """How long the `step_count`th step of a stage should stay on show, work included."""
        if not self.seconds_per_stage or rows > MOST_ROWS_TO_LINGER_ON:
            return self.seconds_per_step
        left = max(0.0, self.seconds_per_stage - stage_seconds)
        share = 1 / max(1, total - step_count + 1) if total else _SHARE_OF_TIME_LEFT
        return min(left * share, _LONGEST_BRISK_STEP)

    def replayed_step(self, steps: int) -> float:
        """How long each of so many steps stays on show as the timeline plays."""
        brisk = min(_STAGES_PER_REPLAY * self.seconds_per_stage / steps, 2 * _LONGEST_BRISK_STEP)
        return max(self.seconds_per_step, brisk, _SHORTEST_REPLAYED_STEP)


PACES = (
    Pace(tr("Very slow"), tr("One step a second"), seconds_per_step=1.0),
    Pace(tr("Slow"), tr("Three steps a second"), seconds_per_step=1 / 3),
    Pace(tr("Steady"), tr("Fifteen steps a second"), seconds_per_step=1 / 15),
    Pace(
        tr("Brisk"), tr("Each stage of a quick fit on small data lasts a second or so"), seconds_per_stage=1.5
    ),
    Pace(tr("Full speed"), tr("No waiting")),
)
DEFAULT_PACE, FULL_SPEED = PACES[-2:]
