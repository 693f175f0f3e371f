"""A run's script and its command, carried out, give the run's own results."""

import csv
import json
import os
import re
import shutil
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic_core import to_json

import fivetribes
from fivetribes import InputError, fit, read, tune
from fivetribes.cli.commands import execute
from fivetribes.cli.output import plain
from fivetribes.contract.discovery import installed
from fivetribes.data.filtering import Picked, filtered
from fivetribes.data.readers import Pasted
from fivetribes.running.tasks import TASKS
from fivetribes.storage.scripts_quoting import command_line, literal, unescaped
from support.commands import INPUTS, PROGRAM
from support.quick import quick
from support.samples import SAMPLE, SAMPLE_FOR, sample_for, source_of

HOSTILE = [
    'it\'s "so"',
    "$(echo a)",
    "`echo b`",
    "%PATH%",
    "--json",
    "-",
    "剂量 & 体重",
    "a\\u0041\\",
    "a=b, c",
    "!x",
]
DATA_FOR = SAMPLE_FOR | {"classification": "weather"}
WITH_PROGRAM = os.environ | {"PATH": f"{PROGRAM.parent}{os.pathsep}{os.environ['PATH']}"}

needs_sh = pytest.mark.skipif(sys.platform == "win32", reason="it needs a POSIX shell")


def results(report):
    report = json.loads(json.dumps(plain(report)))
    return {key: report[key] for key in ("algorithm", "parameters", "preparation", "seed", "scores", "model")}


def through_the_shell(line):
    """The arguments that the platform's own shell makes of a command."""
    echo = f'"{sys.executable}" -S -c "import sys, json; print(json.dumps(sys.argv[1:]))"'
    return json.loads(subprocess.check_output(echo + line.removeprefix("fivetribes"), shell=True))


@pytest.fixture
def repeats(capsys):
    def check(run, project=None):
        made = {}
        exec(run.as_python(project), made)
        assert results(made["run"].report()) == results(run.report())
        assert (to_json(made["run"].search), made["run"].task) == (to_json(run.search), run.task)
        capsys.readouterr()
        arguments = through_the_shell(run.as_command(project))
        assert execute([*arguments, "--json"]) == 0, capsys.readouterr().err
        said = json.loads(capsys.readouterr().out)
        assert results(said["results"][0] if "rerun" in arguments else said) == results(run.report())

    return check


@pytest.fixture(scope="module")
def one_of_each():
    plugins = installed().plugins.values()
    tasks = {plugin.id: [task for task in plugin.tasks if task in DATA_FOR][-1] for plugin in plugins}
    checks = {name: {"cv": 2} if TASKS[task].takes_folds else {} for name, task in tasks.items()}
    checks["auto"] = {}  # its own hold-out, since a script repeats no search in folds
    return [
        fit(name, source_of(sample_for(name, DATA_FOR[task])), seed=3, **checks[name], **quick(name))
        for name, task in tasks.items()
    ]


def test_every_algorithms_script_prints_the_same_in_a_fresh_process(one_of_each, tmp_path):
    (tmp_path / "all.py").write_text("".join(run.as_python() for run in one_of_each), "utf-8")
    said = subprocess.check_output([sys.executable, "all.py"], cwd=tmp_path, encoding="utf-8")
    assert said.splitlines() == [
        str(run.scores if run.task.takes_test else run.summary) for run in one_of_each
    ]


def test_every_algorithms_command_gives_the_same(one_of_each, capsys):
    for run in one_of_each:
        assert execute([*through_the_shell(run.as_command()), "--json"]) == 0
        assert results(json.loads(capsys.readouterr().out)) == results(run.report())


def test_a_command_gives_the_same_in_a_fresh_process(one_of_each, tmp_path):
    for run in (each for each in one_of_each if each.plugin.id in ("auto", "fp-growth")):
        said = subprocess.check_output(
            run.as_command() + " --json", shell=True, cwd=tmp_path, env=WITH_PROGRAM
        )
        assert results(json.loads(said)) == results(run.report())


