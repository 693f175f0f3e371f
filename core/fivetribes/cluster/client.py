"""Talking to the scheduler. Any call may hang with the network, so all are made on a thread of their own."""

import logging
import pickle
import queue
import threading
import time
import warnings
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError
from importlib.metadata import version
from typing import TYPE_CHECKING, Any

from fivetribes.cluster.sameness import pack
from fivetribes.contract.algorithm import Progress, Steps
from fivetribes.contract.home import in_safe_mode
from fivetribes.errors import InputError, PluginFault
from fivetribes.translation import tr

if TYPE_CHECKING:
    from fivetribes.cluster.settings import Cluster

_POLL_SECONDS = 0.04
_SECONDS_TO_CONNECT = 10
_SECONDS_WITHOUT_WORKERS = 60
_SECONDS_BETWEEN_COUNTS = 2
_MOST_TASKS = 1000  # each costs the scheduler about a millisecond, so very many items go in batches

_clients: dict["Cluster", Any] = {}
_connecting = threading.Lock()
_CONNECTING = tr("Connecting to the cluster")


def mapping(
    cluster: "Cluster", job: Any, items: Sequence[Any], arrived: Callable[[int, Any], None], stage: str
) -> Steps[None]:
    errand, done = _Errand(cluster, job, items), 0
    threading.Thread(target=errand.run, name="cluster", daemon=True).start()
    try:
        while done < len(items):
            try:
                news = errand.news.get(timeout=_POLL_SECONDS)
            except queue.Empty:
                news = []
            if isinstance(news, Exception):
                raise news
            for position, result in news:
                arrived(position, result)
            done += len(news)
            yield Progress(done, len(items), stage=errand.delay or stage)
    finally:
        errand.dropped.set()


def checking(cluster: "Cluster") -> Steps[None]:
    """Carry out a trifle there, so that whatever is wrong shows now."""
    from fivetribes.cluster.remote import echo

    yield from cluster.mapping(echo, [0], lambda *_: None, tr("Trying the cluster"))


class _Errand:
    def __init__(self, cluster: "Cluster", job: Any, items: Sequence[Any]) -> None:
        self._cluster, self._job, self._items = cluster, job, items
        self.news: queue.SimpleQueue[list[tuple[int, Any]] | Exception] = queue.SimpleQueue()
        self.dropped = threading.Event()
        self.delay = _CONNECTING

    def run(self) -> None:
        try:
            self._carry_out(_client_of(self._cluster))
        except (OSError, CancelledError) as error:
            cause = f" ({error.__cause__ or error})" if isinstance(error, OSError) else ""
            state = tr("could not be reached") if self.delay == _CONNECTING else tr("was lost")
            self.news.put(
                InputError(
                    tr(
                        "The cluster at {address} {state}{cause}.",
                        address=self._cluster.address,
                        state=state,
                        cause=cause,
                    )
                )
            )
        except Exception as error:
            self.news.put(error)

    def _carry_out(self, client: Any) -> None:
        from distributed import as_completed

        safe_mode = in_safe_mode()

        # Nested functions travel whole, so the scheduler itself needs neither Five Tribes nor its plugins.
        def unpack(made_by: str, packed: bytes, needed: Any) -> Any:
            from fivetribes.cluster.remote import Parcel

            return Parcel(made_by, packed, needed, safe_mode)

        def carry_out(batch: bytes, parcel: Any) -> bytes:
            return parcel.carry_out(batch)

        numbered, size = list(enumerate(self._items)), -(-len(self._items) // _MOST_TASKS)
        batches = [pickle.dumps(numbered[first : first + size]) for first in range(0, len(numbered), size)]
        if self.dropped.is_set():
            return
        # As a task, not scattered, so that the scheduler can send it again if the worker that has it dies.
        parcel = client.submit(unpack, version("fivetribes"), *pack(self._job), pure=False)
        futures = client.map(carry_out, batches, parcel=parcel, pure=False, key="fivetribes")
        self.delay = ""
        try:
            self._collect(client, as_completed(futures, client.loop, with_results=True, raise_errors=False))
        finally:
            if client.status == "running":
                client.cancel([*futures, parcel])

    def _collect(self, client: Any, ending: Any) -> None:
        counted = staffed = time.monotonic()
        while not ending.is_empty() and not self.dropped.wait(_POLL_SECONDS / 4):
            for future, outcome in ending.next_batch(block=False):
                self.news.put(_results(future, outcome))
            if client.status != "running":
                raise CancelledError
            if (now := time.monotonic()) - counted > _SECONDS_BETWEEN_COUNTS:
                counted, staffed = now, now if client.nthreads() else staffed
                self.delay = "" if staffed == now else tr("Waiting for the cluster to have a worker")
                if now - staffed > _SECONDS_WITHOUT_WORKERS:
                    raise InputError(
                        tr(
                            "The cluster at {address} has had no worker for a minute.",
                            address=self._cluster.address,
                        )
                    )


def _results(future: Any, outcome: Any) -> list[tuple[int, Any]]:
    if future.cancelled():
        raise CancelledError
    if future.status == "error":
        if isinstance(error := outcome[1], ImportError):
            raise InputError(
                tr(
                    "Install Five Tribes and this plugin on every worker, and restart the workers ({error}).",
                    error=error,
                )
            )
        raise (
            error
            if isinstance(error, InputError)
            else PluginFault(tr("on the cluster, {error!r}", error=error))
        )
    return pickle.loads(outcome)


def _client_of(cluster: "Cluster") -> Any:
    """Connections are kept, since one run makes many requests."""
    from distributed import Client, Security

    with _connecting:
        if cluster not in _clients or _clients[cluster].status != "running":
            warnings.filterwarnings("ignore", "Sending large graph")
            logging.getLogger("distributed.client").setLevel(logging.CRITICAL)  # the run reports what matters
            files = {"ca_file": cluster.ca, "client_cert": cluster.certificate, "client_key": cluster.key}
            given = {f"tls_{name}": str(path) for name, path in files.items() if path}
            _clients[cluster] = Client(
                cluster.address,
                timeout=_SECONDS_TO_CONNECT,
                security=Security(require_encryption=bool(given), **given),
                set_as_default=False,
                direct_to_workers=False,  # only the scheduler that the user named is contacted
            )
        return _clients[cluster]
