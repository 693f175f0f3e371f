"""Calls made in child processes, so that Stop can kill them and a crash costs only the call.

Pickles pass only through the pipes between this process and its own children.
"""

import atexit
import pickle
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import nullcontext, suppress
from typing import Any

from fivetribes.contract.algorithm import Progress, Steps
from fivetribes.contract.clock import work_clock
from fivetribes.contract.discovery import child_environment
from fivetribes.contract.programs import how_it_ended, start_python
from fivetribes.contract.threads import thread_count
from fivetribes.errors import InputError, PluginFault

_POLL_SECONDS = 0.04
_IDLE_SECONDS = 60  # starting one takes about a second, and keeping one about 100 MB

_lock = threading.Lock()
_idle: dict["Child", threading.Timer] = {}


class Child:
    def __init__(self) -> None:
        self.process = start_python(
            ["-m", f"{__package__}.child"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL if sys.stderr is None else None,  # a window may have none
            env=child_environment(),
            start_new_session=True,  # Ctrl+C is the parent's to handle
        )
        self.known: set[str] = set()  # the references that it has imported

    def exchange(self, request: Any) -> Any:
        """None if it died."""
        assert self.process.stdin is not None and self.process.stdout is not None
        with suppress(OSError, EOFError, pickle.UnpicklingError):
            pickle.dump(request, self.process.stdin, pickle.HIGHEST_PROTOCOL)
            self.process.stdin.flush()
            return pickle.load(self.process.stdout)

    def asking(self, function: str, *arguments: Any, timed: bool = True) -> Steps[Any]:
        with ThreadPoolExecutor(1, "fivetribes-pipe") as pipe:
            answer = pipe.submit(self.exchange, (sys.path, thread_count(), function, arguments))
            try:
                while True:
                    with nullcontext() if timed else work_clock.held():
                        if wait([answer], _POLL_SECONDS).done:
                            break
                    yield Progress()
            finally:
                if not answer.done():
                    self.process.kill()
        if answer.result() is None:
            self.process.kill()
            raise PluginFault(how_it_ended(self.process.wait()))
        kind, value = answer.result()
        if kind == "answer":
            return value
        raise InputError(value) if kind == "refusal" else PluginFault(value)

    def end(self) -> None:
        self.process.kill()
        with suppress(OSError), self.process:  # closes the pipes and reaps it
            pass


def calling(function: str, *arguments: Any, needs: str) -> Steps[Any]:
    """Call `"module:function"` in a child that has imported `needs`. Closing the generator kills it."""
    child, sound = _borrowed(), False
    try:
        if needs not in child.known:
            yield from child.asking(f"{__package__}.estimators:prepare", needs, timed=False)
            child.known.add(needs)
        answer = yield from child.asking(function, *arguments)
        sound = True
        return answer
    except InputError:
        sound = True
        raise
    finally:
        (_give_back if sound else Child.end)(child)


def _borrowed() -> Child:
    with _lock:
        while _idle:
            child, timer = _idle.popitem()
            timer.cancel()
            if child.process.poll() is None:
                return child
            child.end()
    return Child()


def _give_back(child: Child) -> None:
    timer = threading.Timer(_IDLE_SECONDS, _retire, [child])
    timer.daemon = True
    with _lock:
        _idle[child] = timer
        timer.start()


def _retire(child: Child) -> None:
    with _lock:
        if _idle.pop(child, None) is not None:
            child.end()


@atexit.register
def _retire_all() -> None:
    for child in list(_idle):
        _retire(child)
