"""What runs on a cluster's workers."""

import pickle
from contextlib import closing
from functools import cached_property
from importlib.metadata import version
from typing import Any

from fivetribes.cluster.sameness import Code, require_same
from fivetribes.contract.algorithm import Progress, Steps
from fivetribes.contract.discovery import installed
from fivetribes.contract.threads import use_threads
from fivetribes.errors import InputError
from fivetribes.translation import tr


class Parcel:
    """A job, which each worker opens once."""

    def __init__(self, made_by: str, packed: bytes, needed: dict[str, Code], safe_mode: bool) -> None:
        self._made_by, self._packed, self._needed, self._safe_mode = made_by, packed, needed, safe_mode

    def __reduce__(self) -> Any:
        return Parcel, (self._made_by, self._packed, self._needed, self._safe_mode)

    def __sizeof__(self) -> int:
        return len(self._packed)

    @cached_property
    def _job(self) -> Any:
        if (here := version("fivetribes")) != self._made_by:
            raise InputError(
                tr(
                    "A worker of the cluster has Five Tribes {here}, and this computer has {made_by}. "
                    "Install the same version everywhere.",
                    here=here,
                    made_by=self._made_by,
                )
            )
        if not self._safe_mode:
            installed()  # which makes plugins in the user's folder importable
            require_same(self._needed)
        return pickle.loads(self._packed)

    def carry_out(self, batch: bytes) -> bytes:
        from distributed import get_worker

        use_threads(1)  # the worker runs a task on each of its cores
        worker, results = get_worker(), []
        task = worker.state.tasks[worker.get_current_task()]

        def doing() -> Steps[None]:
            for position, item in pickle.loads(batch):
                results.append((position, (yield from job(item))))

        job = self._job
        with closing(doing()) as steps:
            for _ in steps:
                if task.state == "cancelled":  # Dask cannot interrupt a task, so Stop relies on this
                    raise InputError(tr("The run was stopped."))
        return pickle.dumps(results)


def echo(item: Any) -> Steps[Any]:
    yield Progress()
    return item
