"""A convolutional network's settings."""

from numbers import Integral
from typing import Any

import pydantic

from fivetribes.algorithms.neural import settings
from fivetribes.algorithms.neural.convolutional.reading import Colour
from fivetribes.contract.algorithm import Classifier, Field
from fivetribes.translation import tr

MOST_LAYERS, MOST_UNITS = 8, 2048


class ConvolutionalSettings(Classifier):
    filters: tuple[int, ...] | None = Field(
        None,
        title="Filters",
        description="The filters in each convolutional layer, such as 16, 32. Automatic has more layers for "
        "larger pictures.",
        search=[[8], [8, 16], [16, 32], [32, 64]],
    )
    kernel_size: int = Field(
        3,
        ge=1,
        le=11,
        title="Filter size",
        description="The side of the square patch that a filter sees. It is odd, so that it has a middle.",
        search=[1, 3, 5, 7],
    )
    epochs: int | None = settings.epochs(None)
    learning_rate_init: float | None = settings.learning_rate()
    jitter: float = Field(
        0.12,
        ge=0,
        le=0.3,
        title="Jitter",
        description="Shift, turn and stretch half of the training pictures at random, by up to this share of "
        "their size, so that small changes do not confuse the network. 0 turns that off.",
        search=[0.0, 0.06, 0.12, 0.2],
        advanced=True,
    )
    pool_size: int = Field(
        2,
        ge=1,
        le=8,
        title="Pooling size",
        description="Keep only the strongest response in each square of this side. 1 turns that off.",
        advanced=True,
    )
    hidden_layer_sizes: tuple[int, ...] = Field(
        (64,),
        title="Dense layers",
        description="The units in each hidden layer that follows the convolutions, such as 64.",
        advanced=True,
    )
    width: int | None = Field(
        None,
        ge=1,
        title="Picture width",
        description="The pixels in each row of a picture. Automatic goes by the columns’ names, or else "
        "takes the picture to be square.",
        advanced=True,
    )
    colour: Colour = Field(
        "auto",
        title="Colour",
        description="How the columns hold red, green and blue. Automatic goes by their names.",
        labels={
            "auto": "Automatic",
            "grey": "Grey",
            "interleaved": "Pixel by pixel",
            "planes": "All red, green, then blue",
        },
        advanced=True,
    )
    scale: bool = Field(
        True,
        title="Standardise pixels",
        description="Give the pixels, taken together, a mean of 0 and a spread of 1.",
        advanced=True,
    )

    @pydantic.field_validator("filters", "hidden_layer_sizes", mode="before")
    @classmethod
    def _one_layer(cls, sizes: Any) -> Any:
        return ((sizes,) if sizes else ()) if isinstance(sizes, Integral) else sizes

    @pydantic.field_validator("filters", "hidden_layer_sizes")
    @classmethod
    def _within_reason(cls, sizes: tuple[int, ...] | None, about: pydantic.ValidationInfo) -> Any:
        if sizes == () and about.field_name == "filters":
            raise ValueError(tr("there must be at least one convolutional layer"))
        if sizes and (len(sizes) > MOST_LAYERS or not all(1 <= size <= MOST_UNITS for size in sizes)):
            raise ValueError(
                tr(
                    "there can be up to {most_layers} layers, each of 1 to {most_units:,}",
                    most_layers=MOST_LAYERS,
                    most_units=MOST_UNITS,
                )
            )
        return sizes

    @pydantic.field_validator("kernel_size")
    @classmethod
    def _has_a_middle(cls, side: int) -> int:
        if side % 2 == 0:
            raise ValueError(tr("it must be odd, such as 3 or 5"))
        return side

    @property
    def picture_width(self) -> int | None:
        """With colours given, any width will do: it only has all the pixels scaled alike."""
        return self.width if self.colour == "auto" else 1
