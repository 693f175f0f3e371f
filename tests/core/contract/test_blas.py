import gc
from concurrent.futures import ThreadPoolExecutor

import scipy.linalg  # noqa: F401  (so that its BLAS is counted from the start)
from threadpoolctl import ThreadpoolController

from fivetribes.contract import blas
from fivetribes.contract.algorithm import Progress, finish
from fivetribes.contract.threads import together
from fivetribes.running.fit import plan
from support.samples import SAMPLE

BLAS = ThreadpoolController().select(user_api="blas")


def most_threads():
    return max((library["num_threads"] for library in BLAS.info()), default=1)


def begun():
    steps = plan("logistic", SAMPLE["iris"], {}).learning()
    next(step for step in steps if step.model)
    return steps


def test_blas_has_one_thread_until_the_last_of_overlapping_fits_ends(monkeypatch):
    gc.collect()  # other tests may have left a fit paused
    monkeypatch.setattr(blas, "_holders", 0)
    monkeypatch.setattr(blas, "_limit", None)
    with BLAS.limit(limits=2):
        before = most_threads()
        first, second = begun(), begun()
        finish(first)
        assert most_threads() == 1
        with ThreadPoolExecutor(1) as elsewhere:
            elsewhere.submit(second.close).result()
        assert most_threads() == before


def test_work_on_threads_has_one_blas_thread():
    def job():
        yield Progress()
        return most_threads()

    assert finish(together([job(), job()], "Counting")) == [1, 1]