def test_only_what_differs_from_the_defaults_is_written():
    run = fit("c45", SAMPLE["iris"], pruning="none", seed=0)
    assert run.as_python() == (
        'import fivetribes\n\nrun = fivetribes.fit("c45", "sample:iris", target="species", pruning="none")\n'
        "print(run.scores)\n"
    )
    assert run.as_command() == "fivetribes run c45 sample:iris --target species --set pruning=none --cv 0"
    assert fit("apriori", "sample:shopping").as_command() == "fivetribes run apriori sample:shopping"
    assert (
        tune("c45", "sample:weather").as_command()
        == "fivetribes tune c45 sample:weather --target play --cv 5"
    )


@pytest.mark.parametrize(
    ("algorithm", "file", "reading", "options"),
    [
        ("c45", "markup.csv", {}, {"ignore": "a<b", "where": "R&D != =1+1", "cv": "loo"}),
        ("cart", "markup.csv", {}, {"target": "<b>weight</b>", "where": ["income = <=50K"], "holdout": 0.4}),
        ("cart", "codes.csv", {}, {"use": "case", "ignore": "dose", "group": "postcode", "cv": 3}),
        ("cart", "codes.csv", {"kinds": {"postcode": "number"}}, {"weights": "weight", "label": "site"}),
        ("cart", "codes.csv", {}, {"target": "weight", "task": "classification", "time": "#", "cv": 2}),
        ("c45", "gbk.csv", {"encoding": "gb18030", "missing": ["0.5", "-9"]}, {"cv": 2, "repeats": 2}),
        ("c45", "title.xlsx", {"sheet": 1}, {"prepare": {"discretise": "width", "bins": 3}, "seed": 9}),
        ("c45", "excel-unicode.txt", {"separator": "\t", "header_row": 1, "missing": []}, {}),
        ("c45", "no-header.data", {"header_row": 0}, {"target": "column 3"}),
        (
            "mlp",
            "clean.csv",
            {},
            {"hidden_layer_sizes": [3, 2], "alpha": 1e-7, "test": INPUTS / "title.xlsx"},
        ),
        ("apriori", "baskets-ragged.csv", {}, {"min_support": 0.28, "min_confidence": None}),
        ("fp-growth", "baskets-01.csv", {"layout": "indicators"}, {"kind": "closed"}),
        ("fp-growth", "baskets-long.csv", {}, {"min_count": 7}),
        ("apriori", "clean.csv", {}, {"ignore": "outcome", "where": "dose > 0.1"}),
    ],
)
def test_awkward_files_and_every_option(repeats, algorithm, file, reading, options):
    repeats(fit(algorithm, read(INPUTS / file, **reading), **options))


@pytest.mark.parametrize(
    ("search", "settings"),
    [
        (None, {"trials": 2, "cautious": False}),
        ({"min_samples_split": "2..40", "max_depth": [None, 1]}, {"trials": 3, "metric": "f1", "seed": 5}),
        ({"max_depth": [1, 2], "prepare.select": [1, 2]}, {"method": "halving", "inner_folds": 2}),
        ({"max_depth": [1, 2]}, {"method": "grid", "trials": 7, "cautious": True, "pruning": "none"}),
    ],
)
def test_a_search(repeats, search, settings):
    repeats(tune("cart", "sample:iris", search, cv=2, **settings))


def test_a_run_from_a_project_goes_back_to_its_file(repeats, tmp_path):
    run = tune("mlp", "sample:xor", {"hidden_layer_sizes": [[2], [2, 2]]}, cv=2, inner_folds=2, epochs=2)
    fivetribes.save(tmp_path / "p.tribes", run)
    loaded = fivetribes.load(tmp_path / "p.tribes").run()
    assert (loaded.as_python(), loaded.as_command()) == (run.as_python(), run.as_command())
    repeats(loaded)


def test_hostile_names_stay_text(repeats, tmp_path):
    path = tmp_path / ("-it's $(echo a) `b` %PATH% 数据" + '"\n\\' * (sys.platform != "win32") + ".csv")
    rng = np.random.default_rng(0)
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([HOSTILE, *rng.choice(HOSTILE[:4], (40, len(HOSTILE)))])
    table = read(path, kinds={"a=b, c": "category"}, header_row=1)
    assert [column.name for column in table.columns] == HOSTILE
    where = [f"{HOSTILE[0]} != {HOSTILE[1]}"]
    run = fit("c45", table, target="--json", ignore=HOSTILE[:4] + HOSTILE[6:8], group="-", where=where, cv=2)
    assert "\n" not in run.as_command()
    repeats(run)


