"""The score from rows that the search never saw, and repeating what it found."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import fivetribes
from fivetribes import InputError
from fivetribes.cli.commands import execute
from fivetribes.contract.algorithm import finish
from fivetribes.evaluation.searcher import usual_check
from fivetribes.running.verdict import verdict
from support import racing
from support.racing import Declaring, Polynomial, Refusing, cubic

field_of = racing.field_of


@pytest.mark.parametrize("asked", [{}, {"group": "site"}, {"time": "day"}], ids=str)
def test_no_fit_sees_the_rows_kept_back_until_the_recipe_is_settled(field_of, asked):
    field_of(Declaring)
    frame = cubic().assign(site=np.arange(300) % 30, day=np.arange(300)[::-1])
    run = fivetribes.fit("auto", frame, target="y", ignore=["site", "day"], **asked)
    held, members = run.evaluations["test"].predictions.rows, len(run.summary["members"])
    searching, refits = Polynomial.seen[:-members], Polynomial.seen[-members:]
    assert len(held) == 60 and not np.isin(np.concatenate(searching), held).any()
    assert [len(rows) for rows in refits] == [300] * members
    if "group" in asked:  # in the race's own folds too
        assert all(set(np.bincount(rows % 30)) == {0, 10} for rows in searching)
    if "time" in asked:
        assert held.max() == 59 and all(rows.min() + len(rows) == 300 for rows in searching)


def test_noise_scores_at_chance():
    rng = np.random.default_rng(0)
    run = fivetribes.fit("auto", pd.DataFrame(rng.normal(size=(1500, 8))).assign(y=rng.choice([*"ab"], 1500)))
    assert abs(run.scores["test"]["accuracy"] - 0.5) < 0.08
    said = verdict(run)
    assert said.headline.endswith("of unseen rows") and said.details[0] == "20% hold-out"
    assert said.details[-1].startswith("simplest about as good: ")


def test_large_tables_keep_back_no_more_than_a_precise_score_needs():
    assert [usual_check(rows).held_out for rows in (150, 100_000, 200_000, 10**6)] == [0.2, 0.2, 0.1, 0.02]


def test_a_test_file_or_no_check_leaves_all_the_rows_to_the_search(field_of):
    field_of(Declaring)
    tested, unchecked = fivetribes.fit("auto", cubic(), test=cubic(50)), fivetribes.fit("auto", cubic(), cv=0)
    assert tested.check is unchecked.check is None and tested.summary == unchecked.summary
    assert list(unchecked.scores) == ["train"] and len(tested.evaluations["test"].predictions) == 50


@pytest.mark.parametrize("check", [{}, {"cv": 3}], ids=str)
def test_a_project_reruns_exactly_on_a_far_quicker_computer(field_of, check, tmp_path, capsys):
    clock = field_of(Declaring)
    clock.slowness = 30
    run = fivetribes.fit("auto", cubic(4000), budget=1, **check)
    fivetribes.save(tmp_path / "work.tribes", run)
    clock.slowness = 0.01
    finish((afresh := replace(run)).steps())
    assert afresh.summary != run.summary
    assert execute(["rerun", str(tmp_path / "work.tribes"), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["results"][0]["verdict"] == "The scores are the same."
    loaded = fivetribes.load(tmp_path / "work.tribes").run()
    assert loaded.model.board == run.model.board and loaded.parameters["recipe"] == run.summary
    assert loaded.changes == ["Time budget (seconds): 1"]


@pytest.mark.parametrize("check", [{}, {"cv": 2}], ids=str)
def test_the_script_follows_the_recipe_and_claims_no_score_that_would_flatter(field_of, check, tmp_path):
    clock = field_of(Declaring)
    clock.slowness = 30
    cubic(4000).to_csv(tmp_path / "cubic.csv", index=False)
    run, names = fivetribes.fit("auto", tmp_path / "cubic.csv", budget=1, **check), {}
    clock.slowness = 1
    exec(run.as_python(), names)
    assert names["run"].scores == {key: scores for key, scores in run.scores.items() if key != "cv"}
    assert not names["run"].model.board and "recipe=" in run.as_command()
    np.testing.assert_array_equal(names["run"].predict(cubic(9)), run.predict(cubic(9)))


def test_the_command_searches_once_unasked_and_says_first_what_folds_cost(capsys):
    assert execute(["run", "auto", "sample:iris", "--json"]) == 0
    assert list(json.loads(capsys.readouterr().out)["scores"]) == ["train", "test"]
    assert execute(["run", "auto", "sample:iris", "--cv", "3"]) == 0
    out, err = capsys.readouterr()
    assert err.count("4 searches in all, which can take 2 minutes") == 1 and "3-fold cross-validation" in out


def test_a_member_that_cannot_learn_is_left_out_unless_it_is_the_only_one(field_of):
    field_of(Polynomial, Refusing)
    members = [{"id": "refusing"}, {"id": "polynomial"}]
    run = fivetribes.fit("auto", cubic(), recipe={"members": members})
    assert run.model.caption() == "Polynomial" and "Refusing could not learn" in " ".join(run.notes)
    with pytest.raises(InputError, match="does not like"):
        fivetribes.fit("auto", cubic(), recipe={"members": members[:1]})


@pytest.mark.parametrize(
    ("recipe", "said"),
    [({"members": []}, "write it as"), ({"members": [{"id": "nothing"}]}, "nothing")],
    ids=["empty", "unknown"],
)
def test_a_bad_recipe_is_refused(recipe, said):
    with pytest.raises(InputError, match=said):
        fivetribes.fit("auto", "sample:iris", recipe=recipe)
