"""The entries of BIF's probability blocks, as whole tables whose rows sum to 1."""

import numpy as np

from fivetribes.contract.pauses import Pauses
from fivetribes.data.network import Network
from fivetribes.data.readers.bif_blocks import Entry, Parser, Probability, as_names
from fivetribes.errors import unknown_name
from fivetribes.translation import tr
from fivetribes.words import counted, listed, quoted, short_number

_ROUNDING, _MOST_ROUNDING = 0.005001, 0.030001  # of one probability with two decimals, and of a row
_WORTH_A_NOTE = 1e-4
_EXACT = 1e-12  # such rows are left alone, so that a saved network comes back the same


class Tables:
    def __init__(self, parser: Parser, network: Network) -> None:
        self._error, self._network = parser.error, network
        self._codes = [{state: code for code, state in enumerate(states)} for states in network.states]
        self._rounded: list[str] = []
        self._turned: list[str] = []

    def notes(self) -> list[str]:
        notes = {
            tr("Some rows of {names} sum to 1 only within rounding, and were scaled."): self._rounded,
            tr(
                "Read the table of {names} row by row, since it does not sum to 1 in BIF's usual order."
            ): self._turned,
        }
        return [note.format(names=listed(names)) for note, names in notes.items() if names]

    def filling(self, variable: int, block: Probability) -> Pauses[np.ndarray]:
        network = self._network
        name, width = quoted(network.names[variable]), network.widths[variable]
        table = np.empty((network.table_sizes[variable] // width, width))
        places = np.full(len(table), -1)  # where in the text each row was given
        rows: np.ndarray | slice | int
        for entry in sorted(block.entries, key=lambda entry: entry.given == "default"):
            wanted = table.size if entry.given == "table" else width
            if len(entry.numbers) != wanted:
                has = counted(len(entry.numbers), "probability", "probabilities")
                raise self._error(
                    entry.at,
                    tr("has {has}, and {name} needs {wanted:,} there.", has=has, name=name, wanted=wanted),
                )
            if entry.given == "default":
                rows, repeated = places < 0, sum(each.given == "default" for each in block.entries) > 1
            else:
                rows = slice(None) if entry.given == "table" else self._row(variable, entry)
                repeated = places[rows].max() >= 0
            if repeated:
                raise self._error(
                    entry.at, tr("gives probabilities of {name} a second time. Remove one.", name=name)
                )
            table[rows] = self._whole(variable, entry) if entry.given == "table" else entry.numbers
            places[rows] = entry.at
            yield
        if places.min() < 0:
            which = name + self._when(variable, int(places.argmin()))
            raise self._error(
                block.at,
                tr(
                    "begins a table that has no probabilities of {which}. Add them, or a default.",
                    which=which,
                ),
            )
        return self._summing_to_one(variable, table, places)

    def _row(self, variable: int, entry: Entry) -> int:
        network, row = self._network, 0
        assert not isinstance(entry.given, str)
        parents = network.parents[variable]
        if len(states := as_names(entry.given, len(parents))) != len(parents):
            raise self._error(
                entry.at,
                tr(
                    "names {states}, and {name} has {parents}. Name one of each.",
                    states=counted(len(states), "state"),
                    name=quoted(network.names[variable]),
                    parents=counted(len(parents), "parent"),
                ),
            )
        for parent, state in zip(parents, states, strict=True):
            if (code := self._codes[parent].get(state)) is None:
                advice = unknown_name("state", state[:60], network.states[parent])
                raise self._error(
                    entry.at,
                    tr("does not fit {names}. {advice}", names=quoted(network.names[parent]), advice=advice),
                )
            row = row * network.widths[parent] + code
        return row

    def _whole(self, variable: int, entry: Entry) -> np.ndarray:
        """BIF lists the first state's probability in every row, then the second's."""
        numbers, width = np.array(entry.numbers), self._network.widths[variable]
        usual, turned = numbers.reshape(width, -1).T, numbers.reshape(-1, width)
        if _faulty(usual).any() and not _faulty(turned).any():
            self._turned.append(self._network.names[variable])
            return turned
        return usual

    def _summing_to_one(self, variable: int, table: np.ndarray, places: np.ndarray) -> np.ndarray:
        name = self._network.names[variable]
        if (faulty := _faulty(table)).any():
            row = int(faulty.argmax())
            which = f"{quoted(name)}{self._when(variable, row)}"
            if table[row].min() < 0:
                raise self._error(
                    places[row], tr("gives {which} a negative probability. Correct it.", which=which)
                )
            total = short_number(sum(table[row].tolist()))
            raise self._error(
                places[row],
                tr(
                    "has probabilities of {which} that sum to {total}. Make that 1.", which=which, total=total
                ),
            )
        sums = table.sum(axis=1, keepdims=True)
        if np.abs(sums - 1).max() > _WORTH_A_NOTE:
            self._rounded.append(name)
        return np.where(np.abs(sums - 1) > _EXACT, table / sums, table)

    def _when(self, variable: int, row: int) -> str:
        states = self._network.given(variable, row)
        return tr(" for the row ({states})", states=", ".join(states)) if states else ""


def _faulty(table: np.ndarray) -> np.ndarray:
    allowed = min(_ROUNDING * table.shape[1], _MOST_ROUNDING)
    return (np.abs(table.clip(0, 2).sum(axis=1) - 1) > allowed) | (table.min(axis=1) < 0)
