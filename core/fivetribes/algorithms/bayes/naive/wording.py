"""A naive Bayes model for the terminal."""

from typing import TYPE_CHECKING

import numpy as np
from rich.cells import cell_len, set_cell_size

from fivetribes.algorithms.bayes.likelihoods import Tables
from fivetribes.algorithms.bayes.naive.likelihoods import Bells
from fivetribes.algorithms.bayes.naive.telling import telling_inputs, telling_words
from fivetribes.translation import tr
from fivetribes.words import counted, joined, listed, percent, quoted, short_number

if TYPE_CHECKING:
    from fivetribes.algorithms.bayes.naive.model import NaiveBayesModel

_MOST_CLASSES, _MOST_INPUTS, _MOST_VALUES, _WORDS_PER_CLASS = 5, 12, 6, 10
_WIDEST_CELL = 28


def written(model: "NaiveBayesModel") -> str:
    shown = np.sort(np.argsort(-model.sizes, kind="stable")[:_MOST_CLASSES])
    rows = [["", *(model.classes[code] for code in shown)], [tr("prior"), *map(percent, model.priors[shown])]]
    inputs = telling_inputs(model)[0]
    for column in inputs[:_MOST_INPUTS]:
        rows += _rows_for(model, column, shown)
    lines = _aligned(rows)
    if len(inputs) > _MOST_INPUTS:
        lines.append(tr("and {inputs}", inputs=counted(len(inputs) - _MOST_INPUTS, "less telling input")))
    if len(shown) < len(model.classes):
        lines.append(
            tr(
                "These are the largest {shown} of {total:,} classes.",
                shown=len(shown),
                total=len(model.classes),
            )
        )
    if words := telling_words(model, _WORDS_PER_CLASS * len(model.classes)):
        lines += [
            "",
            tr(
                "The most telling of {words}, and how much commoner each is:",
                words=counted(model.word_count, "word"),
            ),
        ]
        for code in shown:
            own = [f"{w.name} ×{short_number(w.ratio, 2)}" for w in words if w.code == code][
                :_WORDS_PER_CLASS
            ]
            lines += [tr("  in {name}: {words}", name=quoted(model.classes[code]), words=joined(own))] * bool(
                own
            )
    return "\n".join(lines)


def _rows_for(model: "NaiveBayesModel", column: int, shown: np.ndarray) -> list[list[str]]:
    feature, (part, at) = model.features[column], model.place_of(column)
    if isinstance(part, Bells):
        means, spreads = part.in_own_units(at)
        return [[feature.name, *(f"{short_number(means[c])} ± {short_number(spreads[c], 3)}" for c in shown)]]
    assert isinstance(part, Tables) and feature.categories is not None
    codes, chances = part.commonest(at, _MOST_VALUES)
    rows = [
        [f"  {feature.categories[c]}", *map(percent, own[shown])]
        for c, own in zip(codes, chances, strict=True)
    ]
    more = part.values_seen(at) - len(codes)
    return [[feature.name], *rows, *[[tr("  and {more:,} more", more=more)]] * (more > 0)]


def _aligned(rows: list[list[str]]) -> list[str]:
    rows = [[_cut(cell) for cell in row] for row in rows]
    widths = [max(cell_len(row[at]) for row in rows if at < len(row)) for at in range(len(rows[0]))]
    return [
        (
            set_cell_size(name, widths[0])
            + "".join(
                " " * (3 + width - cell_len(cell)) + cell
                for cell, width in zip(cells, widths[1:], strict=False)
            )
        ).rstrip()
        for name, *cells in rows
    ]


def _cut(text: str) -> str:
    text = " ".join(text.splitlines())
    return text if cell_len(text) <= _WIDEST_CELL else set_cell_size(text, _WIDEST_CELL - 1) + "…"


def notes(model: "NaiveBayesModel") -> list[str]:
    used = {column for part in model.parts for column in part.columns.tolist()}
    names = [feature.name for at, feature in enumerate(model.features) if at not in used]
    return [tr("Left out {names}, which never varied.", names=listed(names))] if names else []
