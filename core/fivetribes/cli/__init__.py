"""The `fivetribes` command."""

import atexit
import gc
import os
import sys
from importlib.metadata import entry_points
from pathlib import Path

from fivetribes.contract.home import INHERITED, SAFE_MODE
from fivetribes_resources.samples import resolve

_COMMANDS = (
    "list",
    "inspect",
    "run",
    "compare",
    "tune",
    "curve",
    "sweep",
    "predict",
    "explain",
    "export",
    "rerun",
    "report",
    "lessons",
    "plugins",
    "lab",
)


def main() -> None:
    _ensure_home()
    os.environ.pop(INHERITED, None)  # a command is nobody's helper, whoever started it
    arguments = [argument for argument in sys.argv[1:] if argument != "--safe-mode"]
    if "--safe-mode" in sys.argv[1:]:
        os.environ[SAFE_MODE] = "1"
    if not arguments or (len(arguments) == 1 and _is_file(arguments[0])):
        # Before Typer is imported, so that the window opens sooner.
        (window,) = entry_points(group="fivetribes.window")
        sys.exit(window.load()(*map(resolve, arguments)))

    # Searching the modules for garbage, on loading and on leaving, is a quarter of a short command.
    gc.disable()
    from fivetribes.cli.commands import execute

    gc.freeze()
    gc.enable()
    atexit.register(gc.freeze)
    sys.exit(execute(arguments))


def _ensure_home() -> None:
    """A user in a container may have neither HOME nor an account."""
    try:
        Path.home()
    except RuntimeError:
        from fivetribes.contract.folders import refuge

        os.environ["HOME"] = os.environ["USERPROFILE"] = str(refuge())


def _is_file(argument: str) -> bool:
    """A bare word that names no file is more likely a mistyped command."""
    if argument in _COMMANDS or argument.startswith("-"):
        return False
    return not argument.isalpha() or Path(argument).exists()