@given(st.text(st.characters(), max_size=12))
def test_any_text_is_a_python_literal(text):
    assert eval(literal({text: [text]})) == {text: [text]}


@needs_sh
def test_any_text_passes_through_a_posix_shell():
    texts = [*HOSTILE, "", "~", "*", "a\nb", "\x1b[201~", "\udcff", "#"]
    for some in (texts, texts[:-4]):
        assert unescaped(through_the_shell(command_line(some, windows=False))) == some


@given(st.lists(st.text("a \"'%$`!^&|<>\\u0041\n“,;@剂", min_size=1), min_size=1, max_size=3))
def test_on_windows_nothing_is_left_that_either_shell_would_expand(texts):
    line = command_line(texts, windows=True)
    words = re.findall(r'"([^"]*)"|(\S+)', line)[1:]
    assert all(re.fullmatch(r"[\w-]*", bare) and not re.search(r"[%$`!\n“]|\\$", q) for q, bare in words)
    assert unescaped([quoted or bare for quoted, bare in words]) == texts


def test_a_test_file_is_read_with_its_own_options(repeats, tmp_path):
    file = INPUTS / "semicolon-decimal-comma.csv"
    table = read(file, decimal=",")
    repeats(fit("cart", table, test=read(file, like=table, decimal=",")))
    run = fit("cart", table, test=INPUTS / "clean.csv")
    assert "clean.csv" in run.as_python()
    with pytest.raises(InputError, match="different options"):
        run.as_command()
    repeats(run, fivetribes.save(tmp_path / "p.tribes", run).path)


def test_a_parameter_may_share_its_name_with_an_option():
    class Neighbours(type(fit("baseline", "sample:iris").algorithm)):
        weights: str = "uniform"

    run = replace(fit("baseline", "sample:iris"), algorithm=Neighbours(weights="distance"))
    assert 'parameters={"weights": "distance"}' in run.as_python()
    assert fit("cart", "sample:iris", parameters={"max_depth": 1}).summary["leaves"] == 2


def picked(path):
    return filtered(read(path), [Picked(np.arange(10) > 1, "without 2 selected rows")])


def changed(path):
    table = read(path)
    path.write_text("a,b\n1,2\n")
    return table


def missing(path):
    table = read(path)
    path.unlink()
    return table


@pytest.mark.parametrize(
    "data",
    [
        picked,
        changed,
        missing,
        pd.read_csv,
        lambda path: Pasted(path.read_text()),
        lambda path: read(path).with_weights(np.arange(10)),
        lambda path: filtered(read(path), "dose > 0.1").with_weights("weight"),
    ],
)
def test_data_that_cannot_be_read_again_comes_from_the_project(repeats, tmp_path, data):
    path = shutil.copyfile(INPUTS / "clean.csv", tmp_path / "clean.csv")
    run = fit("cart", data(path), cv=2, seed=1, test=INPUTS / "title.xlsx")
    for script in (run.as_python, run.as_command):
        with pytest.raises(InputError, match="Save the project first"):
            script()
    run.name = '-"it\'s" $(echo a)\n%PATH%'
    project = fivetribes.save(tmp_path / "it's 项目.tribes", fit("c45", "sample:iris"), run)
    repeats(run, project.path)


def test_weights_that_the_file_itself_gives_need_no_project(repeats, tmp_path):
    rows = "".join(f"{x},{'ab'[x % 3 > 0]},{{{x + 1}}}\n" for x in range(9))
    (tmp_path / "w.arff").write_text(
        f"@relation w\n@attribute x numeric\n@attribute y {{a,b}}\n@data\n{rows}"
    )
    run = fit("c45", tmp_path / "w.arff")
    assert run.source.weights.sum() == 45
    repeats(run)
