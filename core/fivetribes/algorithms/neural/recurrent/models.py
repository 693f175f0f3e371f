"""What a recurrent network has learnt: to tag symbols, to forecast them, or to forecast numbers."""

from typing import Any, ClassVar

import numpy as np

from fivetribes.algorithms.neural.history import History
from fivetribes.algorithms.neural.recurrent.gauge import Gauge
from fivetribes.algorithms.neural.recurrent.lexicon import Lexicon
from fivetribes.algorithms.neural.recurrent.network import Reading, Unrolled
from fivetribes.contract.model import Model
from fivetribes.contract.pauses import Pauses
from fivetribes.contract.sequential import Forecaster, SequenceModel, Tagger
from fivetribes.contract.series import SeriesForecaster
from fivetribes.contract.soundness import require
from fivetribes.data.sequences import Sequences, positions_in
from fivetribes.translation import tr
from fivetribes.words import counted

CELL_NAMES = {"gru": "GRU", "lstm": "LSTM", "elman": "Elman"}


class RecurrentModel(Model):
    network: Unrolled
    history: History

    def caption(self) -> str:
        shape = self.network.shape
        return tr("{cell}, {units}", cell=CELL_NAMES[shape.cell], units=counted(shape.units, "unit"))

    def summary(self) -> dict[str, Any]:
        shape = self.network.shape
        found = {"cell": shape.cell, "units": shape.units, "directions": shape.directions}
        return found | {"weights": shape.weight_count, **self.history.summary()}

    def text(self) -> str:
        shape, history = self.network.shape, self.history
        weights = counted(shape.weight_count, "weight")
        reading = tr("It reads in both directions.") if shape.directions == 2 else tr("It reads forwards.")
        kept = tr(
            "The weights are from epoch {kept_epoch:,} of {epochs:,}.",
            kept_epoch=history.kept_epoch,
            epochs=history.epochs,
        )
        return "\n".join([tr("{caption}, {weights}", caption=self.caption(), weights=weights), reading, kept])


class SymbolReader(RecurrentModel, SequenceModel):
    lexicon: Lexicon

    forecasts: ClassVar[bool] = False  # then a last output stands for every symbol that is not an answer

    def verify(self) -> None:
        shape = self.network.shape
        require(
            self.answers
            and shape.table_rows == self.lexicon.rows
            and shape.outputs == len(self.answers) + self.forecasts
            and not (self.forecasts and shape.directions == 2),
            "its network does not fit its symbols",
        )

    def answering_tokens(self, sequences: Sequences) -> Pauses[np.ndarray]:
        return self._reading(sequences, lambda sums, _: sums[:, : len(self.answers)].argmax(axis=1))

    def states(self, sequences: Sequences) -> Pauses[np.ndarray]:
        """The hidden state from which each token is answered."""
        inputs = yield from self.lexicon.reading(sequences, self.forecasts)
        return (yield from self.network.states(inputs, self.network.windows(sequences.starts)))

    def _reading(self, sequences: Sequences, reading: Reading) -> Pauses[np.ndarray]:
        inputs = yield from self.lexicon.reading(sequences, self.forecasts)
        return (yield from self.network.answering(inputs, self.network.windows(sequences.starts), reading))

    def summary(self) -> dict[str, Any]:
        return super().summary() | {"vocabulary": len(self.lexicon.words)}


class RecurrentTagger(SymbolReader, Tagger):
    """Its `answers` are the tags."""


class RecurrentForecaster(SymbolReader, Forecaster):
    """Its `answers` are the commonest symbols."""

    forecasts: ClassVar[bool] = True

    def likelihoods(self, sequences: Sequences) -> Pauses[np.ndarray]:
        """The other symbols, and one more for all that were never seen, share the last output equally."""
        codes = np.append(positions_in(sequences.names, self.answers), 0)[sequences.symbols]

        def log_chance(sums: np.ndarray, tokens: np.ndarray) -> np.ndarray:
            sums = sums - sums.max(axis=1, keepdims=True)
            return sums[np.arange(len(sums)), codes[tokens]] - np.log(np.exp(sums).sum(axis=1, dtype=float))

        logs = yield from self._reading(sequences, log_chance)
        logs[codes < 0] -= np.log(max(0, len(self.lexicon.words) - len(self.answers)) + 1)
        return np.add.reduceat(logs * (sequences.symbols >= 0), sequences.starts[:-1])

    def notes(self) -> list[str]:
        if len(self.answers) == len(self.lexicon.words):
            return []
        return [tr("Only the {count:,} commonest symbols are ever forecast.", count=len(self.answers))]


class RecurrentSeries(RecurrentModel, SeriesForecaster):
    gauge: Gauge

    def verify(self) -> None:
        shape = self.network.shape
        found = (shape.inputs, shape.table_rows, shape.directions, shape.outputs)
        require(found == (self.gauge.inputs, 0, 1, 1), "its network does not fit a series")

    def forecasting(self, values: np.ndarray) -> Pauses[np.ndarray]:
        return self._forecasting(values, self._windows(values))

    def continuing(self, values: np.ndarray, steps: int) -> Pauses[np.ndarray]:
        """Each forecast is read as the next value. Only the last window is needed for it."""
        whole = np.append(values, np.empty(steps))
        for end in range(len(values), len(whole)):
            recent = self._ending(whole[:end], 1)
            whole[end] = (yield from self._forecasting(recent, self._windows(recent)[-1:]))[-1]
        return whole[len(values) :]

    def latest(self, values: np.ndarray, count: int) -> Pauses[tuple[np.ndarray, np.ndarray]]:
        """The forecast and the hidden state after each of the last `count` values."""
        recent = self._ending(values, count)
        windows = self._windows(recent)[-(count // self.network.stretch + 2) :]
        forecasts = yield from self._forecasting(recent, windows)
        states = yield from self.network.states((yield from self.gauge.reading(recent)), windows)
        return forecasts[-count:], states[-count:]

    def _forecasting(self, values: np.ndarray, windows: np.ndarray) -> Pauses[np.ndarray]:
        inputs = yield from self.gauge.reading(values)
        outputs = yield from self.network.answering(inputs, windows, lambda sums, _: sums[:, 0])
        return self.gauge.forecasts(values[-len(outputs) :], outputs)

    def _windows(self, values: np.ndarray) -> np.ndarray:
        return self.network.windows(np.array([0, len(values)]))

    def _ending(self, values: np.ndarray, last: int) -> np.ndarray:
        """All that the `last` states depend on, cut where a window would be."""
        first = max(0, len(values) - last - self.network.stretch - self.network.look_back - self.gauge.reach)
        return values[first - first % self.network.stretch :]

    def summary(self) -> dict[str, Any]:
        return super().summary() | {"period": self.gauge.period}

    def text(self) -> str:
        period = self.gauge.period
        seasons = tr("It also reads earlier seasons, {period:,} steps apart.", period=period or 0)
        return f"{super().text()}\n{seasons}" if period else super().text()
