"""The language changes what people read, and nothing that programs or projects rely on."""

import json
import os
import subprocess
import sys

import pytest
from rich.cells import cell_len

from fivetribes.cli.commands import execute

# All in one process, since starting it takes most of the time.
CHILD = """
import contextlib, io, json, sys
from fivetribes.cli.commands import execute
said = {}
for name, arguments in json.load(sys.stdin).items():
    with contextlib.redirect_stdout(io.StringIO()) as out:
        said[name] = execute(arguments), out.getvalue()
json.dump(said, sys.stdout)
"""
LEARNING = ["run", "cart", "sample:iris", "--cv", "3"]
FOR_PROGRAMS = {
    "run": [*LEARNING, "--json"],
    "inspect": ["inspect", "sample:iris", "--json"],
    "tune": ["tune", "cart", "sample:iris", "--search", "max_depth=1,3", "--cv", "2", "--json"],
    "clusters": ["run", "kmeans", "sample:iris", "--json"],
}


MAY_DIFFER = {"seconds", "notes", "method", "description"}  # the last three are prose


def without_words(value):
    if isinstance(value, dict):
        return {key: without_words(each) for key, each in value.items() if key not in MAY_DIFFER}
    return list(map(without_words, value)) if isinstance(value, list) else value


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("languages")
    assert execute([*LEARNING, "--save", str(folder / "english.tribes")]) == 0
    return folder


@pytest.fixture(scope="module")
def chinese(folder):
    commands = FOR_PROGRAMS | {
        "save": [*LEARNING, "--save", str(folder / "chinese.tribes")],
        "predict": ["predict", str(folder / "english.tribes"), "sample:iris", "--run", "cart"],
        "rerun": ["rerun", str(folder / "english.tribes")],
        "help": ["run", "--help"],
    }
    child = subprocess.run(
        [sys.executable, "-c", CHILD],
        input=json.dumps(commands),
        env=os.environ | {"FIVETRIBES_LANGUAGE": "zh_Hans", "PYTHONIOENCODING": "utf-8"},
        capture_output=True,
        encoding="utf-8",
        check=False,
    )
    assert child.returncode == 0, child.stderr
    said = json.loads(child.stdout)
    assert not any(status for status, _ in said.values()), child.stderr
    return {name: text for name, (_, text) in said.items()}


@pytest.mark.parametrize("name", FOR_PROGRAMS)
def test_json_is_the_same_in_chinese(name, chinese, capsys):
    assert execute(FOR_PROGRAMS[name]) == 0
    assert without_words(json.loads(chinese[name])) == without_words(json.loads(capsys.readouterr().out))


def test_a_project_predicts_and_reruns_in_the_other_language(folder, chinese, capsys):
    assert execute(["predict", str(folder / "chinese.tribes"), "sample:iris", "--run", "cart"]) == 0
    assert capsys.readouterr().out == chinese["predict"]
    assert execute(["rerun", str(folder / "chinese.tribes")]) == 0
    assert "The scores are the same." in capsys.readouterr().out
    assert "得分相同。" in chinese["rerun"]


def test_results_and_help_are_in_chinese_with_their_tables_aligned(chinese):
    assert "在未见过的数据上的准确率为" in chinese["save"]
    assert "从文件中学习并报告结果" in chinese["help"]
    scores = chinese["save"].split("\n\n")[2].splitlines()
    assert scores[0].endswith("基线")
    assert len({cell_len(line.rpartition("  ")[0]) for line in scores}) == 1
