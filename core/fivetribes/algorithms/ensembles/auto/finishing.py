"""Learning the blend's members from as many rows as the rest of the budget allows."""

from fivetribes.algorithms.ensembles.auto.entrants import Entrant
from fivetribes.algorithms.ensembles.auto.mixing import Pool
from fivetribes.algorithms.ensembles.auto.recipe import Part
from fivetribes.algorithms.ensembles.auto.timing import Timing
from fivetribes.contract.algorithm import Steps
from fivetribes.data.dataset import Dataset
from fivetribes.evaluation.searcher import Overrun
from fivetribes.running.inner import Member

_FORECAST_MARGIN = 0.85
_FEWEST_ROWS = 200  # so few are learnt from however long it takes


def affordable(pool: Pool, timing: Timing) -> dict[Entrant, float]:
    """The blend, without those members for which there is no time even on the rows that they raced on."""
    while True:
        weights = pool.weights()
        costs = {each: timing.to_finish(each, each.rows) for each in weights}
        if len(weights) == 1 or sum(costs.values()) <= _FORECAST_MARGIN * timing.left:
            return weights
        dearest = max([*weights][1:], key=lambda each: costs[each] / weights[each])
        pool = pool._replace(votes={each: pool.votes[each] for each in weights if each is not dearest})


def worth_refitting(weights: dict[Entrant, float], timing: Timing) -> bool:
    """Whether most of the blend has time for all the rows. If not, one larger sample beats two smaller."""
    spare = _FORECAST_MARGIN * timing.left - sum(timing.to_finish(each, each.rows) for each in weights)
    reached = 0.0
    for each in _cheapest_first(weights, timing):
        spare -= timing.to_finish(each, timing.all_rows) - timing.to_finish(each, each.rows)
        reached += weights[each] * (spare >= 0)
    return not timing.errand.refit_rows or reached >= sum(weights.values()) / 2


def _cheapest_first(weights: dict[Entrant, float], timing: Timing) -> list[Entrant]:
    return sorted(weights, key=lambda each: timing.to_finish(each, timing.all_rows) / weights[each])


def finishing(
    weights: dict[Entrant, float], data: Dataset, seed: int, timing: Timing
) -> Steps[dict[Entrant, tuple[Part, Member]]]:
    """The cheapest go first, and leave to the others what they do not need. One that fails is left out."""
    waiting = _cheapest_first(weights, timing)
    learnt, owed = dict[Entrant, tuple[Part, Member]](), 0.0
    while waiting:
        entrant, spare = waiting[0], timing.left - owed
        others = sum(timing.to_finish(each, each.rows) for each in waiting[1:])
        share = spare * weights[entrant] / sum(weights[each] for each in waiting)
        share = min(max(share, timing.to_finish(entrant, entrant.rows) / _FORECAST_MARGIN), spare - others)
        rows = _rows_within(_FORECAST_MARGIN * share, entrant, timing)
        most = None if rows == timing.all_rows else rows
        part, started = Part(**dict(entrant.choice), weight=weights[entrant], rows=most), timing.now
        # Whatever it takes now it will take again, if the host learns it from more rows.
        now = entrant.seconds_for(min(rows, len(data))) / (timing.to_finish(entrant, rows) or 1)
        needed = not learnt and len(waiting) == 1 and rows <= _FEWEST_ROWS
        try:
            limit = float("inf") if needed else (spare - others) * now
            learnt[entrant] = part, (yield from timing.within(limit, part.learning(data, seed)))
        except Overrun:
            if rows > _FEWEST_ROWS:  # again, with a forecast that has learnt its lesson
                _revise(entrant, min(rows, len(data)), 2 * (timing.now - started))
                continue
        except (Exception, SystemExit) as error:
            entrant.fail(error)
        else:
            _revise(entrant, min(rows, len(data)), timing.now - started)
            owed += timing.owed(entrant, rows)
        waiting.pop(0)
    return {each: learnt[each] for each in weights if each in learnt}


def _rows_within(seconds: float, entrant: Entrant, timing: Timing) -> int:
    rows = timing.all_rows
    while rows > _FEWEST_ROWS and timing.to_finish(entrant, rows) > seconds:
        rows = max(_FEWEST_ROWS, int(float(f"{0.9 * rows:.2g}")))
    return rows


def _revise(entrant: Entrant, rows: int, seconds: float) -> None:
    per_vote = entrant.seconds_for(rows, 1) - entrant.seconds_for(rows)
    entrant.rows, entrant.learning_seconds, entrant.seconds_per_vote = rows, seconds, per_vote
