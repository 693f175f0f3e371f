"""`@kernel` compiles a hot loop with Numba, without the GIL and with a safe cache."""

import inspect
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from pickle import UnpicklingError
from typing import Any, TypeVar, overload

import numba
from llvmlite import binding
from numba.core import event
from numba.core.caching import CompileResultCacheImpl, FunctionCache, IndexDataCacheFile, InTreeCacheLocator

from fivetribes.contract.clock import work_clock
from fivetribes.contract.interpreting import awaited, interpreted
from fivetribes.contract.kernel_cache import own_folder, shared_folder

Function = TypeVar("Function", bound=Callable[..., Any])


class _Files:
    """One kernel's files: read from the shared folder or the user's, and written only to the user's."""

    def __init__(self, package: Path, name: str, stamp: Any) -> None:
        self._shared, self._own = (
            IndexDataCacheFile(str(folder), name, stamp) if folder else None
            for folder in (shared_folder(package), own_folder(package))
        )

    def load(self, key: Any) -> Any:
        for files in filter(None, (self._shared, self._own)):
            with suppress(OSError, EOFError, UnpicklingError):  # cut short by a crash or a full disk
                if (compiled := files.load(key)) is not None:
                    return compiled
        return None

    def save(self, key: Any, compiled: Any) -> None:
        if self._own:
            with suppress(OSError):  # a full disk costs only the next launch's time
                try:
                    self._own.save(key, compiled)
                except (EOFError, UnpicklingError):
                    self._own.flush()
                    self._own.save(key, compiled)


class _Locator(InTreeCacheLocator):
    def ensure_cache_path(self) -> None:
        """Numba would look for a writable folder of its own, without asking who else can write there."""


class _Format(CompileResultCacheImpl):
    _locator_classes = (_Locator,)


class _Cache(FunctionCache):
    _impl_class = _Format

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        package, stamp = Path(inspect.getfile(function)).parent, self._impl.locator.get_source_stamp()
        self._cache_file = _Files(package, self._impl.filename_base, stamp)

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        """Numba would first set up its whole compiler. Machine code needs only the symbols of these two."""
        import numba.cpython.hashing  # noqa: F401
        from numba.core.runtime import rtsys

        rtsys.initialize(target_context)
        return self._load_overload(sig, target_context)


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
    with suppress(RuntimeError):  # it has no source file, as in a notebook
        compiled._cache = _Cache(function)
    compiled._compile_for_args = partial(_code_for, compiled, compiled._compile_for_args)
    return compiled


def _code_for(kernel: Any, load_or_compile: Callable[..., Any], *arguments: Any) -> Any:
    """Numba asks for this only where it has no machine code yet, and calls what it is given."""
    still_to_come = awaited.get(Path(kernel.__code__.co_filename).parent)
    return interpreted(kernel) if still_to_come and still_to_come() else load_or_compile(*arguments)


# These are for kernels that allocate nothing, and so can do without Numba's reference counts. With tuples of
# arrays as arguments those cost more than small pieces of work, and threads that share an array contend.
entry = kernel(_nrt=False, no_cfunc_wrapper=True)  # called from Python
inner = kernel(_nrt=False, no_cfunc_wrapper=True, no_cpython_wrapper=True)  # called only by other kernels
inlined = kernel(_nrt=False, no_cfunc_wrapper=True, no_cpython_wrapper=True, forceinline=True)  # once per row

_FEATURES = numba.config.CPU_FEATURES
AVX512 = "+avx512f" in (binding.get_host_cpu_features().flatten() if _FEATURES is None else _FEATURES)
