"""Cuts in a prepared number, in words. Those in a date's year read as dates."""

from collections.abc import Callable
from math import inf

import numpy as np

from fivetribes.contract.model import Feature


def interval_text(feature: Feature, low: float, high: float, spell: Callable[[float], str]) -> str:
    """Such as "2.45 < length ≤ 4.9". One end may be infinite."""

    def spelt(cut: float) -> str:
        return date_of_cut(feature, cut) or spell(cut)

    if high == inf:
        return f"{feature.name} > {spelt(low)}"
    upper = f"{feature.name} ≤ {spelt(high)}"
    return upper if low == -inf else f"{spelt(low)} < {upper}"


def date_of_cut(feature: Feature, year: float) -> str:
    """The last date at or below a cut in a date's year, such as "2024-07-02". Empty for other inputs."""
    if feature.form not in ("day", "moment") or not 1 <= year < 10_000:
        return ""
    first, after = (np.datetime64(int(year) - 1970 + step, "Y").astype("datetime64[s]") for step in (0, 1))
    moment = first + np.timedelta64(round(year % 1 * (after - first).astype(np.int64)), "s")
    return str(moment.astype("datetime64[D]") if feature.form == "day" else moment).replace("T", " ")


def dates_of_cuts(feature: Feature, years: np.ndarray) -> list[str] | None:
    dates = [date_of_cut(feature, year) for year in years]
    return dates if all(dates) else None
