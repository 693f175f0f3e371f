"""Jobs for an executor, importable by a cluster's workers."""

import os
import time
from pathlib import Path

from fivetribes import Progress


def process_id(_):
    time.sleep(0.05)
    yield Progress()
    return os.getpid()


def endless(folder):
    Path(folder, "began").touch()
    try:
        while True:
            time.sleep(0.01)
            yield Progress()
    finally:
        Path(folder, "ended").touch()


def dividing(number):
    yield Progress()
    return 1 / number
