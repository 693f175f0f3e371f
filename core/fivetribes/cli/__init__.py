"""The `fivetribes` command."""

import sys
from importlib.metadata import entry_points
from pathlib import Path

from fivetribes_resources.samples import resolve

_COMMANDS = (
    "list",
    "inspect",
    "run",
    "compare",
    "tune",
    "curve",
    "predict",
    "explain",
    "rerun",
    "report",
    "plugins",
)


def main() -> None:
    arguments = sys.argv[1:]
    if not arguments or (len(arguments) == 1 and _is_file(arguments[0])):
        # Before Typer is imported, so that the window opens sooner.
        (window,) = entry_points(group="fivetribes.window")
        sys.exit(window.load()(*map(resolve, arguments)))

    from fivetribes.cli.commands import execute

    sys.exit(execute(arguments))


def _is_file(argument: str) -> bool:
    """A bare word that names no file is more likely a mistyped command."""
    if argument in _COMMANDS or argument.startswith("-"):
        return False
    return not argument.isalpha() or Path(argument).exists()
