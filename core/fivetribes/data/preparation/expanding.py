"""Dates become year, month, weekday and hour; text becomes word counts."""

from typing import Literal, get_args

import numpy as np

from fivetribes.contract.model import Feature
from fivetribes.contract.pauses import Pauses
from fivetribes.data.dataset import Dataset
from fivetribes.data.preparation.derived import Derived, known_values
from fivetribes.data.texts import Texts
from fivetribes.translation import tr
from fivetribes.words import all_of, counted

Part = Literal["year", "month", "weekday", "hour"]

_PART_NAMES = {"year": tr("year"), "month": tr("month"), "weekday": tr("weekday"), "hour": tr("hour")}
_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_USUAL_WORDS = 500
_WORD_CELLS = 25_000_000  # 200 MB


class DatePart(Derived):
    """The year has a fraction, so that it keeps the dates' whole order: 2024.5 is 2 July."""

    part: Part

    def suits(self, source: Feature) -> bool:
        categories = _WEEKDAYS if self.part == "weekday" else None
        return source.form == "date" and self.feature.categories == categories

    def values(self, column: np.ndarray, texts: Texts | None) -> np.ndarray:
        if self.part == "hour":
            return np.round(column % 1 * 86400) / 3600
        if self.part == "weekday":
            return (np.floor(column) + 3) % 7  # 1970 began on a Thursday
        days = np.floor(np.nan_to_num(column)).astype("datetime64[D]")
        if self.part == "month":
            return np.where(np.isnan(column), np.nan, days.astype("datetime64[M]").astype(np.int64) % 12 + 1)
        year = days.astype("datetime64[Y]")
        edges = year, year + np.timedelta64(1, "Y")
        first, after = (edge.astype("datetime64[D]").astype(np.int64) for edge in edges)
        return 1970 + year.astype(np.int64) + (column - first) / (after - first)


class WordCount(Derived):
    word: str

    def suits(self, source: Feature) -> bool:
        return source.form == "text" and self.feature.categories is None

    def values(self, column: np.ndarray, texts: Texts | None) -> np.ndarray:
        assert texts is not None
        return texts.counts_of(column, self.word)


def expansion(
    data: Dataset, whole_texts: bool, max_words: int | None, notes: list[str]
) -> Pauses[list[Derived]]:
    stage: list[Derived] = []
    for source, feature in enumerate(data.features):
        if feature.form != "date" and (feature.form != "text" or whole_texts):
            stage.append(Derived(feature=feature, source=source))
            continue
        known = known_values(data, source)[0]
        if feature.form == "date":
            parts = _date_parts(feature.name, source, known)
            used = all_of(_PART_NAMES[each.part] for each in parts)
            notes.append(tr("The date “{name}” is used as its {parts}.", name=feature.name, parts=used))
            stage += parts
        else:
            texts = data.texts[source]
            yield from texts.indexing()
            most = max_words or int(np.clip(_WORD_CELLS // len(data), 20, _USUAL_WORDS))
            words = texts.commonest(known, most)
            notes.append(
                tr(
                    "The text “{name}” is used as counts of {words}.",
                    name=feature.name,
                    words=counted(len(words), "word"),
                )
            )
            stage += [
                WordCount(feature=Feature(name=f"{feature.name}: {w}", form="count"), source=source, word=w)
                for w in words
            ]
        yield
    return stage


def _date_parts(name: str, source: int, days: np.ndarray) -> list[DatePart]:
    """The year, and whichever other parts vary."""
    parts = []
    for part in get_args(Part):
        feature = Feature(
            name=f"{name} ({part})",
            categories=_WEEKDAYS if part == "weekday" else None,
            form=None if part != "year" else "moment" if (days % 1).any() else "day",
        )
        derived = DatePart(feature=feature, source=source, part=part)
        if part == "year" or (len(days) and np.ptp(derived.values(days, None)) > 0):
            parts.append(derived)
    return parts
