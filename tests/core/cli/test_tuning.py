import json

import pytest

import fivetribes
from fivetribes.cli.commands import execute
from support.samples import SAMPLE

TUNE = ["tune", "c45", "sample:iris", "--search", "max_depth=1,3,No limit"]


def said(capsys, *arguments):
    assert execute([str(argument) for argument in arguments]) == 0
    return capsys.readouterr().out


@pytest.mark.parametrize("options", [[], ["--test", SAMPLE["iris"]], ["--cv", "0"], ["--holdout", "0.3"]])
def test_json_always_has_the_outer_score_and_the_trials(capsys, options):
    report = json.loads(said(capsys, *TUNE, *options, "--json"))
    assert set(report) >= {"algorithm", "parameters", "seed", "seconds", "notes", "scores", "model"}
    assert [trial["parameters"] for trial in report["trials"]] == [{"max_depth": d} for d in (1, 3, None)]
    best = max(report["trials"], key=lambda trial: trial["score"])
    assert report["parameters"]["max_depth"] == best["parameters"]["max_depth"]
    assert 0.85 < report["scores"]["cv"]["accuracy"] <= 1


def test_the_command_and_the_function_agree(capsys):
    options = ["--search", "select", "--method", "halving", "--trials", 6, "--inner-folds", 2, "--cautious"]
    report = json.loads(said(capsys, *TUNE, *options, "--metric", "f1", "--cv", 3, "--seed", 2, "--json"))
    search = {"max_depth": [1, 3, None], "select": None}
    settings = {"method": "halving", "trials": 6, "inner_folds": 2, "cautious": True, "metric": "f1"}
    run = fivetribes.tune("c45", SAMPLE["iris"], search, cv=3, seed=2, **settings)
    assert (report["scores"], report["parameters"]) == (run.scores, run.parameters)
    assert [trial["score"] for trial in report["trials"]] == [trial.score for trial in run.trials]


def test_people_get_the_honest_score_before_the_trials(capsys):
    text = said(capsys, *TUNE, "--set", "max_depth=1")
    assert text.index("of unseen rows") < text.index("Best: Greatest depth: ") < text.index("they flatter")


def test_curves(capsys):
    report = json.loads(said(capsys, "curve", "cart", "sample:iris", "--vary", "max_depth=1..3", "--json"))
    assert (report["parameter"], report["metric"], len(report["points"])) == ("max_depth", "error", 3)
    assert report["points"][0]["score"] == pytest.approx(1 / 3)
    assert report["baseline"] == pytest.approx(2 / 3)
    assert report["best"] == min(report["points"], key=lambda point: point["score"])
    assert "At 1 it underfits" in said(capsys, "curve", "cart", "sample:iris", "--vary", "max_depth")
    assert "More rows would" in said(capsys, "curve", "cart", "sample:diabetes")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([*TUNE, "--search", "max_depth=2"], "once"),
        ([*TUNE, "--search", "depth=2"], "Did you mean"),
        ([*TUNE, "--search", "confidence=0..9"], "cannot be"),
        ([*TUNE, "--method", "best"], "halving"),
        (["tune", "fp-growth", "sample:shopping"], "does not predict"),
        (["curve", "fp-growth", "sample:shopping"], "does not predict"),
        (["curve", "cart", "sample:iris", "--vary", "pruning"], "not a number"),
    ],
)
def test_mistakes_get_one_line(capsys, arguments, message):
    assert execute(arguments) == 2
    out, err = capsys.readouterr()
    assert not out and message in err and err.count("\n") == 1
