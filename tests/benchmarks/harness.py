"""Times each contender in a process of its own, with two threads, warm."""

import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

OURS = "fivetribes"
THREADS = "2"
_THREAD_VARIABLES = ("FIVETRIBES_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS")


@dataclass(frozen=True)
class Job:
    """A module of this package lists these as `JOBS`.

    A contender is called once, untimed, to make its input. It returns `work`, which is timed, and
    `quality`, which puts work's result into a few words. One that raises ImportError is left out.
    """

    name: str
    contenders: dict[str, Callable[[], tuple[Callable, Callable]]]  # OURS, the peers, and any "our ..."
    floors: dict[str, float] = field(default_factory=dict)  # peer: how many times faster we must be


@dataclass(frozen=True)
class Timing:
    seconds: float
    quality: str
    megabytes: float


@dataclass(frozen=True)
class Absence:
    reason: str
    failed: bool = False  # rather than not being installed


def measure(contender, hurried=False):
    """In the contender's own process: the median of at least three runs, after one to warm up.

    In a hurry one run is enough, and a first run of several seconds counts, since warming up is lost in it.
    """
    try:
        work, quality = contender()
    except ImportError as error:
        return Absence(f"{error.name} is not installed")
    fewest, patience = (1, 0.3) if hurried else (3, 1.5)
    first, result = timed(work)
    said, times = quality(result), [first] if hurried and first > 3 else []
    while len(times) < fewest or (sum(times) < patience and len(times) < 25):
        del result
        seconds, result = timed(work)
        times.append(seconds)
    return Timing(statistics.median(times), said, peak_megabytes())


def timed(work):
    started = time.perf_counter()
    result = work()
    return time.perf_counter() - started, result


def peak_megabytes():
    if sys.platform == "win32":
        import psutil

        return psutil.Process().memory_info().peak_wset / 2**20
    if sys.platform == "linux":  # where `getrusage` would start from the parent's peak
        return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) / 2**10
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20


def measure_apart(job, contender, hurried=False):
    environment = {k: v for k, v in os.environ.items() if k not in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")}
    environment |= dict.fromkeys(_THREAD_VARIABLES, THREADS)
    command = [sys.executable, "-m", "benchmarks", "--measure", job.name, contender, *["--hurried"] * hurried]
    child = subprocess.run(
        command, env=environment, cwd=Path(__file__).parents[1], capture_output=True, text=True
    )
    if child.returncode:
        return Absence("failed: " + (child.stderr.strip().splitlines() or [str(child.returncode)])[-1], True)
    found = json.loads(child.stdout.splitlines()[-1])
    return Timing(**found) if "seconds" in found else Absence(**found)
