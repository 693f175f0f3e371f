"""What a recurrent network learns, and what it refuses."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import fivetribes
from fivetribes.algorithms.neural.recurrent.algorithm import Recurrent
from fivetribes.contract.algorithm import finish
from fivetribes.contract.series import Series
from fivetribes.contract.soundness import Damaged
from fivetribes.errors import InputError
from support import memories
from support.markov import altered, learnt, written


def said(model, sequences):
    return [model.answers[code] for code in finish(model.answering_tokens(sequences))]


@pytest.mark.parametrize(
    ("cell", "make"),
    [
        ("gru", lambda rng: memories.echoed(rng, 100, 25, 4)),
        ("lstm", lambda rng: memories.cued(rng, 200, 3, 8, tagged=True, lead=2)),
        ("elman", lambda rng: memories.echoed(rng, 100, 25, 2)),
        ("gru", lambda rng: memories.cued(rng, 200, 2, 6, tagged=False)),
    ],
)
def test_it_learns_a_symbol_ten_steps_back(cell, make):
    assert memories.share_right(make, seed=0, cell=cell) > 0.95


def test_a_few_sequences_with_mistaken_tags_are_not_learnt_by_heart():
    def sentences(count, mistaken, rng):
        words = rng.integers(50, size=(count, 20))
        tags = np.roll(words, 2, axis=1) % 4 * 3 + np.roll(words, -1, axis=1) % 3
        tags[:, :2], tags[:, -1] = 0, 0
        tags = np.where(rng.random(tags.shape) < mistaken, rng.integers(12, size=tags.shape), tags)
        named = {"word": [f"w{n}" for n in words.flat], "tag": [f"t{n}" for n in tags.flat]}
        return pd.DataFrame({"sentence": np.repeat(np.arange(count), 20), **named})

    rng = np.random.default_rng(0)
    run = fivetribes.fit("rnn", sentences(150, 0.1, rng), target="tag", test=sentences(100, 0, rng))
    assert run.scores["test"]["accuracy"] > 0.9  # the training tags are no better


def test_it_learns_a_number_ten_steps_back_with_no_hint_of_a_season():
    values = memories.lagged(np.random.default_rng(0), 2000, lambda x: -0.9 * x, 1)
    assert memories.later_errors(values, seed=0)[0] < 1.25  # the noise is 1, and the values' spread 2.3


@pytest.mark.parametrize(("length", "period", "trend", "scale"), [(60, 12, 5, 1e-9), (400, 30, 0, 1e200)])
def test_it_beats_the_last_value_on_a_season(length, period, trend, scale):
    values = memories.seasonal(np.random.default_rng(0), length, period, trend, smooth=False) * scale
    error, baseline = memories.later_errors(values, seed=0, hint=period)
    assert error < baseline / 2


def test_forecasts_use_only_the_past_and_go_on_as_if_they_came_true():
    values = memories.seasonal(np.random.default_rng(0), 500, 7, trend=9)
    model = learnt(Recurrent, Series(values[:300], period=7), epochs=3)
    forecasts = finish(model.forecasting(values))
    for end in (1, 5, 333):
        assert finish(model.forecasting(values[:end])) == pytest.approx(forecasts[:end], abs=1e-5)
    ahead = finish(model.continuing(values, 12))
    assert finish(model.forecasting(np.append(values, ahead)))[499:-1] == pytest.approx(ahead, abs=1e-5)
    assert finish(model.latest(values, 100))[0] == pytest.approx(forecasts[-100:], abs=1e-5)


@pytest.mark.parametrize("values", [[0.0] * 4, [7.0] * 30, list(range(200))])
def test_a_constant_or_a_straight_line_is_carried_on(values):
    values = np.array(values, float)
    ahead = finish(learnt(Recurrent, Series(values), epochs=3).continuing(values, 3))
    assert ahead == pytest.approx(values[-1] + (values[1] - values[0]) * np.arange(1, 4))


def test_new_words_are_tagged_by_their_spelling_and_later_words_count():
    stems = [a + b + c for a in "bcdfg" for b in "aeiou" for c in "lmnp"]
    lines = [f"{stem}{('ing/V', 'ness/N')[n % 2]}" for n, stem in enumerate(stems)]
    data = written(*lines, *["it/A rains/V", "it/B _/V"] * 20)
    model = learnt(Recurrent, data, epochs=30)
    assert said(model, written("zorking", "zorkness", "it rains", "it _")) == list("VNAVBV")
    assert len(set(said(learnt(Recurrent, data, epochs=3, spelling=False), written("zing", "zness")))) == 1
    one_way = said(learnt(Recurrent, data, epochs=3, bidirectional=False), written("it rains", "it _"))
    assert one_way[0] == one_way[2]


def test_the_chances_of_all_sequences_add_up_to_one():
    model = learnt(Recurrent, written("a b a b b", "b a _ a"), epochs=5)
    pairs = written(*(f"{first} {second}" for first in ("a", "b", "new") for second in ("a", "b", "new")))
    assert np.exp(finish(model.likelihoods(pairs))).sum() == pytest.approx(1, abs=1e-5)
    assert finish(model.likelihoods(written("a _"))) == pytest.approx(finish(model.likelihoods(written("a"))))


def test_watching_changes_nothing(watch):
    data, network = written(*["a/X b/Y c/X d", "b/X a/Y"] * 30), Recurrent(epochs=4, dropout=0.2)
    first, *_, last = watch(network, data)
    assert np.array_equal(last.network.flat, learnt(Recurrent, data, epochs=4, dropout=0.2).network.flat)
    assert not np.array_equal(first.network.flat, last.network.flat)


def test_bad_input_is_refused_with_a_remedy():
    data = written("a/X b/Y")
    with pytest.raises(InputError, match="Every symbol is missing"):
        learnt(Recurrent, written("_/X _/Y"))
    with pytest.raises(InputError, match="limit is 2,000"):
        learnt(Recurrent, replace(data, tag_names=tuple(map(str, range(2001)))))
    with pytest.raises(InputError, match="Lower the learning rate"):
        learnt(Recurrent, data, learning_rate_init=1e6)
    with pytest.raises(InputError, match="shorter season"):
        learnt(Recurrent, Series(np.arange(9.0)), period=12)
    with pytest.raises(InputError, match="tags"):
        fivetribes.fit("rnn", [["a", "b"], ["b", "a"]], task="labelling")


def test_a_model_that_would_send_a_kernel_out_of_bounds_is_damaged():
    model = learnt(Recurrent, written("a/X b/Y"), epochs=1)
    network, lexicon = model.network, model.lexicon
    model.verify()
    for record in (
        altered(network, flat=network.flat[1:]),
        altered(network, stretch=0),
        altered(network, shape=altered(network.shape, directions=3)),
        altered(model, lexicon=altered(lexicon, words=(*lexicon.words, "c"))),
        altered(model, answers=("X",)),
    ):
        with pytest.raises(Damaged):
            record.verify()


def test_counts_are_not_forecast_below_zero():
    counts = np.random.default_rng(1).poisson(2 + 2 * np.sin(np.arange(100) * 2 * np.pi / 7))
    run = fivetribes.fit("rnn", pd.DataFrame({"calls": counts}), epochs=5)
    assert np.nanmin(run.predict(counts)) == 0 <= run.predict(ahead=14).min()
    assert fivetribes.fit("rnn", np.arange(40.0)[::-1], epochs=5).predict(ahead=5)[-1] < 0
