"""Which columns are the pixels of a picture, and where each lies. Their names say so."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np

from fivetribes.contract.model import Feature, Record
from fivetribes.contract.soundness import is_array, require
from fivetribes.data.table import Column, Table
from fivetribes.errors import InputError
from fivetribes.translation import tr

Shape = tuple[int, int, int]  # height, width, channels

_COLOURS = ("red", "green", "blue")
_COLOUR = re.compile(r"(?<![a-z])(red|green|blue|[rgb])(?![a-z])")
_PIXEL = re.compile(r"pixel|(?<![a-z])(px|pix)(?![a-z])|像素|畫素")
_NUMBERED_PIXEL = re.compile(rf"({_PIXEL.pattern})[ _.-]?[0-9]")
_NUMBER = re.compile(r"[0-9]{1,9}")
_FEWEST_NAMED, _FEWEST_NUMBERED, _FEWEST_PLAIN = 4, 16, 64  # the less the names say, the more it takes
_SPARSEST = 50  # places on the grid for each column that is left
_VALUES_LOOKED_AT = 200_000
WILD = 100  # times as far from the background as most ink is


class PixelLayout(Record):
    height: int
    width: int
    channels: int
    columns: np.ndarray  # the inputs that are pixels, by position
    places: np.ndarray  # where each lies on the flattened grid
    named: bool = False  # whether their names call them pixels

    @property
    def shape(self) -> Shape:
        return self.height, self.width, self.channels

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    def verify(self) -> None:
        count = self.columns.size
        sound = count > 0 and all(is_array(each, np.int64, count) for each in (self.columns, self.places))
        require(sound and min(self.shape) > 0 and self.size <= _SPARSEST * count, "its pixels are garbled")
        inside = min(self.columns.min(), self.places.min()) >= 0 and self.places.max() < self.size
        require(bool(inside), "its pixels lie outside the picture")

    def suits(self, features: int) -> bool:
        return bool(self.columns.max() < features)

    def pictures(self, X: np.ndarray, fill: float = 0.0) -> np.ndarray:
        """Rows as pictures, by height, width and channel. Pixels that were left out get `fill`."""
        sources = np.full(self.size, -1)
        sources[self.places] = self.columns
        grid = X.take(sources, axis=1).astype(np.result_type(X, np.float32), copy=False)
        grid[:, sources < 0] = fill
        return grid.reshape(len(X), *self.shape)

    @np.errstate(over="ignore")
    def usual_values(self, X: np.ndarray) -> np.ndarray:
        """Those of some of the pictures, without gaps or wild ones such as a code of 1e30 for “unknown”."""
        values = X[:: len(X) * self.size // _VALUES_LOOKED_AT + 1, self.columns].ravel("K")
        values = np.sort(values[~np.isnan(values)])
        distances = np.abs(values - values[len(values) // 2]) if len(values) else values
        ink = np.sort(distances[distances > 0])
        return values[distances <= WILD * ink[len(ink) * 9 // 10]] if len(ink) else values

    def rows(self, pictures: np.ndarray, features: int) -> np.ndarray:
        """Undoes `pictures`. Inputs that are not pixels get 0."""
        X = np.zeros((len(pictures), features))
        X[:, self.columns] = pictures.reshape(len(pictures), self.size)[:, self.places]
        return X


def pixel_names(shape: Shape) -> list[str]:
    """Names from which `pixel_layout` gets this shape back."""
    height, width, channels = shape
    endings = [f" {colour}" for colour in _COLOURS] if channels == 3 else [""]
    return [f"pixel {row} {at}{ending}" for row, at, ending in product(range(height), range(width), endings)]


def pixel_layout(inputs: Sequence[Feature] | Table, width: int | None = None) -> PixelLayout | None:
    """The picture that these inputs make: square, unless their names or `width` say otherwise."""
    if isinstance(inputs, Table):
        names = tuple(each.name if each.kind == "number" else None for each in inputs.inputs)
    else:
        names = tuple(None if each.form or each.categories is not None else each.name for each in inputs)
    return _layout(names, width)


def could_be_pixels(table: Table) -> bool:
    """Whether its inputs make a picture, or might well once the user has given a width."""
    names = [_parsed(0, each.name).pattern for each in table.inputs if each.kind == "number"]
    alike = max(Counter(names).values(), default=0)
    return len(names) >= _FEWEST_PLAIN or alike >= _FEWEST_NUMBERED or pixel_layout(table) is not None


def picture_columns(table: Table) -> tuple[PixelLayout, list[Column]] | None:
    """A table's picture, and a column for each of its `places`. Of picture files, roles do not count."""
    columns = table.columns if table.from_pictures else table.inputs
    layout = _layout(tuple(each.name if each.kind == "number" else None for each in columns), None)
    return None if layout is None else (layout, [columns[at] for at in layout.columns])


