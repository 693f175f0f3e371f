"""The commands that need no screen."""

import io
import json
import sys
from collections.abc import Callable, Sequence
from importlib.metadata import version
from typing import Annotated

import typer

from fivetribes.cli import (
    comparing,
    exporting,
    labs,
    learning,
    looking,
    output,
    plugins,
    predicting,
    reporting,
    rerunning,
    sweeping,
    teaching,
)
from fivetribes.cli.describing import described
from fivetribes.contract.memory import out_of_memory
from fivetribes.data.readers import Ambiguous
from fivetribes.errors import InputError, PluginFault
from fivetribes.language import ENGLISH, current
from fivetribes.storage.scripts_quoting import unescaped
from fivetribes.translation import tr

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
if current() != ENGLISH:
    app.rich_markup_mode = None  # its panels break lines only at spaces, and cut Chinese short

_COMMANDS: dict[str, Callable[..., None]] = {
    "list": looking.list_algorithms,
    "inspect": looking.inspect,
    "run": learning.run,
    "compare": comparing.compare,
    "tune": learning.tune,
    "curve": learning.curve,
    "sweep": sweeping.sweep,
    "predict": predicting.predict,
    "explain": predicting.explain,
    "export": exporting.export,
    "rerun": rerunning.rerun,
    "report": reporting.report,
    "lessons": teaching.lessons,
}
for name, command in _COMMANDS.items():
    app.command(name)(command)
app.add_typer(plugins.app, name="plugins")
app.add_typer(labs.app, name="lab")


def execute(arguments: Sequence[str]) -> int:
    """Run a command and give its exit status: 2 for bad input, 1 for anything else that fails."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A pipe on Windows would otherwise reject most names, and change the line breaks in cells.
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    try:
        app(unescaped(arguments), prog_name="fivetribes")
    except SystemExit as end:
        return int(end.code or 0)
    except Ambiguous as error:
        ways = tr(" or ").join(
            tr("{flag} {value} ({label})", flag=error.flag, value=_as_typed(v), label=label)
            for v, label in error.choices.items()
        )
        if len(error.choices) > 3:
            ways = tr(
                "{flag} with one of: {choices}",
                flag=error.flag,
                choices=", ".join(map(_as_typed, error.choices)),
            )
        output.tell(tr("Error: {question} Add {ways}.", question=error.question, ways=ways))
    except InputError as error:
        output.tell(tr("Error: {error}", error=error))
    except MemoryError:
        output.tell(tr("Error: {error}", error=out_of_memory()))
    except PluginFault as error:
        output.tell(tr("The plugin failed: {error}.", error=str(error).rstrip(".")))
        return 1
    return 2


def _as_typed(value: object) -> str:
    """Quoted, where a shell would need it, in the one way that all shells share."""
    text = ",".join(value) if isinstance(value, tuple) else str(value)
    return text if text.isalnum() else json.dumps(text, ensure_ascii=False)


def _flush(*_: object, **__: object) -> None:
    """While Typer is still there to take a closed pipe quietly."""
    sys.stdout.flush()


def _show_version(asked: bool) -> None:
    if asked:
        print(f"Five Tribes {version('fivetribes')}")
        raise typer.Exit


@app.callback(result_callback=_flush)
@described(
    tr(
        "Open a data file, pick an algorithm and watch it learn.\n\n`fivetribes` or `fivetribes FILE` opens "
        "the window. The commands below need no screen.\nAdd --safe-mode to any of these to leave out "
        "third-party plugins."
    )
)
def _about(
    _: Annotated[
        bool, typer.Option("--version", callback=_show_version, help=tr("Show the version."))
    ] = False,
) -> None:
    pass
