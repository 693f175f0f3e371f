"""Refusing a job before it takes more memory than there is."""

from fivetribes.errors import InputError
from fivetribes.translation import tr
from fivetribes.words import short_number

_NOT_WORTH_ASKING = 50e6
_USABLE_SHARE = 0.8  # the window and the rest of the computer go on working


def free_memory() -> float:
    """The bytes that a job may take now."""
    import psutil

    return _USABLE_SHARE * psutil.virtual_memory().available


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


def _gigabytes(size: float) -> str:
    return tr("{size} GB", size=short_number(size / 1e9, 3))
