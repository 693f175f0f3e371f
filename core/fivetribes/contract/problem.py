"""Optimisation: a problem as its author writes it, and as an optimiser is given it."""

from collections.abc import Callable, Mapping
from copy import copy
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from fivetribes.contract.algorithm import Algorithm, Parameters, Steps
from fivetribes.contract.definition import Facts, called, mistake, read_only, shown
from fivetribes.contract.model import Model
from fivetribes.contract.soundness import require
from fivetribes.contract.spaces import Space
from fivetribes.errors import BadAnswer
from fivetribes.translation import tr
from fivetribes.words import short_number

if TYPE_CHECKING:
    from fivetribes.data.table import Table

_MOST_GENES_WRITTEN = 200

Words = tuple[str, tuple[str, ...], str]  # a result's headline, its details, and its score alone


class Problem(Parameters):
    """Its fields are its parameters. The same parameters must always give the same scores."""

    minimise: ClassVar[bool] = True
    at_once: ClassVar[int] = 100_000  # how many candidates it can score between chances to stop
    invents: ClassVar[bool] = False  # makes up a case where the open table is not meant for it
    # Where the score is the length of a round trip: a method that gives the distances between two arrays of
    # places, pair by pair. They must be the same in both directions.
    distances: ClassVar[Callable[..., np.ndarray] | None] = None

    def space(self) -> Space:
        """`Bits`, `Reals` or `Permutation`."""
        raise NotImplementedError("every problem needs this method")

    def score(self, population: np.ndarray) -> np.ndarray:
        """A number for each row. One that is not allowed scores infinity, or minus infinity if maximising."""
        raise NotImplementedError("every problem needs this method")

    def repair(self, population: np.ndarray) -> np.ndarray:
        """Allowed candidates in place of those that are not. Random search is given the same help."""
        return population

    def describe(self, candidate: np.ndarray) -> str:
        """A candidate in the problem's own words, where its numbers alone say little."""
        return ""

    def names(self) -> tuple[str, ...]:
        """A different one for each position, if they have any. The summary's `best` then goes by name."""
        return ()

    def listed(self, candidate: np.ndarray) -> tuple[int | str, ...]:
        """An order as the user knows its things, by name or number. It is then the summary's `best`."""
        return ()

    def affordable(self) -> int | None:
        """Where scores are slow, about how many a search may take. Random search is then not tried."""
        return None

    def scoring_ahead(self, population: np.ndarray) -> Steps[None]:
        """Where scores are slow: work them out with chances to stop, and keep them for `score`."""
        yield from ()

    def checking(self, best: np.ndarray) -> Steps[dict[str, float]]:
        """More figures for a finished run's scores, such as the true optimum."""
        yield from ()
        return {}

    def worded(self, scores: Mapping[str, float], usual: Words) -> Words:
        """The result in words, which may use the figures of `checking`."""
        return usual

    @classmethod
    def from_file(cls, path: Path) -> dict[str, Any]:
        """Parameters that hold all that is needed of a file with one of its spec's endings."""
        raise NotImplementedError("a problem whose spec lists `files` needs this method")

    @classmethod
    def from_table(cls, table: "Table", given: Mapping[str, Any]) -> dict[str, Any]:
        """Parameters that hold all that is needed of a table. The user's own, `given`, then override them."""
        raise NotImplementedError("a problem whose spec names a `table` needs this method")

    @classmethod
    def recognises(cls, table: "Table") -> bool:
        """Whether a table is so plainly meant for it that the user need not name the problem."""
        return False


class Solution(Model):
    """The best candidate that was found. Subclass it to keep more, such as a population for a view."""

    best: np.ndarray
    best_value: float
    description: str = ""  # the problem's words for `best`, which the host adds
    names: tuple[str, ...] = ()  # likewise, of its positions
    listed: tuple[int | str, ...] = ()  # likewise, the things of an order as the user knows them

    def verify(self) -> None:
        require(self.best.ndim == 1 and not np.isnan(self.best_value), "its solution is garbled")
        require({len(self.names), len(self.listed)} <= {0, len(self.best)}, "its names are garbled")

    @property
    def genes(self) -> list[Any]:
        """As the user knows them, with bits as 0 and 1."""
        if self.listed:
            return list(self.listed)
        return (self.best.astype(np.int8) if self.best.dtype == np.bool_ else self.best).tolist()

    def summary(self) -> dict[str, Any]:
        best = dict(zip(self.names, self.genes, strict=True)) if self.names else self.genes
        return {"best_value": self.best_value, "best": best}

    def caption(self) -> str:
        allowed = np.isfinite(self.best_value)
        return (
            tr("best value {best_value}", best_value=short_number(self.best_value, 6))
            if allowed
            else tr("no allowed solution")
        )

    def text(self) -> str:
        if self.description:
            return self.description
        first = self.genes[:_MOST_GENES_WRITTEN]
        genes = [str(gene) if self.listed else short_number(gene, 6) for gene in first]
        return " ".join([tr("Best:"), *genes, *["…"] * (len(self.best) > len(genes))])


