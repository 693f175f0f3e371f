import re
from dataclasses import replace

import pytest

from fivetribes.cli.help import show_help
from fivetribes.contract.discovery import installed
from fivetribes.contract.help import page_of

SECTIONS = ["The idea", "The formula", "When it does well", "When it does badly", "Source"]
BUILT_IN = [
    id for id, plugin in installed().plugins.items() if str(plugin.algorithm).startswith("fivetribes.")
]


@pytest.mark.parametrize("algorithm", BUILT_IN)
def test_every_built_in_has_a_page_with_the_five_sections(algorithm, command):
    page = page_of(installed().find(algorithm))
    before, *parts = re.split(r"^#+ (.*)$", page, flags=re.MULTILINE)
    assert not before and parts[::2] == SECTIONS and all(text.strip() for text in parts[1::2])
    assert page.strip() in command("list", algorithm)[0]


def test_a_missing_page_costs_only_itself(capsys):
    show_help(replace(installed().find("c45"), help="no_such_package:page.md"))
    out, err = capsys.readouterr()
    assert "pruning=" in out and "“no_such_package:page.md” is missing" in err
