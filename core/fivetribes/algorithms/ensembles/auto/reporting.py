"""Turning the state of a race, or a recipe's members, into a model."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from fivetribes.algorithms.ensembles.auto.entrants import Entrant
from fivetribes.algorithms.ensembles.auto.mixing import Pool
from fivetribes.algorithms.ensembles.auto.model import Line, State, Winner
from fivetribes.algorithms.ensembles.auto.race import TOO_SLOW, Race
from fivetribes.algorithms.ensembles.auto.recipe import Part, Recipe, Simplest
from fivetribes.language import current
from fivetribes.running.inner import Member
from fivetribes.translation import marked, tr

_SHORT_OF_TIME = tr(
    "The budget ran out before every candidate had been tried. A larger one may find a better model."
)


def winner_of(learnt: Sequence[tuple[Part, Member]], simplest: Simplest | None, **account: Any) -> Winner:
    parts, members = zip(*learnt, strict=True)
    return Winner(
        members=members,
        weights=np.array([part.weight for part in parts]),
        recipe=Recipe(members=parts, simplest=simplest),
        names=tuple(part.name() for part in parts),
        simplest_name=simplest.name() if simplest else "",
        language=current(),
        **account,
    )


def best_so_far(race: Race) -> Winner:
    """Of the models that the trials have left behind."""
    pool = Pool.furthest(race.finishers, race.course)
    learnt = {
        each: (Part(**dict(each.choice), weight=weight), each.member)
        for each, weight in pool.weights().items()
        if each.member is not None
    }
    return outcome_of(race, pool, learnt, provisional=True)


def outcome_of(
    race: Race, pool: Pool, learnt: dict[Entrant, tuple[Part, Member]], provisional: bool = False
) -> Winner:
    weights = {each: part.weight for each, (part, _) in learnt.items()}
    leaders = race.leaders()
    board = [_line(each, race) for each in [*leaders, *(e for e in race.entrants if e not in leaders)]]
    unfinished = not provisional and any(line.state == "not tried" for line in board)
    return winner_of(
        [*learnt.values()],
        pool.named_simplest(weights),
        board=board,
        provisional=provisional,
        remarks=[_SHORT_OF_TIME] * unfinished,
    )


def _line(entrant: Entrant, race: Race) -> Line:
    state = _state(entrant, race)
    line = Line(choice=entrant.choice, name=entrant.name, state=state, problem=entrant.problem)
    if not entrant.results or state in ("failed", "refused"):
        return line
    return line.model_copy(
        update={"error": entrant.latest.error, **race.course.rungs[entrant.rung]._asdict()}
    )


def _state(entrant: Entrant, race: Race) -> State:
    if entrant.problem:
        return (
            marked("too slow")
            if entrant.problem == TOO_SLOW
            else marked("failed")
            if entrant.faulty
            else marked("refused")
        )
    if not entrant.results:
        return marked("not tried")
    if entrant.rung == len(race.course.rungs) - 1:
        return marked("finished")
    return marked("racing") if entrant in race.running else marked("knocked out")
