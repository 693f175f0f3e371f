"""The command `plugins`."""

import typer

app = typer.Typer(help="List, install, write and check plugins.")
