"""Which columns tell most about a run's target."""

from fivetribes.data.exploring import Ranking, ranking
from fivetribes.data.table import Table
from fivetribes.errors import InputError
from fivetribes.running.run import Run
from fivetribes.translation import tr
from fivetribes.words import listed
from fivetribes_desktop.explore.tips import luck_note, sample_note, sentences
from fivetribes_desktop.report.blocks import Block, Grid

_MOST_LISTED, _MOST_NAMED = 10, 3
_TELLING = 0.02  # a column that removes less of the uncertainty is not worth naming
_BESIDE_THE_BEST = 0.25


def _ranking_of(run: Run) -> Ranking | None:
    if not run.predicts_rows or not isinstance(run.source, Table) or run.source.from_pictures:
        return None
    try:
        found = ranking(run.source)
    except InputError:
        return None
    return found if len(found.columns) > 1 else None


def in_words(run: Run) -> str:
    if (found := _ranking_of(run)) is None or luck_note(len(found.columns), found.rows):
        return ""
    least = max(_TELLING, _BESIDE_THE_BEST * found.scores[0])
    if names := found.columns[: min(_MOST_NAMED, int((found.scores >= least).sum()))]:
        return tr("Taking one column at a time, most is told by {names}.", names=listed(names))
    return tr("No column tells much on its own.")


def table(run: Run) -> list[Block]:
    if (found := _ranking_of(run)) is None:
        return []
    shown = zip(found.columns[:_MOST_LISTED], found.scores, strict=False)
    rows, total = [[name, f"{score:.1%}"] for name, score in shown], len(found.columns)
    caption = sentences(
        tr("Each column is judged alone, so a low one may still help together with others."),
        tr("Only {shown} of the {total:,} are listed.", shown=len(rows), total=total) * (len(rows) < total),
        luck_note(total, found.rows),
        sample_note(found.rows, found.sampled),
    )
    title = tr("What predicts “{target}”", target=found.target)
    return [Grid(title, [tr("Input"), tr("Share of uncertainty removed")], rows, ["left", "right"], caption)]
