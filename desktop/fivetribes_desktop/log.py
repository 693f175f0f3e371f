"""Tracebacks go to a file; the window gets a sentence."""

import faulthandler
import logging
import traceback
from logging.handlers import RotatingFileHandler
from pathlib import Path

import platformdirs

from fivetribes.contract.folders import writable
from fivetribes.contract.memory import out_of_memory
from fivetribes.errors import InputError, PluginFault
from fivetribes.translation import tr


def log_path() -> Path:
    return writable(platformdirs.user_log_path("fivetribes", appauthor=False), "log") / "fivetribes.log"


def start_logging() -> None:
    handler: logging.Handler
    try:
        log_path().parent.mkdir(parents=True, exist_ok=True)
        handler = RotatingFileHandler(log_path(), maxBytes=1_000_000, backupCount=1, encoding="utf-8")
        faulthandler.enable(log_path().with_name("crashes.log").open("a"))  # a crash cannot be logged
    except OSError:  # a full disk
        handler = logging.StreamHandler()
    logging.basicConfig(handlers=[handler], format="%(asctime)s %(name)s: %(message)s", level=logging.INFO)


def describe_fault(what: str, error: BaseException) -> str:
    if isinstance(error, MemoryError):
        traceback.clear_frames(error.__traceback__)  # they hold what was taken, until the collector comes
        return out_of_memory()
    return tr(
        "{what} hit a fault ({kind}: {error}). The details are in {log}.",
        what=what,
        kind=type(error).__name__,
        error=error,
        log=log_path(),
    )


def explain(what: str, error: BaseException) -> str:
    """Any failure in words for the user. One that is not the input's fault is logged."""
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, PluginFault):
        return tr("{what} failed: {why}.", what=what, why=str(error).rstrip(".。"))
    logging.getLogger(__name__).error("%s failed", what, exc_info=error)
    return describe_fault(what, error)
