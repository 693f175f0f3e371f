"""Saving and opening large projects. Each job also says how long it ever kept another thread waiting."""

import gc
import sys
import tempfile
import threading
import time
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.harness import OURS, Job

TEN_RUNS = [
    *(("cart", {"pruning": "none", "max_depth": depth}) for depth in (4, 8, None)),
    ("c45", {"max_depth": 10}),
    ("id3", {"max_depth": 6}),
    *(("mlp", {"epochs": 1, "hidden_layer_sizes": (units,)}) for units in (8, 32)),
    *(("perceptron", {"epochs": epochs}) for epochs in (1, 2)),
    ("baseline", {}),
]


def numbers(rows, columns, *more):
    from fivetribes.data.table import Column, Table

    rng = np.random.default_rng(0)
    inputs = [Column(f"x{number}", "number", rng.normal(size=rows)) for number in range(columns)]
    y = (inputs[0].values + inputs[1].values + rng.normal(size=rows) > 0).astype(np.int32)
    return Table((*inputs, *more, Column("y", "category", y, ("no", "yes"), "target")))


def fitted(table, settings, **options):
    import fivetribes

    return [fivetribes.fit(name, table, **parameters, **options) for name, parameters in settings]


def long_table():
    return fitted(numbers(1_000_000, 20), TEN_RUNS, holdout=0.2)


def wide_table():
    return fitted(numbers(200, 5000), TEN_RUNS, holdout=0.2)


def many_texts():
    from fivetribes.data.table import Column

    texts = tuple(f"第{number}号 was seen and sent home" for number in range(1_000_000))
    column = Column("note", "category", np.arange(len(texts), dtype=np.int32), texts)
    return fitted(numbers(len(texts), 2, column), [("baseline", {}), ("perceptron", {"epochs": 1})])


def many_runs():
    return fitted(numbers(500, 10), [("cart", {"max_depth": 2 + n % 9}) for n in range(300)], cv=3)


def many_itemsets():
    baskets = [np.flatnonzero(row) for row in np.random.default_rng(0).random((300, 24)) < 0.9]
    return fitted(
        baskets, [("fp-growth", {"min_support": 0.2, "min_confidence": 0.9, "max_results": 5_000_000})]
    )


def longest_wait(work):
    """As in the window: the work is on another thread, switches are frequent and the collector is off."""
    sys.setswitchinterval(0.001)
    gc.disable()
    thread, longest, last = threading.Thread(target=work), 0.0, time.perf_counter()
    thread.start()
    while thread.is_alive():
        time.sleep(0.001)
        longest, last = max(longest, (now := time.perf_counter()) - last), now
    gc.enable()
    return longest


def contender(make, action):
    import fivetribes
    from fivetribes.contract.algorithm import finish
    from fivetribes.storage import packing, parts
    from fivetribes.storage.manifest import members_of
    from fivetribes.storage.members import writing_folder

    scratch = tempfile.TemporaryDirectory()
    project = fivetribes.save(Path(scratch.name, "work.tribes"), *make())

    def save():
        parts._parts.clear()  # as the first time
        packing._array_names.clear()
        project.save(Path(scratch.name, "work.tribes"))

    def load():
        assert all(
            isinstance(run, fivetribes.Run) for run in fivetribes.load(Path(scratch.name, "work.tribes")).runs
        )

    def autosave():
        finish(writing_folder(Path(scratch.name, "recovery"), members_of(project, project.path.parent)))

    work = {"Save": save, "Open": load, "Autosave again": autosave}[action]
    megabytes = project.path.stat().st_size / 1e6
    return work, lambda _: f"{megabytes:,.0f} MB file, longest wait {1000 * longest_wait(work):.0f} ms"


PROJECTS = {
    "1M x 20, ten runs": long_table,
    "200 x 5,000, ten runs": wide_table,
    "1M different texts": many_texts,
    "300 runs": many_runs,
    "5M itemsets and 5M rules": many_itemsets,
}
JOBS = [
    Job(f"{action}: project of {name}", {OURS: partial(contender, make, action)})
    for name, make in PROJECTS.items()
    for action in ("Save", "Open", "Autosave again")
]
