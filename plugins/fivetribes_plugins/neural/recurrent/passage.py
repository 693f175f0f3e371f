"""What a network made of one stretch of its data, or of something typed."""

from typing import Any, NamedTuple

import numpy as np
from PySide6.QtGui import QColor

from fivetribes.algorithms.neural.recurrent.models import RecurrentSeries, SymbolReader
from fivetribes.contract.pauses import Pauses
from fivetribes.contract.series import Series
from fivetribes.data.sequences import Sequences
from fivetribes.data.typed import split_symbols
from fivetribes_desktop import theme

MOST_STEPS = 100


class Choice(NamedTuple):
    """It is the run's selection, so that every view shows the same passage."""

    number: int = 0
    typed: str = ""


class Passage(NamedTuple):
    """A row for each step. Numbers are NaN, and texts empty, where there is nothing."""

    first: int  # the number of its first step, from 1
    read: Any
    answers: Any
    truth: Any
    states: np.ndarray


def choice_in(value: Any) -> Choice:
    return value if isinstance(value, Choice) else Choice()


def reading(model: Any, data: Any, choice: Choice) -> Pauses[Passage | None]:
    """None where a project was saved without its data, and nothing is typed."""
    if isinstance(model, RecurrentSeries):
        return None if data is None else (yield from _of_series(model, data))
    if words := split_symbols(choice.typed, model.lexicon.positions)[:MOST_STEPS]:
        return (yield from _of_symbols(model, words, [""] * len(words)))
    if data is None:
        return None
    start, end = data.starts[min(choice.number, len(data) - 1) :][:2]
    part = slice(start, min(end, start + MOST_STEPS))
    words = _named(data.symbols[part], data.names)
    return (
        yield from _of_symbols(
            model, words, [] if data.tags is None else _named(data.tags[part], data.tag_names)
        )
    )


def _named(codes: np.ndarray, names: tuple[str, ...]) -> list[str]:
    return [names[code] if code >= 0 else "" for code in codes.tolist()]


def _of_symbols(model: SymbolReader, words: list[str], tags: list[str]) -> Pauses[Passage]:
    """A forecaster has one more step, with its forecast of what follows the last symbol."""
    tokens = words + [""] * model.forecasts
    symbols = np.array([place if word else -1 for place, word in enumerate(tokens)], np.int32)
    sequence = Sequences(np.array([0, len(tokens)]), symbols, tuple(tokens))
    answers = _named((yield from model.answering_tokens(sequence)), model.answers)
    states = yield from model.states(sequence)
    if model.forecasts:
        return Passage(1, words, answers[1:], tokens[1:], states[1:])
    return Passage(1, words, answers, tags, states)


def _of_series(model: RecurrentSeries, data: Series) -> Pauses[Passage]:
    steps = min(MOST_STEPS, len(data))
    forecasts, states = yield from model.latest(data.values, steps)
    values = data.values[-steps:]
    return Passage(len(data) - steps + 1, values, forecasts, np.append(values[1:], np.nan), states)


def poles() -> tuple[QColor, QColor]:
    """The colours of negative and positive states."""
    return theme.class_colour(1), QColor(theme.current().accent)


def coloured(states: np.ndarray) -> np.ndarray:
    """Red, green, blue and opacity. Each unit has its own scale, or the slow ones would be blank."""
    pixels = np.array([colour.getRgb() for colour in poles()], np.uint8)[(states > 0).astype(int)]
    sizes = np.abs(states)
    pixels[..., 3] = 255 * np.sqrt(sizes / sizes.max(axis=0, initial=1e-6))
    return pixels
