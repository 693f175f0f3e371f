"""A Bayesian network from the text form of BIF. See docs/files.md."""

import math
import re
from collections import Counter
from dataclasses import replace

import numpy as np

from fivetribes.contract.algorithm import Progress, Steps
from fivetribes.contract.pauses import Pauses, relayed, seldom
from fivetribes.data.network import MOST_PARENTS, MOST_PROBABILITIES, MOST_STATES, MOST_VARIABLES, Network
from fivetribes.data.readers.bif_blocks import GAP, Parser, Probability, as_names
from fivetribes.data.readers.bif_tables import Tables
from fivetribes.data.readers.job import Job
from fivetribes.data.readers.text import Text
from fivetribes.errors import InputError, unknown_name
from fivetribes.translation import tr
from fivetribes.words import quoted

SUFFIX = ".bif"
MOST_BYTES = 300_000_000  # room for the most probabilities, written in full

_MOST_NAMES_IN_CYCLE = 8
_OPENING = re.compile(
    rf"{GAP}(?:network|variable)\b[^{{}},;\t\n]*+{GAP}\{{{GAP}(?:\}}|property\b|type\b)",
    re.DOTALL | re.IGNORECASE,
)


def is_bif(text: Text) -> bool:
    return text.suffix == SUFFIX or bool(_OPENING.match(text.first))


def read_network(text: Text, job: Job) -> Steps[Network]:
    if text.first.lstrip().startswith("<"):
        raise InputError(
            tr("{name} is XML. Save the network in the text form of BIF instead.", name=job.name)
        )
    whole = yield from text.whole(MOST_BYTES, tr("a network"), tr("Keep fewer variables."))
    if job.glance and text.size > len(whole.encode()):  # the last block may be cut in two
        return Network((), (), (), np.empty(0))
    parser = Parser(whole, job.name)
    reading = seldom(_network(parser, job))
    return (yield from relayed(reading, lambda _: Progress(parser.at, len(whole), stage="Reading")))


def _network(parser: Parser, job: Job) -> Pauses[Network]:
    yield from parser.parsing()
    positions = _positions(parser)
    blocks, parents = _blocks(parser, positions)
    states = tuple(tuple(variable.states) for variable in parser.variables)
    network = Network(tuple(positions), states, parents, np.empty(0), job.name)
    _refuse_cycle(parser, network, blocks)
    if sum(sizes := network.table_sizes) > MOST_PROBABILITIES:
        largest = sizes.index(max(sizes))
        raise parser.error(
            blocks[largest].at,
            tr(
                "has a table of about 10^{log10:.0f} probabilities, and the limit for all the tables is "
                "{most_probabilities:,}. Give {names} fewer parents.",
                log10=math.log10(max(sizes)),
                most_probabilities=MOST_PROBABILITIES,
                names=quoted(network.names[largest]),
            ),
        )
    tables, filled = Tables(parser, network), []
    for variable, block in enumerate(blocks):
        filled.append((yield from tables.filling(variable, block)).ravel())
    return replace(network, probabilities=np.concatenate(filled), notes=(*job.notes, *tables.notes()))


def _positions(parser: Parser) -> dict[str, int]:
    if not parser.variables:
        raise InputError(tr("{file} declares no variables, so it holds no network.", file=parser.file))
    if (count := len(parser.variables)) > MOST_VARIABLES:
        raise InputError(
            tr(
                "{file} has {count:,} variables, and the limit is {most_variables:,}.",
                file=parser.file,
                count=count,
                most_variables=MOST_VARIABLES,
            )
        )
    positions: dict[str, int] = {}
    for at, name, states in parser.variables:
        if name in positions:
            raise parser.error(
                at, tr("declares {name} a second time. Rename or remove one.", name=quoted(name))
            )
        if len(states) > MOST_STATES:
            raise parser.error(
                at,
                tr(
                    "lists {count:,} states, and the limit is {most_states:,}.",
                    count=len(states),
                    most_states=MOST_STATES,
                ),
            )
        if len(set(states)) < len(states):
            twice = quoted(Counter(states).most_common(1)[0][0])
            raise parser.error(
                at,
                tr(
                    "gives {name} the state {twice} twice. Rename or remove one.",
                    name=quoted(name),
                    twice=twice,
                ),
            )
        positions[name] = len(positions)
    return positions


def _blocks(
    parser: Parser, positions: dict[str, int]
) -> tuple[list[Probability], tuple[tuple[int, ...], ...]]:
    """Each variable's probabilities, and its parents."""
    found: dict[int, tuple[Probability, tuple[int, ...]]] = {}
    for block in parser.probabilities:
        names = as_names(block.family, len(block.family))
        if not all(name in positions for name in names):
            names = as_names(block.family, -1)
        for name in names or [""]:
            if name not in positions:
                advice = unknown_name("variable", name[:60], positions)
                raise parser.error(
                    block.at, tr("names a variable that is not declared. {advice}", advice=advice)
                )
        child, *parents = map(positions.__getitem__, names)
        if child in found:
            raise parser.error(
                block.at, tr("gives {names} a second table. Remove one.", names=quoted(names[0]))
            )
        if len(set(parents)) < len(parents):
            raise parser.error(
                block.at, tr("names a parent of {names} twice. Remove one.", names=quoted(names[0]))
            )
        if len(parents) > MOST_PARENTS:
            raise parser.error(
                block.at,
                tr(
                    "names {count:,} parents, and the limit is {most_parents}.",
                    count=len(parents),
                    most_parents=MOST_PARENTS,
                ),
            )
        found[child] = block, tuple(parents)
    for position, (at, name, _) in enumerate(parser.variables):
        if position not in found:
            raise parser.error(
                at, tr("declares {name}, which has no probability block. Add one.", name=quoted(name))
            )
    blocks, every = zip(*map(found.__getitem__, positions.values()), strict=True)
    return list(blocks), every


def _refuse_cycle(parser: Parser, network: Network, blocks: list[Probability]) -> None:
    if not (stuck := set(range(len(network))) - set(network.order)):
        return
    climbed: dict[int, int] = {}
    variable = min(stuck)
    while variable not in climbed:
        climbed[variable] = len(climbed)
        variable = next(parent for parent in network.parents[variable] if parent in stuck)
    cycle = [variable, *reversed(list(climbed)[climbed[variable] :])]
    names = [quoted(network.names[each]) for each in cycle]
    if len(names) > _MOST_NAMES_IN_CYCLE:
        names[_MOST_NAMES_IN_CYCLE - 2 : -1] = ["…"]
    at = max(blocks[each].at for each in cycle)
    raise parser.error(
        at, tr("closes a cycle: {names}. Remove one of these arrows.", names=" → ".join(names))
    )
