"""A linear model in words: its table for the terminal, and the notes that a reader needs."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from rich.cells import cell_len, set_cell_size

from fivetribes.algorithms.regression.linear.inference import Coefficients, as_odds
from fivetribes.algorithms.regression.linear.surveying import Omissions
from fivetribes.words import counted, listed, quoted, short_number

if TYPE_CHECKING:
    from fivetribes.algorithms.regression.linear.models import LinearModel

_MOST_LINES, _MOST_MOVES, _MOST_NAMED, _WIDEST_NAME = 60, 30, 10, 40
_FIGURES = {
    "r_squared": "R²",
    "adj_r_squared": "adjusted R²",
    "sigma": "residual standard error",
    "f_statistic": "F",
    "deviance": "deviance",
    "null_deviance": "null deviance",
    "aic": "AIC",
}
_HELD = "A slight penalty keeps the estimates finite"
_ENDINGS = {
    "exact": "The terms fit the target exactly. With no error to test them against, there are no p-values.",
    "separated": f"The inputs separate the classes perfectly, so the likelihood has no maximum. {_HELD}, and "
    "there are no standard errors or p-values.",
    "large": "There are too many coefficients to work out standard errors or p-values.",
    "unsettled": "The fit did not converge, so there are no standard errors or p-values. Allow more "
    "iterations, or choose a stronger penalty.",
}
_STARTS = {
    "too many terms": "There are too few rows to fit every column at once, so the search began with none and "
    "could take one term for every two rows. It is apt to pick up noise here: BIC or the lasso is safer.",
    "separated": "All the columns together separate classes perfectly, so the search began with none.",
}


class Figure(NamedTuple):
    """A column of the table."""

    title: str
    values: np.ndarray
    spell: Callable[[Any], str]
    help: str


def number(value: float) -> str:
    return "–" if np.isnan(value) else short_number(value + 0.0)


def ratio(value: float) -> str:
    """Near 1, as for a column in small units, the digits that matter come later."""
    return short_number(value, 7) if abs(value - 1) < 0.002 else number(value)


def chance(value: float) -> str:
    return "<0.0001" if value < 1e-4 else "–" if np.isnan(value) else f"{value:.4f}"


def figures_of(table: Coefficients) -> list[Figure]:
    aim = "log of the odds" if table.odds else "prediction"
    found = [Figure("Estimate", table.estimates, number, f"The change in the {aim} when the term rises by 1")]
    if table.tested:
        found += [
            Figure("Std. error", table.errors, number, "How far the estimate would vary between samples"),
            Figure("z" if table.odds else "t", table.statistics, number, "The estimate over its error"),
            Figure(
                "p-value", table.p_values, chance, "The chance of so large an estimate with no real effect"
            ),
        ]
    low, high, what, spell = table.low, table.high, "estimate", number
    if table.odds:
        low, high, what, spell = as_odds(low), as_odds(high), "odds ratio", ratio
        meaning = "What the odds are multiplied by when the term rises by 1"
        found.append(Figure("Odds ratio", as_odds(table.estimates), ratio, meaning))
    if table.tested:
        found.append(Figure("95% from", low, spell, f"The low end of the {what}'s 95% confidence interval"))
        found.append(Figure("95% to", high, spell, f"The high end of the {what}'s 95% confidence interval"))
    return found


def heading(model: "LinearModel") -> str:
    rows = counted(model.rows, "row") + f" ({model.omissions.rows:,} left out)" * bool(model.omissions.rows)
    if model.target.categories is None:
        what, strength = f"Predicts {quoted(model.target.name)}", "alpha"
    else:
        each = quoted(model.equations[0]) if len(model.equations) == 1 else "each class"
        against = getattr(model, "reference", None)
        what, strength = f"Log odds of {each}" + (f" against {quoted(against)}" if against else ""), "C"
    penalty = f", {model.penalty} with {strength} = {short_number(model.strength, 3)}"
    return f"{what}, from {rows}{penalty * (model.penalty != 'none')}."


def goodness(model: "LinearModel") -> str:
    parts = []
    for key, title in _FIGURES.items():
        if np.isfinite(value := model.figures.get(key, np.nan)):
            parts.append(f"{title} {short_number(value, 5 if key == 'aic' else 4)}")
            if key == "f_statistic":
                parts[-1] += f" (p {chance(model.figures.get('f_p_value', np.nan))})"
    return " · ".join(parts)


def written_out(model: "LinearModel") -> str:
    table, lines = model.table(), []
    if moves := model.moves:
        steps = [
            [step, f"{value:,.2f}"] for step, value in zip(("start", *moves.path), moves.values, strict=True)
        ]
        lines += [*_aligned([["Step", moves.criterion.upper()], *steps[:_MOST_MOVES]])]
        lines += [*_more(len(steps) - _MOST_MOVES), ""]
    figures = figures_of(table)
    shown = np.flatnonzero(table.estimates) if model.penalty == "lasso" else np.arange(len(table))
    cells = [[table.name(at), *(f.spell(f.values[at]) for f in figures)] for at in shown[:_MOST_LINES]]
    lines += [heading(model), *_aligned([["Term", *(figure.title for figure in figures)], *cells])]
    lines += _more(len(shown) - _MOST_LINES)
    if zeros := len(table) - len(shown):
        lines.append(f"The lasso set {counted(zeros, 'coefficient')} to 0.")
    return "\n".join([*lines, goodness(model)]).rstrip()


def _more(count: int) -> list[str]:
    return [f"… and {count:,} more"] * (count > 0)


def _aligned(rows: list[list[str]]) -> list[str]:
    first, *others = (max(map(cell_len, column)) for column in zip(*rows, strict=True))
    first = min(first, _WIDEST_NAME)
    lines = []
    for name, *cells in rows:
        line = " ".join(name.split())
        line = set_cell_size(line, first) if cell_len(line) <= first else set_cell_size(line, first - 1) + "…"
        lines.append("  ".join([line, *map(str.rjust, cells, others)]))
    return lines


def notes_on(model: "LinearModel") -> list[str]:
    notes = [_ending(model), *_left_out(model.omissions, model.rows)]
    if (classes := model.target.categories) and model.omissions.rows:
        present = set(getattr(model, "class_names", ()))
        if lost := [name for name in classes if name not in present]:
            notes.append(f"No complete row is of {listed(lost)}, which the model therefore never predicts.")
    if model.moves:
        notes.append(_STARTS.get(model.moves.start, ""))
        if model.errors is not None and model.moves.selected:
            notes.append("The p-values flatter the chosen columns, because the same rows chose them.")
    return list(filter(None, notes))


def _ending(model: "LinearModel") -> str:
    if model.ending == "wide":
        many = f"There are {len(model.design):,} terms for {counted(model.rows, 'row')}"
        if model.target.categories:
            return f"{many}, enough to separate any classes. {_HELD}, and there are no p-values."
        return (
            f"{many}, so many fits are equally good. This is the one with the smallest coefficients, and it "
            "has no p-values. A ridge or lasso penalty will usually predict better."
        )
    if model.ending == "partly separated":
        terms = listed(getattr(model, "separating", ()))
        whose = "there are" if model.errors is None else "they have"
        return (
            f"Some rows are separated perfectly from a class, so estimates for {terms} would be infinite. "
            f"{_HELD}, and {whose} no standard errors or p-values."
        )
    return _ENDINGS.get(model.ending, "")


def _left_out(omissions: Omissions, used: int) -> list[str]:
    notes = []
    if omissions.rows:
        notes.append(
            f"Left out {counted(omissions.rows, 'row')} with missing values, and fitted the other {used:,}. "
            f"{quoted(omissions.gappiest)} lacks the most. To use them all, fill gaps in Preparation."
        )
    reasons = {
        "Left out for having too few values: {}. To use them, fill gaps in Preparation.": omissions.sparse,
        "Left out as constant, and so collinear with the intercept: {}.": omissions.constant,
        "Left out as collinear with the other terms: {}.": omissions.collinear,
        "There are too many levels in {}, so the rarest share one term, “(other)”.": omissions.pooled,
    }
    return notes + [reason.format(listed(names, _MOST_NAMED)) for reason, names in reasons.items() if names]
