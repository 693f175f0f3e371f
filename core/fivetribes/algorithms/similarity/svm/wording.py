"""A machine in words."""

from typing import TYPE_CHECKING

import numpy as np

from fivetribes.words import counted, quoted, short_number

if TYPE_CHECKING:
    from fivetribes.algorithms.similarity.svm.model import Machine

_MOST_LINES = _MOST_TERMS = 10
_SOLVERS = {"smo": "SMO", "linear": "The linear solver"}


def description(machine: "Machine") -> str:
    outcome, names = machine.outcome, [(machine.target.categories or ())[code] for code in machine.codes]
    heading = f"{str(machine.space)[0].upper()}{str(machine.space)[1:]}, C {short_number(machine.C)}"
    if len(names) > 2:
        heading += f"; {counted(len(machine.biases), 'machine')}, one for each pair of classes"
    elif not names:
        heading += f"; errors within ±{short_number(machine.epsilon, 3)} cost nothing"
    where = "inside the margin or beyond it" if names else "outside the tube"
    lines = [
        heading,
        f"{counted(len(machine.support), 'support vector')}, {machine.bounded.sum():,} of them {where}",
    ]
    counts = np.bincount(machine.owners, minlength=len(names))
    lines += _cut([f"  {name}: {count:,}" for name, count in zip(names, counts, strict=False)], len(names))
    ending = "converged" if outcome.converged else "had not converged"
    lines.append(
        f"{_SOLVERS[outcome.solver]} {ending} after {counted(outcome.iterations, 'iteration')}: "
        f"objective {short_number(outcome.objective)}, optimality gap {short_number(outcome.gap, 2)}"
    )
    if machine.is_linear and len(machine.biases):
        lines.append("Inputs are standardised, unless scale is off.")
        shown = range(min(len(machine.biases), _MOST_LINES))
        lines += _cut([_formula(machine, names, pair) for pair in shown], len(machine.biases))
    return "\n".join(lines)


def _cut(lines: list[str], count: int) -> list[str]:
    return lines[:_MOST_LINES] + [f"  … and {count - _MOST_LINES:,} more"] * (count > _MOST_LINES)


def _formula(machine: "Machine", names: list[str], pair: int) -> str:
    weights = machine.spread * machine.vectors[pair]
    constant = machine.middle + machine.spread * machine.biases[pair] - weights @ machine.space.centre
    formula = short_number(constant)
    for column in np.sort(np.argsort(-abs(weights), kind="stable")[:_MOST_TERMS]):
        sign = "-" if weights[column] < 0 else "+"
        formula += f" {sign} {short_number(abs(weights[column]))} × {machine.inputs[column]}"
    formula += " + smaller terms" * (len(weights) > _MOST_TERMS)
    if not names:
        return f"  {machine.target.name} = {formula}"
    first, second = (quoted(names[side]) for side in machine.duels.pairs[pair])
    return f"  {first} rather than {second} where {formula} > 0"


def notes(machine: "Machine") -> list[str]:
    outcome = machine.outcome
    if not outcome.ended:
        return ["It was stopped before it had converged, so its answers and probabilities are rough."]
    if outcome.converged:
        return []
    return [
        f"The solver did not converge: after {counted(outcome.iterations, 'iteration')} the optimality gap "
        f"was {short_number(outcome.gap, 2)}, and it should be below {short_number(outcome.tol, 2)}. "
        "Allow more iterations, lower C, or standardise the inputs."
    ]
