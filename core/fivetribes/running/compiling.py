"""Compiles a plugin's kernels in a child process, once per installation.

Compiling holds the GIL for seconds and cannot be interrupted, so in the window's own process it would
stall the window and delay Stop.
"""

import subprocess
import threading
import time
from collections.abc import Iterable, Sequence
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote

from fivetribes.contract.discovery import child_environment
from fivetribes.contract.folders import READABLE_UMASK
from fivetribes.contract.kernel_cache import own_folder, shared_folder, shared_root
from fivetribes.contract.plugin import Plugin
from fivetribes.contract.programs import start_python
from fivetribes.translation import tr

if TYPE_CHECKING:
    from fivetribes.contract.algorithm import Steps
    from fivetribes.running.run import Run

_POLL_SECONDS = 0.03
_MOST_CELLS_TO_INTERPRET = 20_000
_CELLS_PER_TEXT = 40  # it becomes a column for each of many words


@cache
def kernel_package(reference: str | type) -> Path | None:
    """The folder of the package that holds an algorithm, found without importing it, if it has kernels."""
    name = reference.__module__ if isinstance(reference, type) else reference.partition(":")[0]
    top, *rest = name.split(".")
    spec = find_spec(top) if top.isidentifier() and top != "__main__" else None
    if spec is None or not spec.submodule_search_locations:
        return None
    module = Path(next(iter(spec.submodule_search_locations)), *rest)
    package = module if module.is_dir() else module.parent
    signs = b"fivetribes.contract.kernels", b"KERNELS_FROM"
    has_kernels = any(sign in text for text in map(Path.read_bytes, package.glob("*.py")) for sign in signs)
    return package if has_kernels else None


def ready_mark(plugin: Plugin) -> Path | None:
    """The file whose presence says that this plugin's kernels are compiled."""
    if (package := kernel_package(plugin.algorithm)) is None:
        return None
    shared, name = shared_folder(package), f"{quote(plugin.id, safe='')}.ready"
    folder = shared if shared and (shared / name).exists() else own_folder(package)
    return folder and folder / name


def plugins_of(run: "Run") -> list[Plugin]:
    """All whose kernels it may call."""
    from fivetribes.running.inner import inners_of, plugins_behind  # too slow for launch

    posed = getattr(run.source, "definition", None)  # a problem may hold a learner
    inners = [*inners_of(run.recipe), *([] if posed is None else inners_of(posed))]
    tuner = run.search.optimiser if run.search else None
    held = [plugin for inner in inners for plugin in (inner.plugin, *plugins_behind(inner.parameters))]
    return [run.plugin, *plugins_behind(run.algorithm), *held, *filter(None, [tuner])]


def _is_slight(run: "Run") -> bool:
    """Whether it is one algorithm on a small table, with no preparation that might widen it."""
    width = sum(_CELLS_PER_TEXT if each.kind == "text" else 1 for each in getattr(run.source, "columns", ()))
    plain = run.test is None and run.recipe == type(run.recipe)() and plugins_of(run) == [run.plugin]
    return plain and 0 < len(run.source) * width <= _MOST_CELLS_TO_INTERPRET


def start_rehearsal(ids: Iterable[str], stderr: int, shared: bool = False) -> "subprocess.Popen[bytes]":
    return start_python(
        ["-m", "fivetribes.running.rehearsal", *ids],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=stderr,
        env=child_environment() | ({"FIVETRIBES_CACHE": str(shared_root())} if shared else {}),
        umask=READABLE_UMASK if shared else -1,
    )


class Compiler:
    """Starts one child for each package of kernels, at most once. Safe to call from any thread."""

    def __init__(self, plugins: Sequence[Plugin]) -> None:
        self._plugins = plugins
        self._children: dict[Path, subprocess.Popen[bytes]] = {}
        self._lock = threading.Lock()
        self._closed = False
        self._interpreted: list[Plugin] = []

    def start(self, plugin: Plugin) -> bool:
        """Begin compiling for this plugin if that is needed, and say whether it is still going on."""
        mark = ready_mark(plugin)
        with self._lock:
            if mark is None or mark.exists() or self._closed:
                return False
            if mark.parent not in self._children:
                package = kernel_package(plugin.algorithm)
                family = [p.id for p in self._plugins if kernel_package(p.algorithm) == package]
                self._children[mark.parent] = start_rehearsal(
                    dict.fromkeys([plugin.id, *family]),
                    stderr=subprocess.DEVNULL,  # a fault shows again, with its message, in the real run
                )
            return self._children[mark.parent].poll() is None

    def start_next(self) -> bool:
        """Work through all the plugins, one child at a time, and say whether any work remains."""
        likeliest_first = sorted(self._plugins, key=lambda plugin: not plugin.recommended)
        return self.busy or any(map(self.start, likeliest_first))

    @property
    def busy(self) -> bool:
        with self._lock:
            return any(child.poll() is None for child in self._children.values())

    def waiting(self, run: "Run") -> "Steps[None]":
        """Until the kernels of its algorithm, and of those inside that, are compiled."""
        from fivetribes.contract.algorithm import Progress  # too slow for launch

        if run.settles:  # it imports every algorithm that it may try
            yield Progress(stage=tr("Loading {title}", title=run.plugin.title))
        plugins = plugins_of(run)
        # This run's data may be too large for what is being interpreted.
        for number, plugin in enumerate([*plugins, *self._interpreted]):
            stage = tr("Compiling {title} for this computer, once only", title=plugin.title)
            step, total = (number + 1, len(plugins)) if len(plugins) > max(1, number) else (0, None)
            while self.start(plugin):
                yield Progress(step, total, stage=stage)
                time.sleep(_POLL_SECONDS)

    def starting(self, run: "Run") -> "Steps[None]":
        """Like `waiting`, but a small table goes ahead at once if its algorithm can be interpreted."""
        from fivetribes.contract.interpreting import awaited

        plugin = run.plugin
        if not (plugin.interpretable and self.start(plugin) and _is_slight(run)):
            yield from self.waiting(run)
        elif package := kernel_package(plugin.algorithm):
            self._interpreted.append(plugin)
            awaited[package] = lambda: any(map(self.start, self._interpreted))

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for child in self._children.values():
                child.kill()  # Numba writes its cache by renaming, so nothing is left half written
                child.wait()
