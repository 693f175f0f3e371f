"""A first run on small data goes ahead as plain Python while its kernels are compiled elsewhere."""

import subprocess
import sys

import pytest

from fivetribes.contract.algorithm import finish
from fivetribes.contract.discovery import installed
from fivetribes.contract.interpreting import awaited
from fivetribes.running.compiling import Compiler, kernel_package
from fivetribes.running.fit import plan
from support.samples import SAMPLE

# Prints what was learnt, first as plain Python and then as machine code.
BOTH_WAYS = """
import hashlib, fivetribes.algorithms.trees.learners
from numba.core import event
from fivetribes.contract.discovery import installed
from fivetribes.contract.interpreting import awaited
from fivetribes.running.compiling import kernel_package
from support.samples import SAMPLE

def learn():
    for algorithm, sample, parameters in [
        ("c45", "loans", {}),
        ("id3", "weather", {}),
        ("id3", "iris", {"pruning": "reduced-error", "max_features": 2}),
        ("cart", "iris", {"pruning_folds": 2}),
        ("cart", "loans", {"pruning_folds": 2, "max_depth": 3}),
        ("cart", "diabetes", {"pruning": "none", "max_depth": 3}),
    ]:
        run = fivetribes.fit(algorithm, SAMPLE[sample], **parameters)
        learnt = run.model.text(), run.model.ids.tolist(), run.model.error.tolist(), run.scores
        print(hashlib.sha256(repr(learnt).encode()).hexdigest())

awaited[kernel_package(installed().find("cart").algorithm)] = lambda: True
with event.install_recorder("numba:compiler_lock") as loaded:
    learn()
assert not loaded.buffer
awaited.clear()
learn()
"""


def test_trees_are_the_same_either_way(request):
    assert [each.id for each in installed().plugins.values() if each.interpretable] == ["id3", "c45", "cart"]
    command = [sys.executable, "-c", BOTH_WAYS]
    said = subprocess.check_output(command, cwd=request.config.rootpath / "tests", text=True).split()
    assert said[:6] == said[6:] and len(set(said)) == 6


@pytest.fixture
def compiler(monkeypatch):
    """One that never finishes with the trees."""
    made = Compiler([])
    monkeypatch.setattr(made, "start", lambda plugin: plugin.interpretable)
    yield made
    awaited.clear()


def test_a_small_table_goes_ahead_and_a_large_one_says_what_it_waits_for(compiler):
    large = plan("c45", SAMPLE["digits"], {})
    assert next(compiler.starting(large)).stage == "Compiling C4.5 for this computer, once only"
    assert not awaited
    finish(compiler.starting(plan("c45", SAMPLE["iris"], {})))
    assert awaited[kernel_package(large.plugin.algorithm)]()


def test_no_other_run_meets_kernels_that_are_being_interpreted(compiler):
    finish(compiler.starting(plan("cart", SAMPLE["iris"], {})))
    assert "CART" in next(compiler.starting(plan("random-forest", SAMPLE["digits"], {}))).stage
