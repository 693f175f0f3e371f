"""The command `lab`."""

from pathlib import Path
from typing import Annotated

import typer

from fivetribes.cli import output
from fivetribes.contract.discovery import installed
from fivetribes.labs.targets import TARGETS, python_named, target_named
from fivetribes.words import counted

app = typer.Typer(help="Set up computers that have no network.", no_args_is_help=True)

AllUsers = Annotated[bool, typer.Option("--all-users", help="For everyone. It needs an administrator.")]


@app.command()
def bundle(
    folder: Annotated[Path, typer.Argument(help="A new folder.")],
    platform: Annotated[
        str | None, typer.Option(metavar="|".join(TARGETS), help="The lab's. By default this computer's.")
    ] = None,
    python: Annotated[
        str | None, typer.Option(metavar="VERSION", help="The lab's, such as 3.12. By default this one.")
    ] = None,
    cluster: Annotated[bool, typer.Option("--cluster", help="Add what a Dask cluster needs.")] = False,
    plugin: Annotated[
        list[Path] | None, typer.Option(help="A plugin's wheel or folder. May be given several times.")
    ] = None,
    index_url: Annotated[
        str | None, typer.Option(metavar="URL", help="A package mirror to fetch from.")
    ] = None,
) -> None:
    """Download all that an offline computer needs into one folder. This uses the network."""
    from fivetribes.labs.bundle import Bundle

    plugins = [path.expanduser() for path in plugin or ()]
    Bundle(target_named(platform), python_named(python), cluster, plugins, index_url).make(
        folder, output.tell
    )
    sizes = [wheel.stat().st_size for wheel in folder.expanduser().glob("wheels/*.whl")]
    output.show(
        f"{folder} holds {counted(len(sizes), 'wheel')}, {sum(sizes) / 1e6:,.0f} MB. "
        "Copy it to the lab, and follow its README.txt."
    )


@app.command("compile")
def compile_kernels(
    algorithms: Annotated[list[str] | None, typer.Argument(help="Their ids. By default all.")] = None,
    all_users: AllUsers = False,
) -> None:
    """Compile algorithms now, so that no first run has to wait."""
    from fivetribes.labs.compiling import compile_ahead

    plugins = [installed().find(each) for each in algorithms or installed().plugins]
    output.tell("Compiling. This takes up to ten seconds for each algorithm.")
    for family in compile_ahead(plugins, all_users):
        output.show(f"Ready: {', '.join(plugin.title for plugin in family)}")


@app.command("menu")
def menu_entry(
    all_users: AllUsers = False,
    remove: Annotated[bool, typer.Option("--remove", help="Take the entry away again.")] = False,
) -> None:
    """Add Five Tribes to the desktop's menu."""
    from fivetribes.labs import menu

    if not remove:
        output.show(f"Added {menu.add(all_users)}")
    elif entry := menu.remove(all_users):
        output.show(f"Removed {entry}")
    else:
        output.show(f"There was no entry for {'all users' if all_users else 'this user'}.")
