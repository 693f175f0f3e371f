"""Sequences and series that only a model with a memory can learn."""

import numpy as np

from fivetribes.algorithms.neural.recurrent.algorithm import Recurrent
from fivetribes.contract.algorithm import finish
from fivetribes.contract.series import Series
from fivetribes.data.sequences import Sequences
from support.markov import learnt

LAG = 10


def _sequences(symbols, tags=None):
    count, length = symbols.shape
    names = tuple(f"s{n}" for n in range(symbols.max() + 1))
    tag_names = () if tags is None else tuple(f"t{n}" for n in range(tags.max() + 1))
    tags = None if tags is None else tags.ravel().astype(np.int32)
    return Sequences(np.arange(count + 1) * length, symbols.ravel().astype(np.int32), names, tags, tag_names)


def echoed(rng, count, length, kinds):
    """Each tag is the symbol ten steps back. Also gives the tokens that have one."""
    symbols, late = rng.integers(kinds, size=(count, length)), np.arange(length) >= LAG
    return _sequences(symbols, np.where(late, np.roll(symbols, LAG, axis=1), kinds)), np.tile(late, count)


def cued(rng, count, cues, distractors, tagged, lead=0):
    """A cue, nine distractors, and a last token whose tag, or else whose symbol, goes with the cue."""
    symbols = rng.integers(2 * cues, 2 * cues + distractors, size=(count, lead + LAG + 1))
    symbols[:, lead] = rng.integers(cues, size=count)
    last = np.arange(symbols.shape[1]) == lead + LAG
    if not tagged:
        symbols[:, -1] = symbols[:, lead] + cues
    return _sequences(symbols, last * (symbols[:, [lead]] + 1) if tagged else None), np.tile(last, count)


def repeating(rng, length, kinds, change=0.2):
    """One sequence in which most symbols repeat the one ten steps back. Also gives those that do."""
    symbols, copied = (
        rng.integers(kinds, size=length),
        (rng.random(length) > change) & (np.arange(length) >= LAG),
    )
    for step in np.flatnonzero(copied):
        symbols[step] = symbols[step - LAG]
    return _sequences(symbols[None]), copied


def lagged(rng, length, rule, noise):
    """Each value is a `rule` of the one ten steps back, with noise."""
    values = rng.normal(0, noise, length)
    for step in range(LAG, length):
        values[step] += rule(values[step - LAG])
    return values


def seasonal(rng, length, period, trend=0.0, noise=0.1, smooth=True):
    """The season's spread is about 0.7, and the `trend` is the rise over the whole series."""
    season = np.sin(2 * np.pi * np.arange(period) / period + 1) if smooth else rng.normal(0, 0.7, period)
    return np.resize(season, length) + np.linspace(0, trend, length) + rng.normal(0, noise, length)


def share_right(make, seed, **parameters):
    """Of the tokens that `make` marks, in a second draw of its sequences."""
    rng = np.random.default_rng(seed)
    model, (unseen, marked) = learnt(Recurrent, make(rng)[0], seed, **parameters), make(rng)
    names, codes = (unseen.names, unseen.symbols) if unseen.tags is None else (unseen.tag_names, unseen.tags)
    said = np.array(model.answers)[finish(model.answering_tokens(unseen))]
    return np.mean((said == np.array(names)[codes])[marked])


def later_errors(values, seed, hint=0):
    """The RMSE on the last fifth, and that of repeating the last value."""
    known, size = len(values) * 4 // 5, np.abs(values).max()
    forecasts = finish(learnt(Recurrent, Series(values[:known], period=hint), seed).forecasting(values))
    misses = [(said[known - 1 : -1] - values[known:]) / size for said in (forecasts, values)]
    return [size * np.sqrt(np.mean(each**2)) for each in misses]
