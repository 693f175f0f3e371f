"""Hears of every fault that the window would only log, print or put in a sentence."""

import logging
import sys
import threading
import traceback
from contextlib import ExitStack, contextmanager
from unittest.mock import patch

from PySide6.QtCore import QtMsgType, qInstallMessageHandler

from fivetribes_desktop import log

_OF_THE_OFFSCREEN_PLATFORM = "This plugin does not support"


def described(error):
    return "".join(traceback.format_exception(error)).rstrip()


@contextmanager
def listening(report):
    """`report` gets a text for each, on any thread."""

    def from_qt(kind, _context, message):
        if kind != QtMsgType.QtDebugMsg and not message.startswith(_OF_THE_OFFSCREEN_PLATFORM):
            report("".join(traceback.format_stack(limit=5)[:-1]) + f"Qt: {message}")

    def shown_fault():
        report(described(sys._getframe(1).f_locals["error"]))
        return "the log"

    handler = logging.Handler(logging.ERROR)
    handler.emit = lambda record: report(
        described(record.exc_info[1]) if record.exc_info else record.getMessage()
    )
    with ExitStack() as stack:
        for owner, name, hook in (
            (sys, "excepthook", lambda _kind, error, _trace: report(described(error))),
            (sys, "unraisablehook", lambda caught: report(described(caught.exc_value))),
            (threading, "excepthook", lambda caught: report(described(caught.exc_value))),
        ):
            stack.enter_context(patch.object(owner, name, hook))
        stack.enter_context(patch.object(log, "log_path", shown_fault))
        stack.callback(qInstallMessageHandler, qInstallMessageHandler(from_qt))
        logging.getLogger().addHandler(handler)
        stack.callback(logging.getLogger().removeHandler, handler)
        yield
