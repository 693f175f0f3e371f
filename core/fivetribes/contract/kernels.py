"""`@kernel` compiles a hot loop with Numba, without the GIL and with a safe cache."""

import inspect
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from pickle import UnpicklingError
from typing import Any, TypeVar, overload

import numba
from numba.core import event
from numba.core.caching import FunctionCache

from fivetribes.contract.clock import work_clock
from fivetribes.contract.kernel_cache import cache_folder

Function = TypeVar("Function", bound=Callable[..., Any])

_config_lock = threading.Lock()


class _Cache(FunctionCache):
    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return super().load_overload(signature, context)
        except (EOFError, UnpicklingError):  # cut short by a crash or a full disk: compile again
            self.flush()
            return None


class _ClockHolder(event.Listener):
    def on_start(self, _: event.Event) -> None:
        work_clock.hold()

    def on_end(self, _: event.Event) -> None:
        work_clock.release()


event.register("numba:compiler_lock", _ClockHolder())  # it is held for loading as well as compiling


@overload
def kernel(function: Function, /) -> Function: ...
@overload
def kernel(**options: Any) -> Callable[[Function], Function]: ...
def kernel(function: Any = None, /, **options: Any) -> Any:
    """Use as `@kernel` or with Numba's options, as `@kernel(inline="always")`.

    A kernel does a bounded slice of work and returns, so that Stop is prompt. The helpers that it calls
    belong in the same package, whose sources key the cache.
    """
    if function is None:
        return lambda function: kernel(function, **options)
    compiled = numba.njit(function, **{"nogil": True, "error_model": "numpy", **options})
    with _config_lock, suppress(RuntimeError):  # no writable folder: compile at each launch
        usual = numba.config.CACHE_DIR
        numba.config.CACHE_DIR = str(cache_folder(Path(inspect.getfile(function)).parent))
        try:
            compiled._cache = _Cache(function)
        finally:
            numba.config.CACHE_DIR = usual
    return compiled
