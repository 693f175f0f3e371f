"""The perceptron's rule, for the first mistake of a step."""

import numpy as np

from fivetribes.algorithms.neural.examples import Examples
from fivetribes.algorithms.neural.perceptron_rule import present
from fivetribes.contract.working import Working, figure, term
from fivetribes.data.dataset import Dataset
from fivetribes.translation import tr
from fivetribes.words import counted, quoted


def correction_working(
    data: Dataset, examples: Examples, rate: float, rows: np.ndarray, before: np.ndarray
) -> Working:
    after = before.copy()
    row = next((row for at, row in enumerate(rows) if present(after, examples, rate, rows, at, at + 1)), None)
    if row is None:
        seen = {"rows": counted(len(rows), "row"), "number": _number(data, rows[0])}
        return Working(
            tr("It makes no mistake in {rows}, starting with row {number:,}, so no weight changes.", **seen)
        )
    inputs, right = np.append(examples.inputs[row], 1.0), int(data.y[row])
    sums, step = before @ inputs, rate * float(examples.weights[row])
    if len(before) == 1:
        unit, given, sign = 0, 1 - right, "+" if right else "−"
        rule = f"w · x = {figure(sums[0])}; w ← w {sign} η x"
    else:
        unit, given, sign = right, int(sums.argmax()), "+"
        names = {"right": quoted(data.classes[right]), "given": quoted(data.classes[given])}
        rule = tr("w ← w + η x for {right}, shown here, and w ← w − η x for {given}", **names)
    sentence = tr(
        "The first mistake of this step is row {number:,}: it answers {given}, and the truth is {right}.",
        number=_number(data, row),
        given=quoted(data.classes[given]),
        right=quoted(data.classes[right]),
    )
    labels = [*(feature.name for feature in data.features), tr("bias")]
    old, new = before[unit], after[unit]
    numbers = f"{labels[0]}: {figure(old[0])} {sign} {figure(step)} × {term(inputs[0])} = {figure(new[0])}"
    columns = (tr("Weight"), tr("Input x"), tr("Before"), tr("After"))
    return Working(sentence, [rule, numbers], columns, list(zip(labels, inputs, old, new, strict=True)), 0)


def _number(data: Dataset, row: int) -> int:
    """As the user's table numbers it."""
    return 1 + int(row if data.rows is None else data.rows[row])
