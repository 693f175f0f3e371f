"""The command `plugins`."""

from typing import Annotated

import typer

from fivetribes.cli import authoring, output
from fivetribes.cli.describing import described
from fivetribes.cli.request import AsJson
from fivetribes.contract.discovery import installed
from fivetribes.contract.home import plugin_folder
from fivetribes.managing import TRUST
from fivetribes.translation import tr
from fivetribes.words import joined

app = typer.Typer(help=tr("List, install, write and check plugins."))
app.command()(authoring.new)
app.command()(authoring.check)

Name = Annotated[str, typer.Argument(help=tr("The plugin's name, or the id of one of its algorithms."))]
_MOST_IDS = 3


@app.callback(invoke_without_command=True)
def show(context: typer.Context, as_json: AsJson = False) -> None:
    if context.invoked_subcommand is not None:
        return
    from fivetribes.managing.overview import overview

    entries = [entry for entry in overview(installed()) if entry.outcome is not None]
    if as_json:
        return output.as_json([entry.as_json() for entry in entries])
    rows = [
        (e.origin.name, e.origin.version, e.source, e.status, e.load_time, _supplied(e.ids)) for e in entries
    ]
    output.columns(
        [(tr("plugin"), tr("version"), tr("source"), tr("status"), tr("load time"), tr("supplies")), *rows]
    )
    for entry in entries:
        for error in entry.errors:
            output.show("", error)
    output.show("", tr("One-file plugins go in {folder}", folder=plugin_folder()), TRUST)


def _supplied(ids: list[str]) -> str:
    some, more = joined(ids[:_MOST_IDS]), len(ids) - _MOST_IDS
    return tr("{some} and {more:,} more", some=some, more=more) if more > 0 else some


@app.command()
@described(tr("Install or upgrade a plugin for this user, with no network. This runs its code."))
def install(
    path: Annotated[str, typer.Argument(help=tr("A wheel, a source folder or a .py file."))],
    details: Annotated[
        bool, typer.Option("--details", help=tr("If it fails, show the whole error."))
    ] = False,
) -> None:
    from fivetribes.managing.installing import installing
    from fivetribes.managing.pip_calls import Refusal

    output.notes([TRUST])
    try:
        output.show(str(output.with_progress(installing(path))))
    except Refusal as refusal:
        if refusal.details:
            output.tell(refusal.details if details else tr("Add --details to see the whole error."))
        raise


@app.command()
@described(tr("Remove a plugin that you installed."))
def remove(name: Name) -> None:
    from fivetribes.managing import choices

    output.show(choices.remove(choices.origin_named(name)))


@app.command()
@described(tr("Switch a plugin on, or give one that crashed another try."))
def enable(name: Name) -> None:
    _switch(name, True)


@app.command()
@described(tr("Switch a plugin off. None of its code runs until it is enabled again."))
def disable(name: Name) -> None:
    _switch(name, False)


def _switch(name: str, on: bool) -> None:
    from fivetribes.managing import choices

    choices.switch(origin := choices.origin_named(name), on)
    output.show(
        tr("“{name}” is switched on.", name=origin.name)
        if on
        else tr("“{name}” is switched off.", name=origin.name)
    )
