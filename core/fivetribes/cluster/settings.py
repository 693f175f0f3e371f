"""A cluster's address and certificates."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Self

from fivetribes.contract.algorithm import Result, Steps
from fivetribes.contract.executor import LOCAL, Executor, Item
from fivetribes.errors import InputError
from fivetribes.storage.files import AnyPath
from fivetribes.translation import tr

_ADDRESS = re.compile(r"(?:(tcp|tls)://)?([\w.-]+|\[[\da-f:.]+\])(?::(\d{1,5}))?/?", re.IGNORECASE)
_THIS_COMPUTER = re.compile(r"localhost|127(\.\d+){3}|\[::1\]", re.IGNORECASE)
_USUAL_PORT = 8786


@dataclass(frozen=True)
class Cluster(Executor):
    """A Dask scheduler. For TLS, give the authority's certificate, your own, and its key if that is apart."""

    address: str
    ca: AnyPath | None = None
    certificate: AnyPath | None = None
    key: AnyPath | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "address", self._full_address())

    def checked(self) -> Self:
        for path in filter(None, (self.ca, self.certificate, self.key)):
            if not Path(path).is_file():
                raise InputError(tr("There is no file {path}.", path=path))
        if find_spec("distributed") is None:
            raise InputError(
                tr("A cluster needs Dask. Install Five Tribes with its extra, as in “.[cluster]”.")
            )
        return self

    def _full_address(self) -> str:
        if not (address := str(self.address).strip()):
            raise InputError(tr("Give the scheduler's address, such as tls://node1:8786."))
        found = _ADDRESS.fullmatch(address)
        if found is None or not 0 < int(found[3] or _USUAL_PORT) < 2**16:
            raise InputError(
                tr(
                    "“{address}” is not a scheduler's address, such as tls://node1:8786.",
                    address=self.address,
                )
            )
        secured = bool(self.ca or self.certificate or self.key)
        scheme, place = (found[1] or "").lower(), f"{found[2]}:{found[3] or _USUAL_PORT}"
        if secured and scheme == "tcp":
            raise InputError(
                tr("A tcp:// address is not encrypted. With certificates, write tls:// instead.")
            )
        if (secured or scheme == "tls") and not (self.ca and self.certificate):
            raise InputError(
                tr("TLS needs two files: the certificate authority's, and your own certificate.")
            )
        if not (secured or scheme or _THIS_COMPUTER.fullmatch(found[2])):
            raise InputError(
                tr(
                    "Your rows would go to {found} unencrypted. Give TLS certificates or, on a network that "
                    "you trust, write tcp://{place}.",
                    found=found[2],
                    place=place,
                )
            )
        return f"{'tls' if secured else 'tcp'}://{place}"

    def mapping(
        self,
        job: Callable[[Item], Steps[Result]],
        items: Sequence[Item],
        arrived: Callable[[int, Result], None],
        stage: str,
    ) -> Steps[None]:
        from fivetribes.cluster.client import mapping

        return mapping(self.checked(), job, items, arrived, stage)


def executor_for(cluster: Any) -> Executor:
    """From None, an address or an Executor."""
    if cluster is None:
        return LOCAL
    executor = cluster if isinstance(cluster, Executor) else Cluster(cluster)
    return executor.checked() if isinstance(executor, Cluster) else executor
