import numpy as np
import pytest

from fivetribes import Plugin
from fivetribes.running.run import Run
from fivetribes.running.tasks import task_for
from support.samples import table


@pytest.fixture
def run_of():
    """A run of an algorithm that is not installed. Its default table has row numbers in its first column."""

    def make(algorithm, data=None, **settings):
        if data is None:
            rng = np.random.default_rng(0)
            x = rng.normal(size=400)
            data = table(a=np.arange(400), g=rng.integers(0, 40, 400), x=x, y=3 * x + rng.normal(size=400))
        plugin = Plugin("test", "Test", ["regression"], "unused:Unused")
        return Run(plugin, algorithm, task_for(plugin, data, None), data, **settings)

    return make