def is_pixel_name(name: str) -> bool:
    """Such as "pixel12", but not "pixels" or "pixel count"."""
    return bool(_NUMBERED_PIXEL.match(name.casefold()))


def is_plainly_pictures(table: Table) -> bool:
    """Whether to offer its rows as pictures unasked. A few numbered columns could be anything."""
    found = picture_columns(table)
    return found is not None and (found[0].named or found[0].size >= _FEWEST_PLAIN)


def without_pixels(table: Table) -> Table:
    """Rows that were picture files are known by those files."""
    if not table.from_pictures:
        return table
    return replace(table, columns=tuple(each for each in table.columns if not is_pixel_name(each.name)))


def darkest_and_lightest(columns: Sequence[Column]) -> tuple[float, float]:
    ends = np.array([(np.fmin.reduce(each.values), np.fmax.reduce(each.values)) for each in columns])
    return float(np.fmin.reduce(ends[:, 0])), float(np.fmax.reduce(ends[:, 1]))


class _Name(NamedTuple):
    column: int
    pattern: str  # without its numbers and its colour
    numbers: tuple[int, ...]
    colour: int


def _parsed(column: int, name: str) -> _Name:
    name = name.casefold()
    colour = "rgb".index(found[0][0]) if (found := _COLOUR.search(name)) else 0
    pattern = _NUMBER.sub("#", _COLOUR.sub("", name, count=1))
    return _Name(column, pattern, tuple(map(int, _NUMBER.findall(name))), colour)


@lru_cache(maxsize=8)  # views ask at every frame
def _layout(names: tuple[str | None, ...], width: int | None) -> PixelLayout | None:
    numeric = [_parsed(column, name) for column, name in enumerate(names) if name is not None]
    if not numeric:
        return None
    pattern, count = Counter(each.pattern for each in numeric).most_common(1)[0]
    named = bool(_PIXEL.search(pattern))
    alike = [each for each in numeric if each.pattern == pattern]
    if "#" in pattern and count >= (_FEWEST_NAMED if named else max(_FEWEST_NUMBERED, len(names) / 2)):
        found = _by_numbers(alike, named, width)
        if found is not None or width is None:
            return found
        numeric = alike
    if width is None and (len(numeric) < _FEWEST_PLAIN or not _is_square(len(numeric))):
        return None
    width = width or math.isqrt(len(numeric))
    if len(numeric) % width:
        raise InputError(
            tr(
                "{count:,} columns of pixels do not make whole rows that are {width:,} wide. "
                "Change the width, or leave out the columns that are not pixels.",
                count=len(numeric),
                width=width,
            )
        )
    return _placed(numeric, np.arange(len(numeric)), (len(numeric) // width, width, 1), named)


def _by_numbers(names: list[_Name], named: bool, width: int | None) -> PixelLayout | None:
    numbers, colours = np.array([each.numbers for each in names]), np.array([each.colour for each in names])
    channels = 3 if len(set(colours.tolist())) > 1 else 1
    colours *= channels > 1
    first = numbers.min(axis=0)
    # Pixels count from 0 or from 1. If the first few were left out, the last may still tell which.
    from_one = (first == 1) | ((first > 1) & (len(first) == 1) & _is_square(int(numbers.max())))
    numbers -= from_one if named else first
    spans = (numbers.max(axis=0) + 1).tolist()
    if len(spans) == 3 and channels == 1 and spans[2] in (1, 3):
        channels, colours, spans = spans[2], numbers[:, 2], spans[:2]
    if len(spans) == 2 and width in (None, spans[1]):
        height, width, spots = spans[0], spans[1], numbers[:, 0] * spans[1] + numbers[:, 1]
    elif len(spans) == 1:
        spots, (count,) = numbers[:, 0], spans
        if named and width is None and channels == 1 and count % 3 == 0 and _is_square(count // 3):
            channels, count, (spots, colours) = 3, count // 3, np.divmod(spots, 3)
        width = width or math.isqrt(count - 1) + 1
        height = -(-count // width)
        # The last few may have been left out. Any more, and it is some other shape.
        lacking, holed = height * width - count, len(names) < count * channels
        if lacking and not (named and (holed or 4 * lacking <= width)):
            return None
    else:
        return None
    places, size = spots * channels + colours, height * width * channels
    if len(np.unique(places)) < len(names) or size > len(names) * (_SPARSEST if named else 1.25):
        return None
    return _placed(names, places, (height, width, channels), named)


def _placed(names: list[_Name], places: np.ndarray, shape: Shape, named: bool) -> PixelLayout:
    columns, (height, width, channels) = np.array([each.column for each in names], np.int64), shape
    return PixelLayout(
        height=height,
        width=width,
        channels=channels,
        columns=columns,
        places=places.astype(np.int64),
        named=named,
    )


def _is_square(count: int) -> bool:
    return math.isqrt(count) ** 2 == count
