"""The commands that need no screen."""

import io
import json
import sys
from collections.abc import Sequence
from importlib.metadata import version
from typing import Annotated, Any

import typer

from fivetribes.cli import output, resolve
from fivetribes.cli.reading_options import assignments, with_reading_options
from fivetribes.contract.discovery import installed
from fivetribes.data.readers import Ambiguous, ReadOptions
from fivetribes.data.readers import reading as read_in_steps
from fivetribes.data.summary import summary_of
from fivetribes.data.table import Table
from fivetribes.errors import InputError
from fivetribes.evaluation.checking import Check
from fivetribes.running.compiling import ready_mark
from fivetribes.running.fit import Options, algorithm_class, chosen_data, names_columns, plan
from fivetribes.running.tasks import Source
from fivetribes.words import typed_value

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)

AsJson = Annotated[bool, typer.Option("--json", help="Write JSON, for programs.")]
Target = Annotated[
    str | None, typer.Option(metavar="COLUMN", help="The column to predict. Guessed if left out.")
]
Ignore = Annotated[list[str] | None, typer.Option(metavar="COLUMN", help="A column not to learn from.")]
Use = Annotated[
    list[str] | None, typer.Option(metavar="COLUMN", help="A label, such as free text, to learn from.")
]
Where = Annotated[
    list[str] | None, typer.Option(metavar="CONDITION", help='Use only rows such as "age > 30".')
]
_FILE_HELP = "A data file, or a sample such as sample:iris."


def execute(arguments: Sequence[str]) -> int:
    """Run a command and give its exit status: 2 for bad input, 1 for anything else that fails."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8")  # a pipe on Windows would otherwise reject most names
    try:
        app(list(arguments), prog_name="fivetribes")
    except SystemExit as end:
        return int(end.code or 0)
    except Ambiguous as error:
        ways = " or ".join(f"{error.flag} {_as_typed(v)} ({label})" for v, label in error.choices.items())
        if len(error.choices) > 3:
            ways = f"{error.flag} with one of: {', '.join(map(_as_typed, error.choices))}"
        output.tell(f"Error: {error.question} Add {ways}.")
    except InputError as error:
        output.tell(f"Error: {error}")
    return 2


def _as_typed(value: object) -> str:
    """Quoted, where a shell would need it, in the one way that all shells share."""
    text = ",".join(value) if isinstance(value, tuple) else str(value)
    return text if text.isalnum() else json.dumps(text, ensure_ascii=False)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"Five Tribes {version('fivetribes')}")
        raise typer.Exit


@app.callback()
def _about(
    _: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Open a data file, pick an algorithm and watch it learn.

    `fivetribes` or `fivetribes FILE` opens the window. The commands below need no screen.
    """


@app.command("list")
def list_algorithms(
    algorithm: Annotated[str | None, typer.Argument(help="Name one to see its parameters.")] = None,
    as_json: AsJson = False,
) -> None:
    """The installed algorithms."""
    catalogue = installed()
    output.notes(catalogue.problems)
    plugins = [catalogue.find(algorithm)] if algorithm else list(catalogue.plugins.values())
    if as_json:
        output.as_json(
            [{"id": p.id, "title": p.title, "family": p.family, "tasks": p.tasks} for p in plugins]
        )
    elif algorithm:
        output.parameters(plugins[0], algorithm_class(plugins[0]))
    else:
        output.columns([(p.id, p.title, p.family, ", ".join(p.tasks)) for p in plugins])


@app.command()
@with_reading_options
def inspect(
    file: Annotated[str, typer.Argument(help=_FILE_HELP)],
    target: Target = None,
    ignore: Ignore = None,
    use: Use = None,
    where: Where = None,
    explore: Annotated[
        bool, typer.Option("--explore", help="Add the column ranking, correlations and PCA.")
    ] = False,
    as_json: AsJson = False,
    *,
    reading: dict[str, Any],
) -> None:
    """How a file is read."""
    options = Options(target=target, ignore=ignore or (), use=use or (), where=where or ())
    source = chosen_data(_read(file, reading, as_table=explore or names_columns(options)), options)
    explored = {}
    if explore and isinstance(source, Table):
        from fivetribes.data.exploring import overview

        explored = overview(source)
    if as_json:
        output.as_json(summary_of(source) | ({"explore": explored} if explored else {}))
    else:
        output.notes(source.notes)
        output.inspection(source)
        if explored:
            output.exploration(explored)


@app.command()
@with_reading_options
def run(
    algorithm: Annotated[str, typer.Argument(help="An id from `fivetribes list`.")],
    file: Annotated[str | None, typer.Argument(help=_FILE_HELP)] = None,
    target: Target = None,
    ignore: Ignore = None,
    use: Use = None,
    where: Where = None,
    settings: Annotated[
        list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="A parameter, as JSON or text.")
    ] = None,
    prepare: Annotated[
        list[str] | None, typer.Option(metavar="NAME=VALUE", help="A step of preparation, such as select=10.")
    ] = None,
    cv: Annotated[
        int | None, typer.Option(metavar="FOLDS", help="Cross-validate; 0 skips the check.")
    ] = None,
    repeats: Annotated[int, typer.Option(help="Cross-validate this many times.")] = 1,
    test: Annotated[str | None, typer.Option(metavar="FILE", help="Score on this file's rows.")] = None,
    seed: Annotated[int, typer.Option(help="The same seed gives the same result.")] = 0,
    weights: Annotated[str | None, typer.Option(metavar="COLUMN", help="A column of row weights.")] = None,
    task: Annotated[
        str | None, typer.Option(help="classification or regression, if the guess is wrong.")
    ] = None,
    as_json: AsJson = False,
    *,
    reading: dict[str, Any],
) -> None:
    """Learn from a file and report the result."""
    plugin = installed().find(algorithm)
    if file is None:
        raise InputError(f"{plugin.title} needs a data file: fivetribes run {plugin.id} FILE")
    parameters = _values(settings, "--set")
    algorithm_class(plugin).configured(parameters)  # a mistyped setting should not wait for a large file
    options = Options(target=target, ignore=ignore or (), use=use or (), where=where or (), weights=weights)
    source = _read(file, reading, as_table=names_columns(options))
    options |= Options(task=task, prepare=_values(prepare, "--prepare"), cv=cv, repeats=repeats, seed=seed)
    if test is not None:
        options["test"] = _read(test, reading, as_table=True, like=source)
    job = plan(algorithm, source, parameters, **options)
    # People get a score on unseen rows unasked. Programs get what they ask for.
    if not as_json and cv is None and not job.check and test is None and len(job.source) > 1:
        job.check = Check.default_for(len(job.source))
    compiled = (mark := ready_mark(plugin)) is None or mark.parent.exists()
    output.with_progress(job.steps(), "Starting" if compiled else "Compiling this algorithm, once only")
    output.notes(job.notes)
    if as_json:
        output.as_json(job.report())
    else:
        output.result(job)


def _read(file: str, reading: dict[str, Any], as_table: bool, like: Source | None = None) -> Source:
    options = ReadOptions.configured({"layout": "table" if as_table else None, **reading})
    return output.with_progress(read_in_steps(resolve(file), options, like))


def _values(texts: list[str] | None, option: str) -> dict[str, Any]:
    return {name: typed_value(text) for name, text in assignments(texts, option).items()}
