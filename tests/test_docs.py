"""The guide to writing plugins works as printed."""

import os
import re
import shlex
import sys
from pathlib import Path

from support.commands import PROGRAM
from support.environments import call

GUIDE = (Path(__file__).parents[1] / "docs" / "writing-plugins.md").read_text("utf-8")
BLOCKS = re.findall(r"^```(\w*)\n(.*?)^```", GUIDE, re.DOTALL | re.MULTILINE)
PROGRAMS = {"fivetribes": [PROGRAM], "pytest": [sys.executable, "-m", "pytest"]}


def test_every_block_of_the_guide_works_in_turn(tmp_path):
    variables = os.environ | {"FIVETRIBES_HOME": str(tmp_path / "home"), "FIVETRIBES_CACHE": str(tmp_path)}
    said = {}
    for language, block in BLOCKS:
        if language == "python":
            heading, code = block.split("\n", 1)
            path = tmp_path / heading.removeprefix("# ")
            if path.name == "algorithm.py":  # shown as what `plugins new` wrote
                assert path.read_text("utf-8") == code
            path.write_text(code, "utf-8")
            continue
        assert language == "sh"
        for line in block.splitlines():
            program, *arguments = shlex.split(line)
            said[line] = call(*PROGRAMS[program], *arguments, cwd=tmp_path, env=variables).stdout

    def output_of(words):
        return next(text for line, text in said.items() if words in line)

    assert "passed 8 of 8" in output_of("check my-line")
    for run in "run my-line", "run my-ridge", "run my-twice":
        assert re.search(r"Typical error ±5\d\.\d on unseen rows", output_of(run))
    assert re.search(r"Right on 8\d% of unseen rows", output_of("tune my-centres"))
    assert re.search(r"Foresaw 5\d% of the symbols", output_of("run my-again"))
    assert "for repeating the last value" in output_of("run my-drift")
    assert "Typical error" in output_of("run my-median")
    assert "Suggested: Clusters" in output_of("sweep my-slices")
    assert "Rebuilds unseen rows" in output_of("run my-axes")
    assert "1 passed" in output_of("pytest")
