import numpy as np
import pytest

from fivetribes import Baskets


@pytest.fixture(params=["apriori", "fp-growth"])
def miner(request):
    return request.param


@pytest.fixture
def random_baskets():
    """Makes baskets in which item `i` appears with chance `chances[i]`, with the 0/1 matrix behind them."""

    def make(rows, chances, seed=0):
        held = np.random.default_rng(seed).random((rows, len(chances))) < chances
        starts = np.concatenate([[0], np.cumsum(held.sum(axis=1))])
        names = tuple(map(str, range(len(chances))))
        return Baskets(starts, np.nonzero(held)[1].astype(np.int32), names), held

    return make
