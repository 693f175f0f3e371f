"""What problems and environments share: calling a plugin's code, and saying what it got wrong."""

import logging
from collections.abc import Callable
from numbers import Integral
from typing import Any

import numpy as np

from fivetribes.errors import InputError
from fivetribes.translation import tr

log = logging.getLogger(__name__)

Facts = list[tuple[str, str]]  # labels and values, in words


def called(method: Callable[..., Any], *arguments: Any) -> Any:
    """A fault is laid at this method's door. It would otherwise seem to be the algorithm's."""
    try:
        return method(*arguments)
    except (InputError, MemoryError):
        raise
    except (Exception, SystemExit) as error:
        log.info("%s failed", name_of(method), exc_info=True)
        raise mistake(
            method, tr("failed ({name}: {error})", name=type(error).__name__, error=error)
        ) from error


def mistake(method: Callable[..., Any], what: str) -> InputError:
    return InputError(
        tr(
            "{name_of} {what}. Try other settings, or tell the plugin's author.",
            name_of=name_of(method),
            what=what,
        )
    )


def name_of(method: Any) -> str:
    return f"{type(method.__self__).__name__}.{method.__name__}"


def shown(value: Any) -> str:
    """A value, short enough for a message."""
    text = " ".join(repr(value.tolist() if isinstance(value, np.ndarray | np.generic) else value).split())
    return text if len(text) <= 60 else text[:59] + "…"


def is_below(value: Any, end: int) -> bool:
    """Whether it is a whole number from 0 up to but not including `end`."""
    return (type(value) is int or isinstance(value, Integral)) and 0 <= int(value) < end


def read_only(array: np.ndarray) -> np.ndarray:
    view = array.view()
    view.flags.writeable = False
    return view
