"""The command `lab`."""

from pathlib import Path
from typing import Annotated

import typer

from fivetribes.cli import output
from fivetribes.cli.describing import described
from fivetribes.contract.discovery import installed
from fivetribes.labs.targets import TARGETS, python_named, target_named
from fivetribes.translation import tr
from fivetribes.words import counted, joined

app = typer.Typer(help=tr("Set up computers that have no network."), no_args_is_help=True)

AllUsers = Annotated[bool, typer.Option("--all-users", help=tr("For everyone. It needs an administrator."))]


@app.command()
@described(tr("Download all that an offline computer needs into one folder. This uses the network."))
def bundle(
    folder: Annotated[Path, typer.Argument(help=tr("A new folder."))],
    platform: Annotated[
        str | None, typer.Option(metavar="|".join(TARGETS), help=tr("The lab's. By default this computer's."))
    ] = None,
    python: Annotated[
        str | None, typer.Option(metavar="VERSION", help=tr("The lab's, such as 3.12. By default this one."))
    ] = None,
    cluster: Annotated[bool, typer.Option("--cluster", help=tr("Add what a Dask cluster needs."))] = False,
    plugin: Annotated[
        list[Path] | None, typer.Option(help=tr("A plugin's wheel or folder. May be given several times."))
    ] = None,
    index_url: Annotated[
        str | None, typer.Option(metavar="URL", help=tr("A package mirror to fetch from."))
    ] = None,
) -> None:
    from fivetribes.labs.bundle import Bundle

    plugins = [path.expanduser() for path in plugin or ()]
    Bundle(target_named(platform), python_named(python), cluster, plugins, index_url).make(
        folder, output.tell
    )
    sizes = [wheel.stat().st_size for wheel in folder.expanduser().glob("wheels/*.whl")]
    output.show(
        tr(
            "{folder} holds {wheels}, {size:,.0f} MB. Copy it to the lab, and follow its README.txt.",
            folder=folder,
            wheels=counted(len(sizes), "wheel"),
            size=sum(sizes) / 1e6,
        )
    )


@app.command("compile")
@described(tr("Compile algorithms now, so that no first run has to wait."))
def compile_kernels(
    algorithms: Annotated[list[str] | None, typer.Argument(help=tr("Their ids. By default all."))] = None,
    all_users: AllUsers = False,
) -> None:
    from fivetribes.labs.compiling import compile_ahead

    plugins = [installed().find(each) for each in algorithms or installed().plugins]
    output.tell(tr("Compiling. This takes up to ten seconds for each algorithm."))
    for family in compile_ahead(plugins, all_users):
        output.show(tr("Ready: {algorithms}", algorithms=joined(plugin.title for plugin in family)))


@app.command("menu")
@described(tr("Add Five Tribes to the desktop's menu."))
def menu_entry(
    all_users: AllUsers = False,
    remove: Annotated[bool, typer.Option("--remove", help=tr("Take the entry away again."))] = False,
) -> None:
    from fivetribes.labs import menu

    if not remove:
        output.show(tr("Added {entry}", entry=menu.add(all_users)))
    elif entry := menu.remove(all_users):
        output.show(tr("Removed {entry}", entry=entry))
    else:
        output.show(
            tr("There was no entry for all users.") if all_users else tr("There was no entry for this user.")
        )
