"""The program that a child runs: it answers calls until its parent goes."""

import os
import pickle
import queue
import sys
import threading
import traceback
from typing import Any, BinaryIO

from threadpoolctl import threadpool_limits

from fivetribes.contract.memory import out_of_memory
from fivetribes.lazy import load
from fivetribes.translation import tr


def serve() -> None:
    # The pipes are moved aside, so that whatever an estimator prints or reads cannot garble them.
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    waiting: queue.SimpleQueue[Any] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(requests, waiting), daemon=True).start()
    while True:
        pickle.dump(_answer(*waiting.get()), answers, pickle.HIGHEST_PROTOCOL)
        answers.flush()


def _listen(requests: BinaryIO, waiting: "queue.SimpleQueue[Any]") -> None:
    """On its own thread, so that a long fit does not outlive a parent that was killed."""
    try:
        while True:
            waiting.put(pickle.load(requests))
    finally:
        os._exit(0)


def _answer(path: list[str], threads: int, function: str, arguments: tuple[Any, ...]) -> tuple[str, Any]:
    sys.path[:] = path
    try:
        with threadpool_limits(threads):
            return "answer", load(function)(*arguments)
    except ValueError as error:  # how such estimators refuse data or settings
        return "refusal", str(error)
    except MemoryError:
        return "refusal", out_of_memory()
    except SystemExit as end:
        return "fault", tr("it called sys.exit({code!r})", code=end.code)
    except Exception as error:
        traceback.print_exc()
        return "fault", f"{type(error).__name__}: {error}"


if __name__ == "__main__":
    serve()
