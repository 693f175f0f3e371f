import json

import pytest

from fivetribes.cli.commands import execute


@pytest.fixture
def command(capsys):
    """Runs a command in this process, and gives its output (parsed, with --json) and its notes."""

    def run(*arguments, status=0):
        assert execute([str(argument) for argument in arguments]) == status, capsys.readouterr().err
        out, err = capsys.readouterr()
        return (json.loads(out) if "--json" in arguments and status != 2 else out), err

    return run
