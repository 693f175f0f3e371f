"""The 0/1 knapsack: the most valuable items that together fit."""

import math
import re
from collections.abc import Mapping
from functools import cached_property
from typing import Any, Literal, NamedTuple, Self
from zlib import crc32

import numpy as np
import pydantic

from fivetribes.algorithms.evolution.problems.item_tables import items_in_table, weight_and_value_in
from fivetribes.algorithms.evolution.problems.packing import mended, optimum
from fivetribes.contract.algorithm import Field, Progress, Steps
from fivetribes.contract.pauses import quietly
from fivetribes.contract.problem import Problem, Words
from fivetribes.contract.spaces import Bits
from fivetribes.data.table import Table
from fivetribes.errors import InputError
from fivetribes.translation import tr, tr_in
from fivetribes.words import counted, joined, percent, quoted, short_number

MOST_ITEMS = 10_000
_LARGEST = 1e100
_ROUNDING = 1e-13  # so that 0.1 and 0.2 fit in 0.3
_HEAVIEST, _BONUS = 100, 10  # of invented items
_BLURS = (0.05, 0.2, 0.6)  # of the ranking, for each third of a population
_MOST_WRITTEN = 200
_INVENTED: dict[str, list[Any]] = {"weights": [()]}


class Load(NamedTuple):
    weights: np.ndarray
    values: np.ndarray
    capacity: float


