"""The parameters and limits that networks share."""

from numbers import Integral
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator

from fivetribes.contract.algorithm import Field, Parameters
from fivetribes.errors import InputError
from fivetribes.translation import tr

MOST_EPOCHS = 1_000_000
MOST_WEIGHTS = 20_000_000
MOST_HIDDEN_LAYERS, MOST_UNITS = 50, 100_000


def _one_layer_or_none(sizes: Any) -> Any:
    if sizes is None or isinstance(sizes, Integral):
        return (sizes,) if sizes else ()
    return sizes


def _within_reason(sizes: tuple[int, ...]) -> tuple[int, ...]:
    if len(sizes) > MOST_HIDDEN_LAYERS:
        raise ValueError(
            tr("the limit is {most_hidden_layers} hidden layers", most_hidden_layers=MOST_HIDDEN_LAYERS)
        )
    if not all(1 <= units <= MOST_UNITS for units in sizes):
        raise ValueError(tr("each layer needs from 1 to {most_units:,} units", most_units=MOST_UNITS))
    return sizes


LayerSizes = Annotated[tuple[int, ...], BeforeValidator(_one_layer_or_none), AfterValidator(_within_reason)]


def epochs(default: int | None) -> Any:
    description = tr("The most passes over the training rows.")
    return Field(default, ge=1, le=MOST_EPOCHS, title="Epochs", description=description)


def learning_rate() -> Any:
    return Field(
        None,
        gt=0,
        le=1e6,
        title="Learning rate",
        description="The size of each step. Too small is slow, and too large diverges.",
        search=[0.0003, 0.001, 0.003, 0.01, 0.03],
    )


def validation_fraction(default: float | None) -> Any:
    return Field(
        default,
        ge=0,
        le=0.9,
        title="Share of rows for validation",
        description="These rows are not learnt from. Training stops when their error no longer falls, and "
        "keeps the weights that did best on them. 0 turns that off.",
        advanced=True,
    )


def patience() -> Any:
    return Field(
        None,
        ge=1,
        le=MOST_EPOCHS,
        title="Patience",
        description="Stop after this many epochs with no improvement. Automatic is longer on small tables.",
        advanced=True,
    )


def shuffle() -> Any:
    description = tr("Take the rows in a new random order in each epoch.")
    return Field(True, title="Shuffle the rows", description=description, advanced=True)


def scale() -> Any:
    description = tr("Give each number column a mean of 0 and a spread of 1, so that none drowns the others.")
    return Field(True, title="Standardise inputs", description=description, advanced=True)


class Descending(Parameters):
    """The finer settings of gradient descent. As the first base of an algorithm, it is listed last."""

    solver: Literal["adam", "sgd"] = Field(
        "adam",
        title="Optimiser",
        description="Adam gives each weight a step size of its own. Gradient descent is the classic method.",
        labels={"adam": "Adam", "sgd": "Gradient descent (SGD)"},
        advanced=True,
    )
    momentum: float = Field(
        0.9,
        ge=0,
        lt=1,
        title="Momentum",
        description="The share of each step that carries over into the next.",
        shown_when={"solver": ["sgd"]},
        advanced=True,
    )
    alpha: float | None = Field(
        None,
        ge=0,
        le=1e6,
        title="L2 penalty",
        description="Pulls the weights towards zero. More gives a smoother model, which overfits less.",
        search=[0.0001, 0.001, 0.01, 0.1, 1.0],
        advanced=True,
    )
    batch_size: int | None = Field(
        None,
        ge=1,
        title="Batch size",
        description="The rows behind each change of the weights. Automatic uses fewer on small tables.",
        advanced=True,
    )
    validation_fraction: float | None = validation_fraction(None)
    n_iter_no_change: int | None = patience()


def check_weight_count(count: int, remedy: str) -> None:
    if count > MOST_WEIGHTS:
        raise InputError(
            tr(
                "This network would have {count:,} weights, and the limit is {most_weights:,}. {remedy}",
                count=count,
                most_weights=MOST_WEIGHTS,
                remedy=remedy,
            )
        )
