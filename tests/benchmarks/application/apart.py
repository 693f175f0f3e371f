"""Launches the real window in a child process, with settings of its own, and plays a scene in it."""

import json
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.harness import THREADS

TESTS = Path(__file__).parents[2]
_PATIENCE = 600  # seconds; an algorithm's first use compiles it

# The real entry point, with the scene in place of the event loop. Nothing of the scene is imported until the
# window has been painted, so that the launch is timed as a user has it.
_CHILD = """
import json, sys, time
from PySide6.QtWidgets import QApplication
from fivetribes.cli import main

def play(application):
    (window,) = (each for each in application.topLevelWidgets() if each.inherits("QMainWindow"))
    while not window.windowHandle().isExposed():
        application.processEvents()
    application.processEvents()
    window.painted_at = time.time()
    scene = getattr(__import__(module, fromlist=[name]), name)
    try:
        with open(answer, "w") as file:
            json.dump(scene(window, *arguments), file)
    finally:
        window.close_unasked()
    return 0

module, name, answer, arguments = json.loads(sys.argv.pop())
QApplication.exec = play
main()
"""


def environment(**more):
    """As an installed copy runs: with its bytecode kept."""
    unset = ("PYTHONDONTWRITEBYTECODE", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")
    return {k: v for k, v in os.environ.items() if k not in unset} | {"FIVETRIBES_THREADS": THREADS} | more


def played(scene, *arguments, patience=_PATIENCE, **variables):
    """What `scene(window, *arguments)` returns there. Both go as JSON."""
    with TemporaryDirectory() as home:
        answer = Path(home, "answer.json")
        order = json.dumps([scene.__module__, scene.__name__, str(answer), arguments])
        own = environment(XDG_CONFIG_HOME=home, XDG_DATA_HOME=home, XDG_STATE_HOME=home, **variables)
        sys.stdout.flush()
        subprocess.run(
            [sys.executable, "-c", _CHILD, order], env=own, cwd=TESTS, check=True, timeout=patience
        )
        return json.loads(answer.read_text())
