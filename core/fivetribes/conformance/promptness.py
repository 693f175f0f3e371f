"""Stop takes effect at the next step, so the longest step is how long it can take."""

import math
import time
from contextlib import closing, suppress
from itertools import pairwise

from fivetribes.conformance.cases import CASES, Case
from fivetribes.conformance.exam import Exam, Flaw
from fivetribes.contract.clock import work_clock
from fivetribes.errors import InputError
from fivetribes.running.run import Run

_LONGEST_STEP = 0.5  # seconds: five times what the contract asks, to allow for slow computers
_SECONDS_FOLLOWED = 0.25  # of a run on large data, before it is stopped
_ATTEMPTS = 3
_PROBE_SECONDS = 0.1

_YIELD_MORE = (
    "Yield a `Progress` at least every 100 ms, and let the generator close. If predicting is what is slow, "
    "give the model `work_per_row`. Code that cannot yield belongs in a `Wrapper`."
)


def stops(exam: Exam) -> None:
    for topic in exam.topics:
        for name, case in {"ordinary data": CASES[topic].ordinary, **CASES[topic].large}.items():
            followed = _SECONDS_FOLLOWED if name in CASES[topic].large else math.inf
            with exam.trying(f"Stopping a run on {name}", _YIELD_MORE, topic), suppress(InputError):
                _require_prompt(exam, topic, case, followed)
            if exam.result.problems:
                return


def _require_prompt(exam: Exam, topic: str, case: Case, followed: float) -> None:
    """A slow plugin is slow every time, while a first import or a busy moment passes."""
    for _ in range(_ATTEMPTS):
        waited, worked = _longest_step(exam.planned(topic, case), followed)
        if waited < _LONGEST_STEP or (worked < _LONGEST_STEP and waited < _LONGEST_STEP * _crowding()):
            return
    raise Flaw(f"Stop would have had to wait {waited:.1f} s")


def _longest_step(run: Run, followed: float) -> tuple[float, float]:
    """Its seconds by the clock, and those of them that were spent on the processor."""
    run.arrange()
    marks = [(work_clock(), time.thread_time())]
    with closing(run.steps()) as steps:
        for progress in steps:
            marks.append((work_clock(), time.thread_time()))
            if marks[-1][0] - marks[0][0] > followed:
                if progress.model is not None:
                    progress.model()  # a stopped run keeps its model so far
                break
    marks.append((work_clock(), time.thread_time()))
    return max((end[0] - start[0], end[1] - start[1]) for start, end in pairwise(marks))


def _crowding() -> float:
    """How many times longer work takes just now, because other programs share the processor."""
    began, used = time.perf_counter(), time.thread_time()
    while time.thread_time() - used < _PROBE_SECONDS:
        pass
    return (time.perf_counter() - began) / (time.thread_time() - used)
