"""Runs Python in a child process, a moment at a time."""

import os
import signal
import subprocess
import sys
from collections.abc import Generator, Mapping, Sequence
from contextlib import suppress
from tempfile import TemporaryFile
from typing import Any

from fivetribes.translation import tr

_POLL_SECONDS = 0.03
_BYTES_KEPT = 20_000


def start_python(arguments: Sequence[str], **options: Any) -> "subprocess.Popen[bytes]":
    """With no console window on Windows, and without the working folder on its import path."""
    hidden = getattr(subprocess, "CREATE_NO_WINDOW", 0)
    return subprocess.Popen([sys.executable, "-P", *arguments], creationflags=hidden, **options)


def running(
    arguments: Sequence[str], environment: Mapping[str, str]
) -> Generator[None, None, tuple[int, str]]:
    """Gives the exit status and the end of the output. Closing the generator kills the child."""
    with TemporaryFile() as output:
        child = start_python(
            arguments,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            env={**environment, "PYTHONIOENCODING": "utf-8"},
            start_new_session=True,
        )
        try:
            while child.returncode is None:
                yield
                with suppress(subprocess.TimeoutExpired):
                    child.wait(_POLL_SECONDS)
        finally:
            if sys.platform != "win32" and child.returncode is None:
                with suppress(OSError):
                    os.killpg(child.pid, signal.SIGKILL)  # with its own children, such as a build backend
            child.kill()
            child.wait()
        output.seek(max(0, output.seek(0, os.SEEK_END) - _BYTES_KEPT))
        return child.wait(), output.read().decode("utf-8", "replace").strip()


def how_it_ended(status: int) -> str:
    if status < 0:
        return tr("its process crashed: {strsignal}", strsignal=signal.strsignal(-status) or status)
    return tr("its process ended early, with exit status {status}", status=status)
