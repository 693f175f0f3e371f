"""Who enters the race, who wins it, and how long it takes."""

from contextlib import closing

import numpy as np
import pytest

import fivetribes
from fivetribes import Traits
from fivetribes.algorithms.ensembles.auto import entrants
from fivetribes.algorithms.ensembles.auto.course import Course
from fivetribes.contract.algorithm import finish
from fivetribes.contract.discovery import installed
from fivetribes.running.fit import algorithm_class, plan
from support import racing
from support.racing import Declaring, Endless, Polynomial, Refusing, Throwing, Undecided, cubic

field_of = racing.field_of


@pytest.mark.parametrize("classes", [0, 2, 30])
@pytest.mark.parametrize(("rows", "columns"), [(10, 1), (1000, 4), (1_000_000, 2000)])
def test_every_built_in_declares_settings_that_it_accepts(rows, columns, classes):
    traits, entered = Traits(rows, columns, columns + 3, 1, 0.1, classes), set()
    for plugin in installed().plugins.values():
        if ("classification" if classes else "regression") in plugin.tasks:
            for candidate in algorithm_class(plugin).candidates(traits):
                algorithm_class(plugin).configured(candidate.parameters)
                entered.add(plugin.id)
    assert {"cart", "random-forest", "gradient-boosting", "svm", "knn", "mlp"} <= entered
    assert not entered & {"auto", "bagging", "adaboost", "stacking", "self-training", "s3vm"}


def test_a_strangers_learner_enters_with_its_search_values_and_wins(field_of):
    field_of(Polynomial)
    run = fivetribes.fit("auto", cubic())
    tried = [line.choice.parameters for line in run.model.board if line.choice.id == "polynomial"]
    assert tried == [{"degree": 3}, {}]  # degree 1 is the default, and runs once
    assert run.summary["members"][0]["parameters"] == {"degree": 3}
    assert run.scores["test"]["rmse"] == pytest.approx(0.3, abs=0.06)


def test_the_first_choices_of_all_come_before_any_second_choice(field_of):
    field_of(Polynomial, Declaring)
    order = finish(entrants.lining_up(Traits(500, 1, 1, 0, 0, 0), 5))
    assert [each.choice.id for each in order] == ["baseline", *["declaring", "polynomial"] * 2]


def test_the_worse_are_knocked_out_and_the_simplest_that_is_as_good_is_named(field_of):
    field_of(Declaring)
    run = fivetribes.fit("auto", cubic())
    lines = {line.choice.parameters.get("degree"): line for line in run.model.board}
    assert lines[8].state == "knocked out" and lines[8].folds < lines[3].folds == 5
    assert run.summary["simplest"] == {"id": "declaring", "parameters": {"degree": 3}, "about_as_good": True}
    assert "fivetribes run declaring FILE --set degree=3" in run.model.text()
    assert sum(member["weight"] for member in run.summary["members"]) == pytest.approx(1)


def test_large_tables_are_raced_on_ever_more_rows_by_ever_fewer(field_of):
    field_of(Declaring)
    board = fivetribes.fit("auto", cubic(50_000)).model.board
    assert {line.folds for line in board} == {1}
    assert min(line.rows for line in board) == 2000 and max(line.rows for line in board) == 32_000


def test_a_candidate_that_refuses_throws_or_overruns_costs_only_itself(field_of):
    field_of(Declaring)
    alone = fivetribes.fit("auto", cubic())
    clock = field_of(Declaring, Refusing, Throwing, Undecided, Endless)
    clock.now = 0
    run = fivetribes.fit("auto", cubic())
    states = {line.choice.id: line.state for line in run.model.board if line.problem}
    assert states == {"refusing": "refused", "throwing": "failed", "endless": "too slow"}
    assert (run.summary, run.scores) == (alone.summary, alone.scores) and clock.now < 30
    assert "Throwing failed, and the race went on without it. SystemExit: gone" in run.notes


@pytest.mark.parametrize(("rows", "budget", "slowness"), [(150, 1, 50), (20_000, 1, 3), (60_000, 30, 60)])
def test_it_keeps_its_budget_however_slow_the_computer(field_of, rows, budget, slowness):
    clock = field_of(Declaring)
    clock.slowness = slowness
    run = fivetribes.fit("auto", cubic(rows), budget=budget)
    assert budget / 2 < clock.now <= budget
    assert run.scores["test"]["rmse"] < run.scores["test"]["baseline_rmse"]


@pytest.mark.parametrize("stage", ["Learning the best", "Learning from all the rows"])
def test_it_keeps_its_budget_when_the_computer_gets_busy_after_the_race(field_of, stage):
    clock = field_of(Declaring)
    clock.slowness, run = 10, plan("auto", cubic(20_000), {"budget": 30}, holdout=0.2)
    for progress in run.steps():
        clock.slowness = 150 if progress.stage == stage else clock.slowness
    assert clock.slowness == 150 and clock.now <= 31 and run.scores["test"]["rmse"] < 0.35
    assert "no time for every member" in " ".join(run.notes)
    finish((again := run.again()).steps())
    assert (again.summary, again.scores) == (run.summary, run.scores)


def test_a_pause_uses_none_of_the_budget(field_of):
    clock, run = field_of(Declaring), plan("auto", cubic(), {"budget": 1}, holdout=0.2)
    for _ in run.steps():
        clock.now += 60
    assert run.summary == fivetribes.fit("auto", cubic(), budget=1).summary


def test_stop_gives_the_best_so_far_at_every_step(field_of):
    field_of(Declaring)
    run, errors = plan("auto", frame := cubic(), {}, holdout=0.2), []
    with closing(run.learning()) as steps:
        for progress in steps:
            if progress.model is not None:
                (model := progress.model()).verify()
                errors.append(np.std(model.predict(frame[["x"]].to_numpy()) - frame["y"]))
    assert errors[0] > 1 and max(errors[5:]) < 0.35


def test_copies_of_a_row_stay_on_one_side_of_a_fold():
    data = plan("auto", cubic(40), {}).arrange().take(np.arange(120) % 40)
    course = Course(data, None, 30, np.random.default_rng(0))
    for fold in range(5):
        training, unseen = finish(course.taking(fold, 120))
        assert len(unseen) == 24 and not set(training.rows) & set(unseen.rows)


def test_the_real_learners_blend_across_families(monkeypatch):
    monkeypatch.setattr(entrants, "MOST_CANDIDATES", 10)
    run = fivetribes.fit("auto", "sample:wine", budget=600)
    assert len({member["id"] for member in run.summary["members"]}) > 1
    assert run.scores["test"]["accuracy"] > 0.9
    assert not [line for line in run.model.board if line.problem]


def test_names_that_were_stored_in_another_language_are_written_afresh(field_of):
    field_of(Polynomial)
    model = fivetribes.fit("auto", cubic()).model
    board = tuple(line.model_copy(update={"name": "多项式"}) for line in model.board)
    names = {"names": ("多项式",) * len(model.names), "simplest_name": "多项式", "board": board}
    assert "多项式" in model.model_copy(update=names).text()
    assert model.model_copy(update=names | {"language": "zh_Hans"}).text() == model.text()
