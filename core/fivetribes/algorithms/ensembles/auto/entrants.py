"""Who runs in the race: what the installed learners say is worth trying, in a fixed order."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice

import numpy as np

from fivetribes.algorithms.ensembles.auto.recipe import Choice
from fivetribes.contract.algorithm import Progress, Steps, Supervised
from fivetribes.contract.candidates import Candidate, Traits
from fivetribes.contract.discovery import installed
from fivetribes.contract.plugin import Plugin
from fivetribes.errors import InputError
from fivetribes.running.fit import algorithm_class
from fivetribes.running.inner import Member

log = logging.getLogger(__name__)

MOST_CANDIDATES = 200
_MOST_OF_ONE = 50
_FEWEST_CANDIDATES = 10
_ROWS_PER_CANDIDATE = 4  # few rows cannot tell many candidates apart


@dataclass(frozen=True)
class Result:
    """At one rung."""

    votes: tuple[np.ndarray, ...]  # on each fold's unseen rows
    loss: float  # the squared error of the votes, which tells candidates apart better than accuracy does
    error: float  # the share of rows wrong, or the root mean squared error


@dataclass(eq=False)
class Entrant:
    choice: Choice
    declared: Candidate
    results: dict[int, Result] = field(default_factory=dict)  # by rung
    problem: str = ""  # why it goes no further
    faulty: bool = False  # the problem is neither a refusal nor a lack of time
    # From its latest trial:
    member: Member | None = None
    rows: int = 0
    learning_seconds: float = 0.0
    seconds_per_vote: float = 0.0

    @cached_property
    def name(self) -> str:
        return self.choice.name()

    @property
    def rung(self) -> int:
        """The highest that it has finished; -1 for none."""
        return max(self.results, default=-1)

    @property
    def latest(self) -> Result:
        return self.results[self.rung]

    def seconds_for(self, rows: int, votes: int = 0) -> float:
        """A forecast, for learning from this many rows and then predicting that many."""
        if not rows:
            return 0.0
        ratio, growth = rows / self.rows, self.declared.growth
        voting = self.seconds_per_vote * votes * max(1, ratio) ** (growth - 1)
        return self.learning_seconds * ratio ** (growth if ratio > 1 else 1) + voting

    def fail(self, error: BaseException) -> None:
        log.info("The candidate %s failed", self.choice, exc_info=error)
        self.faulty = not isinstance(error, InputError)
        self.problem = f"{type(error).__name__}: {error}" if self.faulty else str(error)


def lining_up(traits: Traits, most: int | None) -> Steps[list[Entrant]]:
    """Every algorithm's likeliest settings, the cheapest first; then every one's second choice, and so on."""
    placed = list[tuple[int, Entrant]]()
    for plugin in installed().plugins.values():
        if ("classification" if traits.classes else "regression") in plugin.tasks:
            placed += enumerate(entrants_of(plugin, traits))
            yield Progress()
    placed.sort(key=lambda each: (each[0], each[1].declared.cost, each[1].choice.id))
    firsts = sum(place == 0 for place, _ in placed)
    usual = min(MOST_CANDIDATES, max(_FEWEST_CANDIDATES, firsts, traits.rows // _ROWS_PER_CANDIDATE))
    return [entrant for _, entrant in placed[:usual][:most]]


def entrants_of(plugin: Plugin, traits: Traits) -> list[Entrant]:
    """A plugin that cannot be loaded, or cannot say what to try, only misses the race."""
    try:
        return list(_declared_by(plugin, traits))
    except (Exception, SystemExit) as error:
        log.info("%s offers no candidates", plugin.id, exc_info=error)
        return []


def _declared_by(plugin: Plugin, traits: Traits) -> Iterator[Entrant]:
    kind, seen = algorithm_class(plugin), []
    assert issubclass(kind, Supervised)
    for each in islice(kind.candidates(traits), _MOST_OF_ONE):
        numbers = Candidate(each.parameters, float(each.cost), int(each.complexity), float(each.growth))
        entrant = Entrant(Choice.of(plugin.id, each.parameters), numbers)
        try:
            settings = kind.configured(entrant.choice.parameters)
        except InputError as error:
            entrant.fail(error)
        else:
            if settings in seen:
                continue
            seen.append(settings)
        yield entrant
