"""Refusing a job before it takes more memory than there is.

Linux grants almost any request, and kills the whole program when the memory is used. So a job whose size
is known asks first, and all others are watched as they grow.
"""

import time
from typing import TypeVar

from fivetribes.contract.containers import room_in_container
from fivetribes.errors import InputError
from fivetribes.translation import tr
from fivetribes.words import short_number

Step = TypeVar("Step")

_NOT_WORTH_ASKING = 50e6
_USABLE_SHARE = 0.8  # the window and the rest of the computer go on working
_LAST_RESERVE = 500e6  # about what a job can take between two looks
_SECONDS_BETWEEN_LOOKS = 0.1


def free_memory() -> float:
    """The bytes that a job may take now."""
    import psutil

    return _USABLE_SHARE * min(psutil.virtual_memory().available, room_in_container())


def used_memory() -> float:
    import psutil

    return psutil.Process().memory_info().rss


def out_of_memory() -> str:
    """What the user is told of a MemoryError."""
    return tr("There is not enough memory for this. Try less data or smaller settings.")


def require_memory(needed: float, job: str, alternative: str) -> None:
    """`job` starts a sentence, as in "Average linkage of 90,000 rows". `alternative` is a whole one."""
    if needed > _NOT_WORTH_ASKING and needed > (free := free_memory()):
        raise InputError(
            tr(
                "{job} would need about {needed} of memory, and {free} can be spared. ",
                job=job,
                needed=_gigabytes(needed),
                free=_gigabytes(free),
            )
            + alternative
        )


def require_room_by_class(rows: int, classes: int, copies: int = 1) -> None:
    """For a vote or a probability for each row and class."""
    if (needed := 8 * rows * classes * copies) > _NOT_WORTH_ASKING:
        job = tr("Weighing {classes:,} classes for each of {rows:,} rows", classes=classes, rows=rows)
        require_memory(needed, job, tr("Use fewer rows, or merge some classes."))


class MemoryWatch:
    """Passes on a job's steps, and raises MemoryError once the job has taken nearly all that there was."""

    def __init__(self) -> None:
        self._looked = time.perf_counter()
        self._least_used = float("inf")

    def __call__(self, step: Step) -> Step:
        if (now := time.perf_counter()) - self._looked >= _SECONDS_BETWEEN_LOOKS:
            self._looked, used = now, used_memory()
            self._least_used = min(self._least_used, used)
            taken = used - self._least_used
            if taken > _NOT_WORTH_ASKING and free_memory() < min(taken / 4, _LAST_RESERVE):
                raise MemoryError(out_of_memory())
        return step


def _gigabytes(size: float) -> str:
    return tr("{size} GB", size=short_number(size / 1e9, 3))
