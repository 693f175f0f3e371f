"""How often a run's views may be drawn while it learns flat out, so that watching costs it little."""

import time

from fivetribes_desktop.workers.background import Background

_REST_PER_DRAWING = 20
_FIRST_REST = 1.5  # seconds; building the views takes about a tenth, which a shorter fit would feel
_LONGEST_REST = 3.0


def _seconds_spent() -> float:
    return time.thread_time() + Background.seconds_spent


class Allowance:
    """A drawing is charged all that the window does until the next, such as painting and background jobs."""

    def __init__(self) -> None:
        self._last: tuple[float, float] | None = None

    def allows(self, learning_since: float) -> bool:
        now = time.perf_counter()
        if self._last is None:
            return now - learning_since >= _FIRST_REST
        drawn_at, spent_then = self._last
        return now - drawn_at >= min(_REST_PER_DRAWING * (_seconds_spent() - spent_then), _LONGEST_REST)

    def spend(self) -> None:
        self._last = time.perf_counter(), _seconds_spent()