class Objective:
    """A problem during one search. It checks what passes each way, counts it, and remembers the best."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.space: Space = called(problem.space)
        if not isinstance(self.space, Space):
            raise mistake(
                problem.space, tr("gave {shown}, not Bits, Reals or Permutation", shown=shown(self.space))
            )
        self.minimise = bool(problem.minimise)
        self.sign = 1.0 if self.minimise else -1.0  # lower is better once a score is multiplied by this
        self._forget()

    @property
    def form(self) -> str:
        return self.space.form

    def facts(self) -> Facts:
        aim = tr("the lowest score") if self.minimise else tr("the highest score")
        return [(tr("A solution is"), str(self.space)), (tr("The aim is"), aim)]

    def afresh(self) -> "Objective":
        """Another that has seen nothing."""
        other = copy(self)
        other._forget()
        return other

    def _forget(self) -> None:
        self.evaluations = self.largest_population = 0
        self.best: np.ndarray | None = None
        self.best_value = self.sign * np.inf

    def evaluate(self, population: np.ndarray) -> np.ndarray:
        """The problem's own score for each row, as float64."""
        population = self.checked(population)
        if not len(population):
            return np.empty(0)
        values = self._scores(population)
        leader = int(values.argmin() if self.minimise else values.argmax())  # both stop at a NaN
        if not self.sign * values[leader] > -np.inf:
            raise mistake(
                self.problem.score,
                tr("gave {values} for {shown}", values=values[leader], shown=shown(population[leader])),
            )
        if self.best is None or self.sign * values[leader] < self.sign * self.best_value:
            self.best, self.best_value = population[leader].copy(), float(values[leader])
        self.evaluations += len(population)
        self.largest_population = max(self.largest_population, len(population))
        return values

    def repaired(self, population: np.ndarray) -> np.ndarray:
        """The same array, unless the problem mends candidates that are not allowed."""
        if type(self.problem).repair is Problem.repair:
            return population
        mended = np.asarray(called(self.problem.repair, self.checked(population)))
        if mended.shape != population.shape or not self.space.holds(mended):
            raise mistake(self.problem.repair, tr("must give {space} for each candidate", space=self.space))
        return np.array(mended, self.space.dtype, order="C")

    def solution(self) -> Solution:
        """The best of all that have been evaluated."""
        if self.best is None:
            raise BadAnswer(tr("The optimiser evaluated no candidate, so it has no solution."))
        return Solution(best=self.best, best_value=self.best_value)

    def checked(self, population: np.ndarray) -> np.ndarray:
        """In the space's own type, and safe from a problem that would write on it."""
        population, space = np.asarray(population), self.space
        if population.ndim != 2 or population.shape[1] != space.size or population.dtype.kind not in "biuf":
            raise BadAnswer(
                tr(
                    "The optimiser gave an array of {dtype} with the shape {shape}. "
                    "A population holds numbers, with a row of {size:,} for each candidate.",
                    dtype=population.dtype,
                    shape=population.shape,
                    size=space.size,
                )
            )
        if not space.holds(population):
            stray = next(row for row in population if not space.holds(row[None]))
            raise BadAnswer(
                tr(
                    "The optimiser gave the candidate {shown}, which is not {space}.",
                    shown=shown(stray),
                    space=space,
                )
            )
        return read_only(population.astype(space.dtype, copy=False))

    def _scores(self, population: np.ndarray) -> np.ndarray:
        score = self.problem.score
        given = called(score, population)
        try:
            values = np.asarray(given).astype(np.float64, casting="same_kind")
        except (TypeError, ValueError):
            raise mistake(
                score, tr("gave {shown}, which is not an array of numbers", shown=shown(given))
            ) from None
        if values.shape != (len(population),):
            wanted = tr("one number for each row, the shape {value}", value=(len(population),))
            raise mistake(
                score, tr("must give {wanted}, but gave the shape {shape}", wanted=wanted, shape=values.shape)
            )
        return values


class Optimiser(Algorithm):
    """Searches a problem's space. The host adds the best so far to each step's metrics, and to Stop."""

    tuning_settings: ClassVar[Mapping[str, Any]] = {}  # where it carries out a method of tuning

    def fit(self, objective: Objective, rng: np.random.Generator) -> Steps[Solution]:
        raise NotImplementedError
