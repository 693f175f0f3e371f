"""The main findings as JSON values, for `fivetribes inspect --explore`."""

from collections.abc import Callable
from typing import Any

from fivetribes.data.exploring.components import principal_components
from fivetribes.data.exploring.correlation import correlations
from fivetribes.data.exploring.ranks import ranking
from fivetribes.data.table import Table
from fivetribes.errors import InputError
from fivetribes.translation import tr

_PAIRS = 10


def overview(table: Table) -> dict[str, Any]:
    """`ranking`, `correlations`, `variance_shares`, and `notes` on parts that are empty or from a sample."""
    notes: list[str] = []

    def attempt(title: str, measure: Callable[[Table], Any]) -> Any:
        try:
            found = measure(table)
        except InputError as error:
            notes.append(tr("{title}: {error}", title=title, error=error))
            return None
        if found.sampled:
            notes.append(tr("{title}: from a random sample of {rows:,} rows.", title=title, rows=found.rows))
        return found

    ranked = attempt(tr("Ranking"), ranking)
    correlated = attempt(tr("Correlations"), correlations)
    components = attempt("PCA", principal_components)
    scores = zip(ranked.columns, ranked.scores.tolist(), strict=True) if ranked else ()
    pairs = correlated.strongest(_PAIRS) if correlated else ()
    return {
        "ranking": [{"column": name, "score": score} for name, score in scores],
        "correlations": [{"columns": [first, second], "pearson": r} for first, second, r in pairs],
        "variance_shares": components.shares.tolist() if components else [],
        "notes": notes,
    }
