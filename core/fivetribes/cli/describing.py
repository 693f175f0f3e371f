"""A command's help. Typer takes it from the docstring, which cannot be translated where it is written."""

from collections.abc import Callable
from typing import TypeVar

Command = TypeVar("Command", bound=Callable[..., None])


def described(help: str) -> Callable[[Command], Command]:
    def describe(command: Command) -> Command:
        command.__doc__ = help
        return command

    return describe
