"""A machine in words."""

from typing import TYPE_CHECKING

import numpy as np

from fivetribes.translation import tr
from fivetribes.words import counted, quoted, short_number

if TYPE_CHECKING:
    from fivetribes.algorithms.similarity.svm.model import Machine

_MOST_LINES = _MOST_TERMS = 10
_SOLVERS = {"smo": "SMO", "linear": tr("The linear solver")}


def description(machine: "Machine") -> str:
    outcome, names = machine.outcome, [(machine.target.categories or ())[code] for code in machine.codes]
    heading = tr("{kernel}, C {C}", kernel=machine.space, C=short_number(machine.C))
    if len(names) > 2:
        heading += tr(
            "; {machines}, one for each pair of classes", machines=counted(len(machine.biases), "machine")
        )
    elif not names:
        heading += tr("; errors within ±{epsilon} cost nothing", epsilon=short_number(machine.epsilon, 3))
    vectors, count = counted(len(machine.support), "support vector"), machine.bounded.sum()
    lines = [
        heading,
        tr("{vectors}, {count:,} of them inside the margin or beyond it", vectors=vectors, count=count)
        if names
        else tr("{vectors}, {count:,} of them outside the tube", vectors=vectors, count=count),
    ]
    counts = np.bincount(machine.owners, minlength=len(names))
    lines += _cut([f"  {name}: {count:,}" for name, count in zip(names, counts, strict=False)], len(names))
    solver, iterations = _SOLVERS[outcome.solver], counted(outcome.iterations, "iteration")
    objective, gap = short_number(outcome.objective), short_number(outcome.gap, 2)
    lines.append(
        tr(
            "{solver} converged after {iterations}: objective {objective}, optimality gap {gap}",
            solver=solver,
            iterations=iterations,
            objective=objective,
            gap=gap,
        )
        if outcome.converged
        else tr(
            "{solver} had not converged after {iterations}: objective {objective}, optimality gap {gap}",
            solver=solver,
            iterations=iterations,
            objective=objective,
            gap=gap,
        )
    )
    if machine.is_linear and len(machine.biases):
        lines.append(tr("Inputs are standardised, unless scale is off."))
        shown = range(min(len(machine.biases), _MOST_LINES))
        lines += _cut([_formula(machine, names, pair) for pair in shown], len(machine.biases))
    return "\n".join(lines)


def _cut(lines: list[str], count: int) -> list[str]:
    return lines[:_MOST_LINES] + ["  " + tr("… and {count:,} more", count=count - _MOST_LINES)] * (
        count > _MOST_LINES
    )


def _formula(machine: "Machine", names: list[str], pair: int) -> str:
    weights = machine.spread * machine.vectors[pair]
    constant = machine.middle + machine.spread * machine.biases[pair] - weights @ machine.space.centre
    formula = short_number(constant)
    for column in np.sort(np.argsort(-abs(weights), kind="stable")[:_MOST_TERMS]):
        sign = "-" if weights[column] < 0 else "+"
        formula += f" {sign} {short_number(abs(weights[column]))} × {machine.inputs[column]}"
    formula += tr(" + smaller terms") * (len(weights) > _MOST_TERMS)
    if not names:
        return f"  {machine.target.name} = {formula}"
    first, second = (quoted(names[side]) for side in machine.duels.pairs[pair])
    return "  " + tr(
        "{first} rather than {second} where {formula} > 0", first=first, second=second, formula=formula
    )


def notes(machine: "Machine") -> list[str]:
    outcome = machine.outcome
    if not outcome.ended:
        return [tr("It was stopped before it had converged, so its answers and probabilities are rough.")]
    if outcome.converged:
        return []
    return [
        tr(
            "The solver did not converge: after {iterations} the optimality gap was {gap}, and it should be "
            "below {tol}. Allow more iterations, lower C, or standardise the inputs.",
            iterations=counted(outcome.iterations, "iteration"),
            gap=short_number(outcome.gap, 2),
            tol=short_number(outcome.tol, 2),
        )
    ]
