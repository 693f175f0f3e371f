"""Reads TSPLIB files: Reinelt (1991), TSPLIB, a traveling salesman problem library."""

import re
from pathlib import Path
from typing import Any

import numpy as np

from fivetribes.algorithms.evolution.problems.cities import require_count
from fivetribes.errors import InputError
from fivetribes.translation import tr
from fivetribes.words import joined

_MOST_BYTES = 100_000_000
_MEASURES = ("EUC_2D", "CEIL_2D", "ATT", "GEO", "EXPLICIT")
_KEYWORD = re.compile(r"^[ \t]*(?:(\w+_SECTION|EOF)\b[ \t]*:?|([A-Za-z_]+)[ \t]*:(.*))", re.MULTILINE)
# The matrix is symmetric, so one triangle by columns is the other by rows.
_TRIANGLES = {
    "UPPER_ROW": (np.triu_indices, 1),
    "LOWER_COL": (np.triu_indices, 1),
    "LOWER_ROW": (np.tril_indices, -1),
    "UPPER_COL": (np.tril_indices, -1),
    "UPPER_DIAG_ROW": (np.triu_indices, 0),
    "LOWER_DIAG_COL": (np.triu_indices, 0),
    "LOWER_DIAG_ROW": (np.tril_indices, 0),
    "UPPER_DIAG_COL": (np.tril_indices, 0),
}


def cities_in_file(path: Path) -> dict[str, Any]:
    """The fields of `Cities`."""
    if path.stat().st_size > _MOST_BYTES:
        raise InputError(
            tr(
                "{name} is over {most} MB, which is too large for a tour.",
                name=path.name,
                most=_MOST_BYTES // 10**6,
            )
        )
    text = path.read_text("utf-8-sig", "replace")  # only its comments can hold other letters
    try:
        return {"title": path.name} | _cities(_parts(text))
    except InputError as error:
        raise InputError(tr("{name}: {error}", name=path.name, error=error)) from None


def _parts(text: str) -> dict[str, str]:
    """Each keyword's value, and each section's text."""
    _, *pieces = _KEYWORD.split(text)
    parts = zip(pieces[::4], pieces[1::4], pieces[2::4], pieces[3::4], strict=True)
    return {section or key.upper(): body if section else value.strip() for section, key, value, body in parts}


def _cities(parts: dict[str, str]) -> dict[str, Any]:
    if (kind := (parts.get("TYPE") or "TSP").split()[0].upper()) != "TSP":
        raise InputError(
            tr("Its TYPE is {kind}. Only TSP, a round trip with symmetric distances, can be read.", kind=kind)
        )
    if "FIXED_EDGES_SECTION" in parts:
        raise InputError(tr("Fixed edges cannot be kept in a tour. Remove its FIXED_EDGES_SECTION."))
    written, measure = _needed(parts, "DIMENSION"), _choice(parts, "EDGE_WEIGHT_TYPE", _MEASURES)
    if not re.fullmatch("[0-9]{1,18}", written):
        raise InputError(tr("DIMENSION must be the number of cities, not “{written}”.", written=written[:20]))
    require_count(count := int(written), measure == "EXPLICIT")
    cities: dict[str, Any] = {"measure": measure}
    section = "NODE_COORD_SECTION"
    if measure == "EXPLICIT":
        cities["between"] = _lower_triangle(parts, count)
        section = section if section in parts else "DISPLAY_DATA_SECTION"
        if section not in parts:
            return cities
    rows = _numbers(parts, section, 3 * count).reshape(count, 3)
    numbers, x, y = rows[rows[:, 0].argsort(kind="stable")].T
    if len(np.unique(numbers)) < count:
        raise InputError(
            tr("Each line of {section} needs a city's own number, then its two coordinates.", section=section)
        )
    if (numbers != np.arange(1, count + 1)).any():
        cities["names"] = [f"{number:.15g}" for number in numbers]
    x, y = (y, x) if measure == "GEO" else (x, y)  # it gives the latitude first
    return cities | {"x": x.tolist(), "y": y.tolist()}


def _lower_triangle(parts: dict[str, str], count: int) -> list[float]:
    layout = _choice(parts, "EDGE_WEIGHT_FORMAT", ("FULL_MATRIX", *_TRIANGLES))
    if layout == "FULL_MATRIX":
        matrix = _numbers(parts, "EDGE_WEIGHT_SECTION", count**2).reshape(count, count)
        for a, b in np.argwhere(matrix != matrix.T)[:1] + 1:
            raise InputError(
                tr("The distance from city {a} to {b} differs from the way back. Make them equal.", a=a, b=b)
            )
    else:
        indices, offset = _TRIANGLES[layout]
        matrix, (rows, columns) = np.zeros((count, count)), indices(count, offset)
        matrix[rows, columns] = matrix[columns, rows] = _numbers(parts, "EDGE_WEIGHT_SECTION", len(rows))
    return matrix[np.tril_indices(count, -1)].tolist()


def _needed(parts: dict[str, str], keyword: str) -> str:
    if keyword not in parts:
        raise InputError(
            tr(
                "It has no {keyword}, which a TSPLIB file needs. Save a plain table as CSV instead.",
                keyword=keyword,
            )
        )
    return parts[keyword]


def _choice(parts: dict[str, str], keyword: str, choices: tuple[str, ...]) -> str:
    if (found := _needed(parts, keyword).upper()) not in choices:
        raise InputError(
            tr(
                "The {keyword} “{found}” cannot be read. These can: {choices}.",
                keyword=keyword,
                found=found[:20],
                choices=joined(choices),
            )
        )
    return found


def _numbers(parts: dict[str, str], section: str, wanted: int) -> np.ndarray:
    words = _needed(parts, section).split()
    if len(words) != wanted:
        raise InputError(
            tr(
                "{section} has {count:,} values, and its DIMENSION calls for {wanted:,}.",
                section=section,
                count=len(words),
                wanted=wanted,
            )
        )
    return np.fromiter((_number(word, section) for word in words), np.float64, wanted)


def _number(word: str, section: str) -> float:
    try:
        if abs(number := float(word)) <= 1e100:
            return number
    except ValueError:
        pass
    raise InputError(tr("“{word}” in {section} is not a usable number.", word=word[:20], section=section))
