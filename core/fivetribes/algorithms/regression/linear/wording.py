"""A linear model in words: its table for the terminal, and the notes that a reader needs."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from rich.cells import cell_len, set_cell_size

from fivetribes.algorithms.regression.linear.inference import Coefficients, as_odds
from fivetribes.algorithms.regression.linear.surveying import Omissions
from fivetribes.translation import marked, tr, tr_in
from fivetribes.words import counted, flush_right, listed, quoted, short_number

if TYPE_CHECKING:
    from fivetribes.algorithms.regression.linear.models import LinearModel

_MOST_LINES, _MOST_MOVES, _MOST_NAMED, _WIDEST_NAME = 60, 30, 10, 40
_FIGURES = {
    "r_squared": "R²",
    "adj_r_squared": tr("adjusted R²"),
    "sigma": tr("residual standard error"),
    "f_statistic": "F",
    "deviance": tr("deviance"),
    "null_deviance": tr("null deviance"),
    "aic": "AIC",
}
PENALTIES = {"ridge": tr("ridge"), "lasso": tr("lasso")}
_ENDINGS = {
    "exact": tr(
        "The terms fit the target exactly. With no error to test them against, there are no p-values."
    ),
    "separated": tr(
        "The inputs separate the classes perfectly, so the likelihood has no maximum. "
        "A slight penalty keeps the estimates finite, and there are no standard errors or p-values."
    ),
    "large": tr("There are too many coefficients to work out standard errors or p-values."),
    "unsettled": tr(
        "The fit did not converge, so there are no standard errors or p-values. "
        "Allow more iterations, or choose a stronger penalty."
    ),
}
_STARTS = {
    "too many terms": tr(
        "There are too few rows to fit every column at once, so the search began with none and could take "
        "one term for every two rows. It is apt to pick up noise here: BIC or the lasso is safer."
    ),
    "separated": tr("All the columns together separate classes perfectly, so the search began with none."),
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
    meaning = (
        tr("The change in the log of the odds when the term rises by 1")
        if table.odds
        else tr("The change in the prediction when the term rises by 1")
    )
    found = [Figure(tr("Estimate"), table.estimates, number, meaning)]
    if table.tested:
        found += [
            Figure(
                tr("Std. error"), table.errors, number, tr("How far the estimate would vary between samples")
            ),
            Figure("z" if table.odds else "t", table.statistics, number, tr("The estimate over its error")),
            Figure(
                tr("p-value"),
                table.p_values,
                chance,
                tr("The chance of so large an estimate with no real effect"),
            ),
        ]
    low, high, what, spell = table.low, table.high, tr("estimate"), number
    if table.odds:
        low, high, what, spell = as_odds(low), as_odds(high), tr("odds ratio"), ratio
        meaning = tr("What the odds are multiplied by when the term rises by 1")
        found.append(Figure(tr("Odds ratio"), as_odds(table.estimates), ratio, meaning))
    if table.tested:
        found.append(
            Figure(
                tr("95% from"),
                low,
                spell,
                tr("The low end of the {what}'s 95% confidence interval", what=what),
            )
        )
        found.append(
            Figure(
                tr("95% to"),
                high,
                spell,
                tr("The high end of the {what}'s 95% confidence interval", what=what),
            )
        )
    return found


def heading(model: "LinearModel") -> str:
    rows, penalty = counted(model.rows, "row"), ""
    if left_out := model.omissions.rows:
        rows = tr("{rows} ({left_out:,} left out)", rows=rows, left_out=left_out)
    if model.penalty != "none":
        name, parameter = PENALTIES[model.penalty], "alpha" if model.target.categories is None else "C"
        penalty = tr(
            ", {name} with {parameter} = {strength}",
            name=name,
            parameter=parameter,
            strength=short_number(model.strength, 3),
        )
    if model.target.categories is None:
        return tr(
            "Predicts {name}, from {rows}{penalty}.",
            name=quoted(model.target.name),
            rows=rows,
            penalty=penalty,
        )
    each = quoted(model.equations[0]) if len(model.equations) == 1 else tr("each class")
    if against := getattr(model, "reference", None):
        return tr(
            "Log odds of {each} against {against}, from {rows}{penalty}.",
            each=each,
            against=quoted(against),
            rows=rows,
            penalty=penalty,
        )
    return tr("Log odds of {each}, from {rows}{penalty}.", each=each, rows=rows, penalty=penalty)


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
            [step, f"{value:,.2f}"]
            for step, value in zip((tr("start"), *moves.path), moves.values, strict=True)
        ]
        lines += [*_aligned([[tr_in("of a search", "Step"), moves.criterion.upper()], *steps[:_MOST_MOVES]])]
        lines += [*_more(len(steps) - _MOST_MOVES), ""]
    figures = figures_of(table)
    shown = np.flatnonzero(table.estimates) if model.penalty == "lasso" else np.arange(len(table))
    cells = [[table.name(at), *(f.spell(f.values[at]) for f in figures)] for at in shown[:_MOST_LINES]]
    lines += [heading(model), *_aligned([[tr("Term"), *(figure.title for figure in figures)], *cells])]
    lines += _more(len(shown) - _MOST_LINES)
    if zeros := len(table) - len(shown):
        lines.append(tr("The lasso set {coefficients} to 0.", coefficients=counted(zeros, "coefficient")))
    return "\n".join([*lines, goodness(model)]).rstrip()


def _more(count: int) -> list[str]:
    return [tr("… and {count:,} more", count=count)] * (count > 0)


def _aligned(rows: list[list[str]]) -> list[str]:
    first, *others = (max(map(cell_len, column)) for column in zip(*rows, strict=True))
    first = min(first, _WIDEST_NAME)
    lines = []
    for name, *cells in rows:
        line = " ".join(name.split())
        line = set_cell_size(line, first) if cell_len(line) <= first else set_cell_size(line, first - 1) + "…"
        lines.append(line + flush_right(cells, [width + 2 for width in others]))
    return lines


def notes_on(model: "LinearModel") -> list[str]:
    notes = [_ending(model), *_left_out(model.omissions, model.rows)]
    if (classes := model.target.categories) and model.omissions.rows:
        present = set(getattr(model, "class_names", ()))
        if lost := [name for name in classes if name not in present]:
            notes.append(
                tr(
                    "No complete row is of {lost}, which the model therefore never predicts.",
                    lost=listed(lost),
                )
            )
    if model.moves:
        notes.append(_STARTS.get(model.moves.start, ""))
        if model.errors is not None and model.moves.selected:
            notes.append(tr("The p-values flatter the chosen columns, because the same rows chose them."))
    return list(filter(None, notes))


def _ending(model: "LinearModel") -> str:
    if model.ending == "wide":
        terms, rows = len(model.design), counted(model.rows, "row")
        if model.target.categories:
            return tr(
                "There are {terms:,} terms for {rows}, enough to separate any classes. "
                "A slight penalty keeps the estimates finite, and there are no p-values.",
                terms=terms,
                rows=rows,
            )
        return tr(
            "There are {terms:,} terms for {rows}, so many fits are equally good. "
            "This is the one with the smallest coefficients, and it has no p-values. "
            "A ridge or lasso penalty will usually predict better.",
            terms=terms,
            rows=rows,
        )
    if model.ending == "partly separated":
        names = listed(getattr(model, "separating", ()))
        untested = (
            tr("there are no standard errors or p-values")
            if model.errors is None
            else tr("they have no standard errors or p-values")
        )
        return tr(
            "Some rows are separated perfectly from a class, so estimates for {names} would be infinite. "
            "A slight penalty keeps the estimates finite, and {untested}.",
            names=names,
            untested=untested,
        )
    return _ENDINGS.get(model.ending, "")


def _left_out(omissions: Omissions, used: int) -> list[str]:
    notes = []
    if omissions.rows:
        notes.append(
            tr(
                "Left out {rows} with missing values, and fitted the other {used:,}. "
                "{gappiest} lacks the most. To use them all, fill gaps in Preparation.",
                rows=counted(omissions.rows, "row"),
                used=used,
                gappiest=quoted(omissions.gappiest),
            )
        )
    reasons = {
        marked(
            "Left out for having too few values: {names}. To use them, fill gaps in Preparation."
        ): omissions.sparse,
        marked("Left out as constant, and so collinear with the intercept: {names}."): omissions.constant,
        marked("Left out as collinear with the other terms: {names}."): omissions.collinear,
        marked(
            "There are too many levels in {names}, so the rarest share one term, “(other)”."
        ): omissions.pooled,
    }
    return notes + [tr(why, names=listed(names, _MOST_NAMED)) for why, names in reasons.items() if names]
