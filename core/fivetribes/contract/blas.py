"""Keeps BLAS to the thread that calls it while anything learns.

Its own threads spin while they wait for each other. Beside folds, or on a busy computer, that makes small
products hundreds of times slower, and their number changes how sums are rounded.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from threadpoolctl import OpenBLASController, ThreadpoolController

from fivetribes.contract.clock import work_clock

_lock = threading.RLock()  # the collector may close an abandoned fit on a thread that holds it
_limit: Any = None
_holders = 0


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """The limit is the whole process's, so the first to come sets it and the last to go lifts it."""
    global _holders, _limit
    libraries = _libraries()
    with _lock:
        _holders += 1
        if _holders == 1:
            _limit = libraries.limit(limits=1)
            OpenBLASController.clear_controlling_thread()  # or no other thread could lift it
    try:
        yield
    finally:
        with _lock:
            _holders -= 1
            if not _holders:
                _limit.restore_original_limits()
                OpenBLASController.clear_controlling_thread()


@cache
def _libraries() -> Any:
    with work_clock.held():
        import scipy.linalg  # noqa: F401  (it brings a second BLAS, which is the one that kernels call)

        return ThreadpoolController().select(user_api="blas")
