"""Repeating a fit to record its steps."""

from contextlib import closing
from copy import deepcopy

import numpy as np
import pytest

import fivetribes
from fivetribes import Field, InputError, Model, Plugin, Progress, Regressor, Working
from fivetribes.contract.algorithm import finish
from fivetribes.running import reel
from fivetribes.running.fit import plan
from fivetribes.running.reel import alike, leaves
from fivetribes.running.run import Run
from fivetribes.running.stepping import StepFinder
from support.quick import EVERY_JOB, quick
from support.samples import SAMPLE, source_of


class Level(Model):
    level: float
    ballast: np.ndarray

    def predict(self, X):
        return np.full(len(X), self.level)

    def summary(self):
        return {"level": self.level}


class Counting(Regressor):
    steps: int = Field(5)
    cells: int = Field(1)
    shared: bool = Field(False)
    unseeded: bool = Field(False)

    def fit(self, data, rng):
        whole = np.zeros(self.cells)
        for step in range(1, self.steps + 1):

            def model(step=step):
                return Level(level=step, ballast=whole[:] if self.shared else whole.copy())

            yield Progress(
                step,
                self.steps,
                {"step": step},
                model,
                working=lambda step=step: Working(f"{1 / (step - 2)}"),
            )
        return Level(level=np.random.default_rng().random() if self.unseeded else self.steps, ballast=whole)


def counting(**settings):
    usual = plan("baseline", SAMPLE["diabetes"], {})
    plugin = Plugin("test.counting", "Counting", tasks=["regression"], algorithm=Counting)
    run = Run(plugin, Counting(**settings), usual.task, usual.source)
    finish(run.steps())
    return run


def stopped(run, steps):
    finder, model = StepFinder(), None
    with closing(run.learning()) as learning:
        for progress in learning:
            model = progress.model() if progress.model else model
            if not (steps := steps - finder.is_step(progress)):
                run.model = model
                return run


@pytest.mark.parametrize(("algorithm", "sample"), dict(EVERY_JOB).items())
def test_every_replay_is_the_fit_again_and_no_step_is_changed_by_later_ones(algorithm, sample, monkeypatch):
    copies, add = [], reel.Reel.add

    def adding(self, moment):
        copies.append((moment, deepcopy(list(leaves(moment.model)))))
        add(self, moment)

    monkeypatch.setattr(reel.Reel, "add", adding)
    monkeypatch.setattr(reel, "MOST_MOMENTS", 8)
    run = plan(algorithm, source_of(sample), quick(algorithm))
    finish(run.learning())
    model, curves = run.model, run.history.steps[:]
    replay = run.replay()
    assert run.model is model is replay[-1].model
    assert alike(run.history.steps, curves)
    assert bool(replay.notes) == run.settles
    for moment, copied in copies:
        assert alike(moment.model, copied), f"step {moment.number} was changed afterwards"
        assert not moment.working or "could not show" not in moment.working.sentence


def test_curves_are_cut_at_each_step_and_earlier_steps_have_no_scores():
    run = fivetribes.fit("id3", SAMPLE["weather"], cv=2)
    replay = run.replay()
    assert [moment.model.leaves for moment in replay] == [1, 3, 4, 5, 5]
    assert [moment.history for moment in replay] == [run.history.steps[:end] for end in (1, 2, 3, 4, 4)]
    assert not replay.unfinished.scores
    assert run.scores["cv"]


def test_a_long_run_is_thinned_evenly(monkeypatch):
    monkeypatch.setattr(reel, "MOST_MOMENTS", 20)
    replay = counting(steps=1000).replay()
    assert [moment.number for moment in replay] == [*range(1, 1001, 64), 1001]
    assert all(moment.model.level == moment.number for moment in replay.moments[:-1])


def test_large_models_are_thinned_but_what_they_share_counts_once(monkeypatch):
    monkeypatch.setattr(reel, "MOST_BYTES", 1_000_000)
    assert 6 <= len(counting(steps=50, cells=10_000).replay()) <= 13
    assert len(counting(steps=50, cells=10_000, shared=True).replay()) == 51


def test_a_fault_in_the_working_costs_only_that_step():
    sentences = [moment.working.sentence for moment in counting(steps=3).replay().moments[:-1]]
    assert sentences[::2] == ["-1.0", "1.0"]
    assert "ZeroDivisionError" in sentences[1]


def test_a_fit_that_does_not_repeat_itself_is_owned_up_to():
    assert "another model" in counting(unseeded=True).replay().notes[0]


@pytest.mark.parametrize("algorithm", ["c45", "naive-bayes", "mlp"])  # with stages, no curve, and epochs
def test_a_stopped_run_is_replayed_only_as_far_as_it_went_even_from_a_project(algorithm, tmp_path):
    run = stopped(plan(algorithm, SAMPLE["loans"], {}), 6)
    fivetribes.save(tmp_path / "kept.tribes", run)
    for each in (run, *fivetribes.load(tmp_path / "kept.tribes").runs):
        replay = each.replay()
        assert (len(replay), replay[-1].stage) == (7, "Stopped")
        assert alike(replay[-2].model, run.model)


def test_a_tuned_run_replays_its_chosen_settings():
    run = fivetribes.tune("c45", SAMPLE["iris"], search={"max_depth": [1, 2]}, cv=None)
    replay = run.replay()
    assert {moment.stage for moment in replay} == {"Growing", "Pruning", "Finished"}
    assert alike(replay[-2].model, run.model)


def test_a_revised_run_replays_the_whole_fit():
    run = fivetribes.fit("hierarchical", SAMPLE["iris"], n_clusters=3).adjusted({"n_clusters": 5})
    finish(run.steps())
    replay = run.replay()
    assert len(replay) > 100
    assert not replay.notes


def test_a_run_with_no_model_is_refused():
    with pytest.raises(InputError, match="nothing to replay"):
        plan("c45", SAMPLE["iris"], {}).replay()


@pytest.mark.parametrize(("algorithm", "sample"), [("self-training", "moons"), ("ripper", "iris")])
def test_a_busy_machine_takes_the_same_steps_and_draws_the_same_curves(algorithm, sample, monkeypatch):
    seen = []
    for seconds in (-1, np.inf):
        monkeypatch.setattr("fivetribes.contract.pauses.PAUSE_SECONDS", seconds)
        finish((run := plan(algorithm, SAMPLE[sample], {})).learning())
        seen.append((len(run.replay()), run.history.steps))
    assert seen[0] == seen[1]
