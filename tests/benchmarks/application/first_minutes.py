"""Launching, the first tree on a computer that has compiled nothing, and a small run as a command."""

import subprocess
import sys
import time
from statistics import median

from benchmarks.application.apart import environment, played
from benchmarks.application.finding import Finding
from benchmarks.application.watch import Watch
from benchmarks.harness import peak_megabytes

_REPEATS = 3


def _seconds_for(*arguments):
    started = time.perf_counter()
    subprocess.run([sys.executable, *arguments], env=environment(), check=True, capture_output=True)
    return time.perf_counter() - started


def idling(window):
    Watch().until(lambda: window.workspace is not None)  # the last of what it prepares unasked
    Watch().rest(0.5)
    return window.painted_at, peak_megabytes()


def launch(folder):
    bare, seconds, megabytes = [], [], []
    for _ in range(1 + _REPEATS):
        bare.append(_seconds_for("-c", "import PySide6.QtWidgets"))
        started = time.time()
        painted, held = played(idling)
        seconds.append(painted - started)
        megabytes.append(held)
    bare, seconds = median(bare[1:]), median(seconds[1:])
    print(f"Launch to first paint {seconds:.2f} s; a bare Qt import {bare:.2f} s")
    return [
        Finding.at_most("Launch, against a bare Qt import", seconds / bare, 8, "{:.1f}x"),
        Finding.at_most("Memory on the first screen", median(megabytes), 175, "{:.0f} MB"),
    ]


def clicking_at_once(window, sample):
    """When each thing was first seen, and the longest stall. The algorithm and the pace are the defaults."""
    watch, seen = Watch(), {"window": window.painted_at}

    def wait_for(name, done, begin=lambda: None):
        watch(begin, done)
        seen[name] = time.time()

    def drawn():
        board = page.results.board
        return board is not None and board.up_to_date and not board.cards["main"].views[0].message

    wait_for("rows", lambda: not window.opener.busy, window.desk.welcome.tiles[sample].click)
    page = window.model_page
    wait_for("run", lambda: page.runs.selected, page.settings.buttons["run"].click)
    worker = page.runs.selected
    wait_for("first step", lambda: worker.frame().model is not None and drawn())
    wait_for("finished tree", lambda: not worker.frame().learning and drawn())
    wait_for("score", lambda: page.idle)
    assert worker.outcome == "finished" and worker.job.plugin.views[0].title == "Tree", worker.problem
    return seen, watch.stall()


def first_tree(folder):
    started = time.time()
    # The second changes no code, but renames the kernels' folders, so that no shared one is found either.
    empty = {"FIVETRIBES_CACHE": str(folder / "empty-cache"), "NUMBA_ENABLE_AVX": "1"}
    seen, stall = played(clicking_at_once, "Iris flowers", **empty)
    print("With nothing compiled:", ", ".join(f"{name} {at - started:.2f} s" for name, at in seen.items()))
    return [
        Finding.at_most(
            "Launch to a tree, with nothing compiled", seen["finished tree"] - started, 5, "{:.1f} s"
        ),
        Finding.at_most("Longest stall on the way there", stall, 100, "{:.0f} ms"),
    ]


def command(folder):
    from fivetribes_resources.samples import resolve

    times = [_seconds_for("-m", "fivetribes", "run", "c45", resolve("sample:iris")) for _ in range(6)]
    return [
        Finding.at_most("A warm `fivetribes run` on a small CSV file", median(times[1:]), 1.3, "{:.2f} s")
    ]