class Knapsack(Problem):
    minimise = False
    invents = True
    weights: tuple[float, ...] = Field(
        (),
        title=tr_in("knapsack", "Weights"),
        description="One for each item, such as 2, 3, 4. Leave it empty to invent items.",
    )
    values: tuple[float, ...] = Field(
        (), title=tr_in("knapsack", "Values"), description="One for each weight."
    )
    capacity: float | None = Field(None, ge=0, title="Capacity", if_none="Half the total weight")
    size: int = Field(30, ge=1, le=MOST_ITEMS, title="Items to invent", shown_when=_INVENTED)
    correlation: Literal["none", "weak", "strong"] = Field(
        "none",
        title="Values follow weights",
        description="The more closely they do, the harder the problem.",
        labels={"none": "Not at all", "weak": "Weakly", "strong": "Strongly"},
        shown_when=_INVENTED,
    )
    seed: int = Field(
        0,
        ge=0,
        title=tr_in("knapsack", "Set"),
        description="Each number gives other items.",
        shown_when=_INVENTED,
    )
    items: tuple[str, ...] = Field((), title="Names", description="One for each item, if you like.")

    @pydantic.field_validator("weights", "values", mode="before")
    @classmethod
    def _are_amounts(cls, given: Any) -> list[float]:
        parts = given if isinstance(given, list | tuple | np.ndarray) else [given]
        words = re.findall(r"[^\s,，;；、]+", " ".join(map(str, parts)))
        if len(words) > MOST_ITEMS:
            raise InputError(
                tr(
                    "There are {count:,} items, and the limit is {most_items:,}.",
                    count=len(words),
                    most_items=MOST_ITEMS,
                )
            )
        return list(map(_amount, words))

    @pydantic.field_validator("items", mode="before")
    @classmethod
    def _are_names(cls, given: Any) -> Any:
        return [name.strip() for name in re.split("[,，]", given)] if isinstance(given, str) else given

    @pydantic.model_validator(mode="after")
    def _is_complete(self) -> Self:
        count = len(self.weights)
        if len(self.values) != count:
            others = counted(len(self.values), "value")
        elif len(self.items) not in (0, count):
            others = counted(len(self.items), "name")
        else:
            return self
        weights = (
            tr_in("knapsack", "1 weight")
            if count == 1
            else tr_in("knapsack", "{count:,} weights", count=count)
        )
        raise InputError(
            tr(
                "That makes {weights} and {others}. Give one of each for every item.",
                weights=weights,
                others=others,
            )
        )

    @classmethod
    def from_table(cls, table: Table, given: Mapping[str, Any]) -> dict[str, Any]:
        return items_in_table(table)

    @classmethod
    def recognises(cls, table: Table) -> bool:
        return len(table.columns) <= 4 and weight_and_value_in(table) is not None

    @cached_property
    def load(self) -> Load:
        weights, values = map(np.array, (self.weights, self.values)) if self.weights else self._invented()
        return Load(weights, values, weights.sum() / 2 if self.capacity is None else self.capacity)

    def _invented(self) -> np.ndarray:
        rng = np.random.default_rng(self.seed)
        weights, unrelated = rng.integers(1, _HEAVIEST + 1, (2, self.size))
        near = (weights + rng.integers(-_BONUS, _BONUS + 1, self.size)).clip(1)
        values = {"none": unrelated, "weak": near, "strong": weights + _BONUS}[self.correlation]
        return np.array([weights, values], float)

    @cached_property
    def _best_first(self) -> np.ndarray:
        weights, values, _ = self.load
        with np.errstate(all="ignore"):
            return np.argsort(-values / weights, kind="stable")

    def name_of(self, item: int) -> str:
        return self.items[item] if self.items else str(item + 1)

    def space(self) -> Bits:
        return Bits(len(self.load.weights))

    def score(self, packed: np.ndarray) -> np.ndarray:
        weights, values, capacity = self.load
        return np.where(packed @ weights <= capacity * (1 + 2 * _ROUNDING), packed @ values, -np.inf)

    def repair(self, packed: np.ndarray) -> np.ndarray:
        """By value for weight, but only roughly, or a poor item that fills a gap could never stay."""
        rng, fitting = np.random.default_rng(crc32(packed.tobytes())), np.empty_like(packed)
        count, room = packed.shape[1], self.load.capacity * (1 + _ROUNDING)
        for first, blur in enumerate(_BLURS):
            order = self._best_first[np.argsort(np.arange(count) + rng.normal(0, blur * count, count))]
            rows = slice(first, None, len(_BLURS))
            fitting[rows, order] = mended(packed[rows, order], self.load.weights[order], room)
        return fitting

    def totals(self, packed: np.ndarray) -> str:
        weights, values, capacity = self.load
        weight, most, value = (short_number(x, 7) for x in (packed @ weights, capacity, packed @ values))
        items = (
            tr_in("knapsack", "1 item")
            if len(packed) == 1
            else tr_in("knapsack", "{count:,} items", count=len(packed))
        )
        return tr(
            "{count:,} of {items}, worth {value} and weighing {weight} of {most}",
            count=packed.sum(),
            items=items,
            value=value,
            weight=weight,
            most=most,
        )

    def describe(self, packed: np.ndarray) -> str:
        items = np.flatnonzero(packed).tolist()
        names = [*map(self.name_of, items[:_MOST_WRITTEN]), *["…"] * (len(items) > _MOST_WRITTEN)]
        return tr(
            "Packed {totals}: {names}", totals=self.totals(packed), names=joined(names) or tr("nothing")
        )

    def checking(self, best: np.ndarray) -> Steps[dict[str, float]]:
        weights, values, capacity = self.load
        work = optimum(weights, values, capacity * (1 + _ROUNDING))
        found = yield from quietly(work, Progress(stage="Finding the optimum"))
        return {} if found is None else {"optimum": found}

    def worded(self, scores: Mapping[str, float], usual: Words) -> Words:
        if (most := scores.get("optimum")) is None or (best := scores["best_value"]) < 0:
            return usual
        beside = tr("that is the optimum, by dynamic programming")
        if not math.isclose(best, most, rel_tol=1e-12):
            beside = tr(
                "{share} short of the optimum, {optimum}, by dynamic programming",
                share=percent(1 - best / most),
                optimum=short_number(most, 6),
            )
        return usual[0], (beside, *usual[1]), usual[2]


def _amount(word: str) -> float:
    try:
        amount = float(word)
    except ValueError:
        amount = math.nan
    if not 0 <= amount <= _LARGEST:
        raise InputError(
            tr("{word} is not a weight or a value. Give numbers from 0 up to 1e100.", word=quoted(word))
        )
    return amount
