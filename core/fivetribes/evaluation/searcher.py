"""The contract of an algorithm that searches for its own settings against the clock."""

from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from fivetribes.contract.algorithm import Progress, Result, Steps, Supervised
from fivetribes.contract.candidates import Candidate, Traits
from fivetribes.contract.clock import work_clock
from fivetribes.contract.model import Model
from fivetribes.contract.pauses import relayed
from fivetribes.data.dataset import Dataset
from fivetribes.evaluation.check import Check, Dealer

_SHORTEST_PAUSE = 0.3  # seconds; anything shorter is drawing, which the user waits for too
_HELD_SHARES = (0.2, 0.1, 0.05, 0.02, 0.01)
_MOST_ROWS_HELD = 20_000


class Overrun(Exception):
    """Work was cut off."""


class Stopwatch:
    """The seconds that the user has waited. Pauses and compiling do not count."""

    def __init__(self, already: float = 0.0) -> None:
        self._start = work_clock() - already

    def __call__(self) -> float:
        return work_clock() - self._start

    def until(self, end: float, work: Steps[Result]) -> Steps[Result]:
        """Raises `Overrun` at the first step after this reading."""

        def checked(step: Progress) -> Progress:
            if self() > end:
                raise Overrun
            return step

        return relayed(work, checked)

    def timing(self, steps: Steps[Result]) -> Steps[Result]:
        with closing(steps):
            while True:
                try:
                    step = next(steps)
                except StopIteration as end:
                    return end.value
                left = work_clock()
                yield step
                if (away := work_clock() - left) > _SHORTEST_PAUSE:
                    self._start += away


@dataclass(frozen=True)
class Errand:
    """What else the budget has to cover, and how rows may be dealt into folds."""

    waited: Stopwatch = field(default_factory=Stopwatch)
    seconds_after: float = 0.0  # of the host's own work
    refit_rows: int = 0  # from which what is found will be learnt again
    scored_rows: int = 0  # that it will predict
    dealer: Dealer | None = None


class Found(Model):
    """What a search ends with."""

    def settings(self) -> dict[str, Any]:
        """The parameters with which the algorithm learns this model again, exactly and with no search."""
        raise NotImplementedError

    @property
    def wants_refit(self) -> bool:
        """Whether it is to be learnt again, with the rows that were kept back."""
        return True

    def without_refit(self) -> Self:
        """Where there was no time for that. Its settings say so, so that a repeat does the same."""
        raise NotImplementedError

    def refitted(self, model: Any) -> Self:
        """`model`, which those settings gave on more rows, with this one's account of the search."""
        return model

    def details(self) -> list[str]:
        """A few words to go under the headline."""
        return []


class Searcher(Supervised):
    """The host checks it on one hold-out unasked, and repeats a run from the settings that it found."""

    @classmethod
    def candidates(cls, data: Traits) -> Iterable[Candidate]:
        return ()

    @property
    def seconds(self) -> float:
        """The most that a search takes; 0 where these settings leave nothing to search for."""
        raise NotImplementedError

    @property
    def most_rows(self) -> float:
        """That a search could use. Copying more for it would only take from its time."""
        return np.inf

    def searching(self, data: Dataset, rng: np.random.Generator, errand: Errand) -> Steps[Found]:
        raise NotImplementedError

    def fit(self, data: Dataset, rng: np.random.Generator) -> Steps[Model]:
        errand = Errand()
        return (yield from errand.waited.timing(self.searching(data, rng, errand)))


def usual_check(rows: int, group: str | None = None, time: str | None = None) -> Check:
    """One search, and no more rows kept back from it than a precise score needs."""
    share = next((each for each in _HELD_SHARES if each * rows <= _MOST_ROWS_HELD), _HELD_SHARES[-1])
    return Check(method="hold-out", held_out=share, group=group, time=time)
