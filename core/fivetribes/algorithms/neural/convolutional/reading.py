"""How a table's columns become the pictures that the network takes."""

import math
from collections.abc import Sequence
from typing import Literal

import numpy as np

from fivetribes.algorithms.neural.examples import LARGEST_INPUT
from fivetribes.contract.model import Feature, Record
from fivetribes.contract.soundness import finite, require
from fivetribes.data.dataset import Dataset
from fivetribes.data.pixels import PixelLayout, pixel_layout
from fivetribes.errors import InputError
from fivetribes.translation import tr

Colour = Literal["auto", "grey", "interleaved", "planes"]
_LEEWAY = 4  # times the furthest of the usual pixels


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
    furthest: float = LARGEST_INPUT  # in spreads from the centre; a wild pixel counts as this

    def verify(self) -> None:
        sound = finite(self.centre, self.spread) and self.spread > 0 and 0 < self.furthest <= LARGEST_INPUT
        require(sound, "its pixels are garbled")

    @np.errstate(over="ignore")
    def looking_at(self, pictures: np.ndarray) -> np.ndarray:
        values = (pictures.reshape(len(pictures), self.layout.size) - self.centre) / self.spread
        return values.clip(-self.furthest, self.furthest, out=values)

    def reading(self, X: np.ndarray) -> np.ndarray:
        return self.looking_at(self.layout.pictures(X))


def lens_for(data: Dataset, layout: PixelLayout, standardise: bool) -> Lens:
    usual = layout.usual_values(data.X).clip(-LARGEST_INPUT, LARGEST_INPUT)
    centre, spread = (float(usual.mean()), float(usual.std()) or 1.0) if standardise else (0.0, 1.0)
    furthest = _LEEWAY * float(np.abs(usual - centre).max()) / spread if np.ptp(usual) else LARGEST_INPUT
    return Lens(layout=layout, centre=centre, spread=spread, furthest=min(furthest, LARGEST_INPUT))
