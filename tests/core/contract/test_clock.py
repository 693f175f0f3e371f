from dataclasses import replace
from types import SimpleNamespace

from numba.core.compiler_lock import global_compiler_lock

import fivetribes.contract.kernels  # noqa: F401
from fivetribes import Progress
from fivetribes.contract import clock
from fivetribes.contract.algorithm import finish
from fivetribes.running.fit import plan
from support.samples import SAMPLE


def test_the_time_to_learn_leaves_out_the_loading_of_kernels(monkeypatch):
    now, run = [0.0], plan("baseline", SAMPLE["iris"], {}, holdout=0.3)
    monkeypatch.setattr(clock, "time", SimpleNamespace(perf_counter=lambda: now[0]))
    monkeypatch.setattr(clock.work_clock, "_skipped", 0.0)

    class Loading(type(run.algorithm)):
        def fit(self, data, rng):
            now[0] += 1
            with global_compiler_lock:
                with global_compiler_lock:  # as for a kernel's helpers
                    now[0] += 100
                now[0] += 100
            yield Progress()
            now[0] += 2
            return (yield from super().fit(data, rng))

    run = replace(run, algorithm=Loading())
    finish(run.steps())
    assert (run.seconds, run.evaluations["test"].folds[0].seconds) == (3, 3)
