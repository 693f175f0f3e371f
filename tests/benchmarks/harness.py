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
    contenders: dict[str, Callable[[], tuple[Callable, Callable]]]  # OURS, then the peers
    floors: dict[str, float] = field(default_factory=dict)  # peer: how many times faster we must be
    extra: bool = False  # run only with --all or by name


def measure(contender):
    """In the contender's own process: the median of at least three runs, after one to warm up."""
    try:
        work, quality = contender()
    except ImportError as error:
        return {"skipped": f"{error.name} is not installed"}
    result = work()
    said, times = quality(result), []
    while len(times) < 3 or (sum(times) < 1.5 and len(times) < 25):
        del result
        started = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - started)
    return {"seconds": statistics.median(times), "quality": said, "megabytes": peak_megabytes()}


def peak_megabytes():
    if sys.platform == "win32":
        return float("nan")
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def measure_apart(job, contender):
    environment = {k: v for k, v in os.environ.items() if k not in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")}
    environment |= dict.fromkeys(_THREAD_VARIABLES, THREADS)
    command = [sys.executable, "-m", "benchmarks", "--measure", job.name, contender]
    child = subprocess.run(
        command, env=environment, cwd=Path(__file__).parents[1], capture_output=True, text=True
    )
    if child.returncode:
        return {"skipped": "failed: " + (child.stderr.strip().splitlines() or [str(child.returncode)])[-1]}
    return json.loads(child.stdout.splitlines()[-1])


def compare(job):
    """Print one job's table, and say whether its floors were all met."""
    print(f"\n{job.name}")
    met, ours = True, None
    for contender in job.contenders:
        found, floor = measure_apart(job, contender), job.floors.get(contender)
        if "skipped" in found:
            print(f"  {contender:<24}{found['skipped']}")
            met = met and contender != OURS and floor is None
            continue
        ours = found["seconds"] if contender == OURS else ours
        ratio = f"{found['seconds'] / ours:.1f}x" if ours and contender != OURS else ""
        if floor and ours:
            reached = found["seconds"] / ours >= floor
            ratio += f", floor {floor:g}x {'met' if reached else 'MISSED'}"
            met = met and reached
        figures = f"{found['seconds']:>9.4f} s {found['megabytes']:>6.0f} MB"
        print(f"  {contender:<24}{figures}  {ratio:<26}{found['quality']}", flush=True)
    return met
