"""How a table's columns become the pictures that the network takes."""

import math
from collections.abc import Sequence
from typing import Literal

import numpy as np

from fivetribes.algorithms.neural.examples import LARGEST_INPUT, Examples, arrange
from fivetribes.contract.algorithm import Progress, Steps
from fivetribes.contract.model import Feature, Record
from fivetribes.contract.soundness import finite, require
from fivetribes.data.dataset import Dataset
from fivetribes.data.pixels import PixelLayout, pixel_layout
from fivetribes.errors import InputError
from fivetribes.translation import tr

Colour = Literal["auto", "grey", "interleaved", "planes"]
_VALUES_LOOKED_AT, _VALUES_PER_PAUSE = 500_000, 1_000_000


def layout_of(features: Sequence[Feature], width: int | None, colour: Colour) -> PixelLayout:
    if colour == "auto":
        layout = pixel_layout(features, width)
    elif (layout := pixel_layout(features, 1)) is not None:
        layout = _reshaped(layout, width, colour)
    if layout is None:
        raise InputError(
            tr(
                "These columns do not make a square picture. Set “Picture width” (width) or “Colour” "
                "(colour), or leave out the columns that are not pixels."
            )
        )
    return layout


def _reshaped(line: PixelLayout, width: int | None, colour: Colour) -> PixelLayout | None:
    """From all the pixels in one line."""
    channels = 1 if colour == "grey" else 3
    pixels, across = line.size // channels, width or math.isqrt(line.size // channels)
    if not across or line.size % (across * channels) or (width is None and across**2 != pixels):
        return None
    places = line.places
    if colour == "planes" and line.channels == 1:  # otherwise their names have said which is which
        places = places % pixels * channels + places // pixels
    return line.model_copy(
        update={"height": pixels // across, "width": across, "channels": channels, "places": places}
    )


class Lens(Record):
    """All pixels share one centre and one spread, so that a filter sees a pattern alike in every place."""

    layout: PixelLayout
    centre: float
    spread: float

    def verify(self) -> None:
        require(finite(self.centre, self.spread) and self.spread > 0, "its pixels are garbled")

    def looking_at(self, pictures: np.ndarray) -> np.ndarray:
        values = (pictures.reshape(len(pictures), self.layout.size) - self.centre) / self.spread
        return values.clip(-LARGEST_INPUT, LARGEST_INPUT)

    def examples(self, data: Dataset, pause: Progress) -> Steps[Examples]:
        given = yield from arrange(data, pause)
        inputs, size = (
            np.empty((len(data), self.layout.size), np.float32),
            _VALUES_PER_PAUSE // self.layout.size,
        )
        for first in range(0, len(data), size):
            if first:
                yield pause
            inputs[first : first + size] = self.looking_at(
                self.layout.pictures(given.inputs[first : first + size])
            )
        return given._replace(inputs=inputs)


def lens_for(data: Dataset, layout: PixelLayout, standardise: bool) -> Lens:
    some = data.X[:: math.ceil(data.X.size / _VALUES_LOOKED_AT)][:, layout.columns]
    some = some.clip(-LARGEST_INPUT, LARGEST_INPUT)
    centre, spread = (float(some.mean()), float(some.std()) or 1.0) if standardise else (0.0, 1.0)
    return Lens(layout=layout, centre=centre, spread=spread)
