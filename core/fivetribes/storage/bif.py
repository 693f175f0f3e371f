"""Writes a Bayesian network as BIF, in the layout that bnlearn and pgmpy use."""

import json
import re
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING

from fivetribes.contract.algorithm import Progress, Steps
from fivetribes.contract.beliefs import Beliefs
from fivetribes.contract.pauses import quietly
from fivetribes.data.network import Network
from fivetribes.data.readers.bif import SUFFIX
from fivetribes.errors import InputError
from fivetribes.storage.files import AnyPath, refuse_inputs, replacing
from fivetribes.translation import tr

if TYPE_CHECKING:
    from fivetribes.running.run import Run

_PLAIN = re.compile(r"(?:[\w.+<=>%-]|/(?!/))+")  # other programs read these without quotes, and some only so


def saving(run: "Run", path: AnyPath) -> Steps[None]:
    if not isinstance(model := run.fitted.model, Beliefs):
        raise InputError(tr("{title} has no Bayesian network to save.", title=run.plugin.title))
    if Path(path).suffix.lower() != SUFFIX:
        raise InputError(
            tr(
                "A network is saved as BIF. Give {name} the ending {suffix}.",
                name=Path(path).name,
                suffix=SUFFIX,
            )
        )
    refuse_inputs(path, [run.source.origin])
    lines = _lines_of(model.network)
    with replacing(path) as file:
        writing = (file.write(f"{line}\n".encode(errors="backslashreplace")) for line in lines)
        yield from quietly(writing, Progress(stage="Saving"))


def _lines_of(network: Network) -> Iterator[str]:
    names = list(map(_spelt, network.names))
    states = [list(map(_spelt, own)) for own in network.states]
    yield from ("network unknown {", "}")
    for name, own in zip(names, states, strict=True):
        yield from (f"variable {name} {{", f"  type discrete [ {len(own)} ] {{ {', '.join(own)} }};", "}")
    for variable, parents in enumerate(network.parents):
        given = f" | {', '.join(names[parent] for parent in parents)}" if parents else ""
        yield f"probability ( {names[variable]}{given} ) {{"
        ways = product(*(states[parent] for parent in parents))
        for way, row in zip(ways, network.table(variable), strict=True):
            start = f"({', '.join(way)})" if parents else "table"
            yield f"  {start} {', '.join(map(repr, row.tolist()))};"
        yield "}"


def _spelt(name: str) -> str:
    return name if _PLAIN.fullmatch(name) else json.dumps(name, ensure_ascii=False)
