"""A check must score the model that would predict, also where a fold lacks a category."""

import numpy as np
import pandas as pd
import pytest

import fivetribes

pytestmark = pytest.mark.filterwarnings("ignore:.*not seen in training")


@pytest.fixture(scope="module")
def shops():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "x": rng.normal(size=200),
            "town": [f"t{min(rank, 30)}" for rank in rng.zipf(1.5, 200)],
            "shop": rng.choice([f"s{number}" for number in range(9)], 200),
        }
    )
    signal = frame.x + 2 * (frame.town == "t1") + (frame.shop < "s3") + rng.normal(size=200)
    return frame.assign(y=np.where(signal > 1.2, "a", "b"))


@pytest.mark.parametrize("algorithm", ["id3", "c45", "cart", "mlp"])
def test_a_fold_answers_as_a_model_learnt_from_its_rows_would(shops, algorithm):
    run = fivetribes.fit(algorithm, shops, target="y", group="shop", cv=3)
    alone = [
        fivetribes.fit(algorithm, shops.iloc[training], target="y").predict_proba(shops.iloc[held])
        for training, held in run.folds
    ]
    np.testing.assert_allclose(run.evaluations["cv"].predictions.probabilities, np.vstack(alone), atol=1e-6)


def test_a_network_takes_a_gap_for_the_commonest_value_but_a_new_one_for_none(shops):
    run = fivetribes.fit("mlp", shops, target="y")
    common, gap, new = (
        run.predict_proba({"x": 0, "town": town, "shop": "s1"}) for town in ("t1", None, "t99")
    )
    assert np.array_equal(gap, common) and not np.allclose(new, common, atol=0.01)


def test_beside_two_values_a_new_one_is_the_commoner(shops):
    run = fivetribes.fit("mlp", shops.assign(shop=np.where(shops.shop < "s3", "few", "most")), target="y")
    common, new = (run.predict_proba({"x": 0, "town": "t1", "shop": shop}) for shop in ("most", "other"))
    assert np.array_equal(new, common)


def test_a_filtered_out_category_is_as_a_new_one_also_after_saving(shops, tmp_path):
    fivetribes.save(tmp_path / "a.tribes", fivetribes.fit("id3", shops, target="y", where="town != t2"))
    run, rows = fivetribes.load(tmp_path / "a.tribes").run(), shops[:20]
    assert np.array_equal(
        run.predict_proba(rows.assign(town="t2")), run.predict_proba(rows.assign(town="t99"))
    )


def test_shares_of_many_branches_never_pass_one():
    for size in range(9, 30):
        frame = pd.DataFrame({"c": [f"v{number}" for number in range(size)] * 3, "d": "p", "y": "a"})
        frame.loc[len(frame)] = ["v0", "q", "b"]
        frame = pd.concat([frame, frame.assign(d="q", y=np.where(frame.c < "v4", "a", "b"))])
        for algorithm in ("id3", "c45"):
            run = fivetribes.fit(algorithm, frame, target="y", pruning="none")
            assert run.predict_proba(frame.assign(c=None)).max() <= 1
