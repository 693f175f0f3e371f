import numpy as np
import pandas as pd
import pytest

import fivetribes
from fivetribes.algorithms.evolution.networks import judging
from fivetribes.algorithms.evolution.networks.neuroevolution import Neuroevolution
from fivetribes.algorithms.evolution.networks.structures import ACTIVATIONS, Genome, Structure
from fivetribes.contract import pauses
from fivetribes.contract.algorithm import Progress, finish
from fivetribes.contract.soundness import Damaged
from fivetribes.data.dataset import training_data
from fivetribes.running.stepping import StepFinder
from support.puzzles import accuracy, spirals

BRIEF = {"population_size": 6, "generations": 3, "epochs": 25}


def fit(frame, **parameters):
    return fivetribes.fit("neuroevolution", frame, target="y", **BRIEF | parameters)


@pytest.fixture(scope="module")
def wave():
    x = np.random.default_rng(0).uniform(-3, 3, 300)
    return pd.DataFrame({"x": x, "y": 1e9 * np.sin(x)})


def test_it_beats_one_unit_on_two_spirals():
    known, unseen = spirals(300, turns=2), spirals(500, turns=2, seed=1)
    run = fit(known, epochs=None, generations=1)
    assert accuracy(run, unseen) > 0.9
    assert accuracy(fivetribes.fit("mlp", known, target="y", hidden_layer_sizes=[1]), unseen) < 0.7


def test_it_fits_a_curve_and_the_network_has_the_fittest_structure(wave):
    run = fit(wave)
    assert np.std(run.predict(wave) - wave.y) < 0.1 * wave.y.std()
    census = run.model.census
    assert census.structure(0) == (tuple(run.summary["hidden_layer_sizes"]), run.summary["activation"])
    np.testing.assert_allclose(census.costs, census.errors + 0.004 * np.log2(run.model.weight_counts))
    assert (np.diff(census.costs) >= 0).all()
    assert census.copies.sum() == 6


def test_a_high_price_gives_a_smaller_network(wave):
    assert fit(wave, size_price=1).summary["weights"] < 10 < fit(wave, size_price=0).summary["weights"]


def test_each_structure_is_trained_once_without_the_rows_that_judge_it(wave, monkeypatch):
    trained, judged = [], []
    training, measuring = judging.training, judging.measuring
    monkeypatch.setattr(judging, "training", lambda *given: trained.append(given) or training(*given))
    monkeypatch.setattr(judging, "measuring", lambda *given: judged.append(given) or measuring(*given))
    run = fit(wave, max_layers=1, max_units=2, generations=5)
    assert len(trained) == len({given[0] for given in trained}) == run.summary["structures"] <= 6
    for (_, learnt_from, *_), (_, kept_back, _) in zip(trained, judged, strict=True):
        assert sorted([*learnt_from.rows, *kept_back.rows]) == list(range(300))
        assert len(kept_back) == 60


def test_the_error_for_classes_is_the_root_of_the_relative_brier_score():
    data, rng = training_data(fivetribes.read(spirals(100, turns=1)), True, []), np.random.default_rng(0)
    network = finish(judging.training(Structure((4,), "tanh"), data, 5, rng))
    expected = np.sqrt(np.mean((data.y - network.predict_proba(data.X)[:, 1]) ** 2) / 0.25)
    assert finish(judging.measuring(network, data, data)) == pytest.approx(expected)


def test_genes_reach_every_depth_width_and_activation_and_no_other():
    genome = Genome(most_layers=3, most_units=5)
    found = [genome.structure(genes) for genes in genome.space.sample(np.random.default_rng(0), 300)]
    assert {len(each.hidden) for each in found} == {1, 2, 3}
    assert {units for each in found for units in each.hidden} == {1, 2, 3, 4, 5}
    assert {each.activation for each in found} == set(ACTIVATIONS)
    assert [*map(genome.structure, genome.extremes)] == [((5, 5, 5), "relu"), ((1,), "tanh")]


def test_a_garbled_census_is_refused(wave):
    census = fit(wave, epochs=1).model.census
    census.verify()
    for name, array in census:
        for garbled in (array[1:], array * np.nan):
            with pytest.raises(Damaged):
                census.model_copy(update={name: garbled}).verify()


def test_only_steps_with_news_have_a_model(monkeypatch):
    monkeypatch.setattr(pauses, "PAUSE_SECONDS", -1)
    monkeypatch.setattr(judging, "together", idling)
    data = training_data(fivetribes.read(spirals(60, turns=1)), True, [])
    steps = Neuroevolution(**BRIEF | {"epochs": 2}).fit(data, np.random.default_rng(0))
    shown = [step.model().census.structure(0) for step in steps if step.model and not step.metrics]
    assert 0 < len(shown) == len(set(shown))


def test_step_rests_only_at_the_first_network_and_at_each_generation(monkeypatch):
    monkeypatch.setattr(pauses, "PAUSE_SECONDS", -1)
    monkeypatch.setattr(judging, "together", idling)
    data = training_data(fivetribes.read(spirals(60, turns=1)), True, [])
    steps = Neuroevolution(**BRIEF | {"epochs": 2}).fit(data, np.random.default_rng(0))
    rests = list(filter(StepFinder().is_step, steps))
    assert [step.step for step in rests] == [0, 0, 1, 2, 3] and all(step.model for step in rests)


def idling(jobs, stage):
    """As `together` does with jobs that are slow."""
    results = []
    for job in jobs:
        results.append(finish(job))
        yield from [Progress(stage=stage)] * 3
    return results
