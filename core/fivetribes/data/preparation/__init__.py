"""Preparation that learns from data. It is fitted on training rows only, and kept with the model."""

from collections.abc import Hashable, Mapping
from dataclasses import replace

import numpy as np

from fivetribes.contract.algorithm import Algorithm, Progress, Steps
from fivetribes.contract.model import Feature, Record
from fivetribes.contract.pauses import Pauses, quietly
from fivetribes.contract.soundness import require
from fivetribes.data.dataset import NO_TARGET, Dataset
from fivetribes.data.pixels import pixel_layout
from fivetribes.data.preparation.absent import Absent, absent_from, as_unseen
from fivetribes.data.preparation.balancing import balanced
from fivetribes.data.preparation.codes import Codes, learning_codes
from fivetribes.data.preparation.derived import Derived, derive, derive_data
from fivetribes.data.preparation.discretising import discretisation
from fivetribes.data.preparation.encoding import Encoding, Output
from fivetribes.data.preparation.expanding import expansion
from fivetribes.data.preparation.recipe import Recipe
from fivetribes.data.preparation.representing import encoding as encoding_rows
from fivetribes.data.preparation.selecting import selection
from fivetribes.data.texts import Texts, texts_of
from fivetribes.errors import InputError
from fivetribes.translation import tr

_PREPARING = Progress(stage="Preparing")
_LEARNING_CODES = Progress(stage="Learning the codes")


class Preparation(Record):
    stages: tuple[tuple[Derived, ...], ...] = ()  # expanding, selecting and discretising, where they apply
    outputs: tuple[Output, ...] = ()  # the last stage; empty if the algorithm takes the data as it is
    absent: tuple[Absent, ...] = ()  # marked in new rows before the first stage
    # Where these are given, all the above is done to the codes, and `before` readies the rows for them.
    codes: Codes | None = None
    before: "Preparation | None" = None

    @property
    def widest(self) -> int:
        own = max(map(len, (*self.stages, self.outputs)))
        return max(own, self.by_column.widest, self.codes.model.code_size) if self.codes else own

    @property
    def by_column(self) -> "Preparation":
        """Its first part, in which each column still derives from one input."""
        return self.before or self

    @property
    def mixing(self) -> "Preparation":
        """The rest, which takes the rows that `by_column` gives."""
        return self.model_copy(update={"before": Preparation()}) if self.codes else Preparation()

    def verify(self) -> None:
        require((self.codes is None) == (self.before is None), "its codes are garbled")
        require(self.before is None or self.before.codes is None, "its codes are garbled")

    def verified_for(self, features: tuple[Feature, ...]) -> tuple[Feature, ...]:
        """The features that it makes of these. Raises `Damaged` if it cannot."""
        if self.codes:
            self.codes.model.verify_for(self.by_column.verified_for(features), NO_TARGET)
            features = self.codes.features
        require(all(each.suits(features) for each in self.absent), "its unseen categories are garbled")
        for stage in filter(None, (*self.stages, self.outputs)):
            sound = (0 <= each.source < len(features) and each.suits(features[each.source]) for each in stage)
            require(all(sound), "its preparation does not suit its columns")
            whole = (each for each in stage if each.feature.form == "text")
            require(all(each.feature == features[each.source] for each in whole), "its texts are garbled")
            features = tuple(each.feature for each in stage)
        require(not any(each.form == "date" for each in features), "its preparation leaves dates")
        return features

    def transforming(self, X: np.ndarray, texts: Mapping[int, Texts]) -> Steps[np.ndarray]:
        return quietly(self._transform(X, texts or texts_of(X)), _PREPARING)

    def _transform(self, X: np.ndarray, texts: Mapping[int, Texts]) -> Pauses[np.ndarray]:
        if self.codes:
            X = yield from self.by_column._transform(X, texts)
            X, texts = (yield from encoding_rows(self.codes.model, X)), {}
        X = yield from as_unseen(self.absent, X)
        for stage in filter(None, (*self.stages, self.outputs)):
            X = yield from derive(stage, X, texts)
            texts = texts_of(X)
        return X


def preparing(
    data: Dataset, recipe: Recipe, algorithm: Algorithm, rng: np.random.Generator, notes: list[str]
) -> Steps[tuple[Preparation, Dataset]]:
    """Fit the preparation to these training rows, and give them as the algorithm should get them."""
    if algorithm.accepts.pixels and pixel_layout(data.features, algorithm.picture_width) is not None:
        recipe.require_whole_pictures(len(data.features))
    if recipe.codes is not None:
        return _with_codes(data, recipe, algorithm, rng, notes)
    return quietly(_prepare(data, recipe, algorithm, rng, notes), _PREPARING)


def _with_codes(
    data: Dataset, recipe: Recipe, algorithm: Algorithm, rng: np.random.Generator, notes: list[str]
) -> Steps[tuple[Preparation, Dataset]]:
    coder = recipe.codes
    assert coder is not None
    earlier, later = recipe.around_codes()
    labelled, rows = len(data), _rows_for(algorithm, data)
    # Choosing inputs needs the target. Otherwise unlabelled rows teach the codes as much as the others.
    taught = rows if earlier.select is None else data
    before, taught = yield from preparing(taught, earlier, coder.parameters, rng, notes)
    stream = rng.spawn(1)[0]  # so that `preparing_again` balances alike without learning the codes again
    codes = yield from quietly(learning_codes(coder, taught, stream), _LEARNING_CODES)
    X = yield from Preparation(codes=codes, before=before).transforming(rows.X, rows.texts)
    notes.append(
        tr(
            "{coder} replaced {count:,} columns with a code of {shape:,}.",
            coder=coder,
            count=len(taught.features),
            shape=X.shape[1],
        )
    )
    coded = replace(rows, X=X, features=codes.features, texts={}).parted(labelled)
    after, data = yield from preparing(coded, later, algorithm, rng, notes)
    return after.model_copy(update={"codes": codes, "before": before}), data


def preparation_key(recipe: Recipe, algorithm: Algorithm) -> Hashable:
    """All that preparation takes from the settings: with equal keys, the same rows are prepared alike."""
    return recipe, Encoding.settle(recipe, algorithm), algorithm.accepts, algorithm.reads_texts


def _prepare(
    data: Dataset, recipe: Recipe, algorithm: Algorithm, rng: np.random.Generator, notes: list[str]
) -> Pauses[tuple[Preparation, Dataset]]:
    stages: list[tuple[Derived, ...]] = []
    labelled, data = len(data), _rows_for(algorithm, data)
    absent = yield from absent_from(data)

    def add(fitting: Pauses[list[Derived]]) -> Pauses[Dataset]:
        stages.append(tuple((yield from fitting)))
        return (yield from derive_data(stages[-1], data))

    if any(feature.form in ("date", "text") for feature in data.features):
        # Choosing among words takes a column for each.
        whole = algorithm.reads_texts and recipe.max_words is None and recipe.select is None
        data = yield from add(expansion(data, whole, recipe.max_words, notes))
        if not data.features:
            raise InputError(
                tr("There is nothing to learn from: the only inputs are text, and no word comes up twice.")
            )
    if recipe.select is not None and recipe.select < len(data.features):
        data = yield from add(selection(data.parted(labelled), recipe.select, notes))
    if recipe.discretise != "none":
        data = yield from add(discretisation(data.parted(labelled), recipe.discretise, recipe.bins))
    outputs: list[Output] = []
    if (encoding := Encoding.settle(recipe, algorithm)).needed:
        outputs = yield from encoding.outputs(data, notes)
        data = yield from derive_data(outputs, data)
    data = _ready(data.parted(labelled), recipe, algorithm, rng)
    return Preparation(stages=tuple(stages), outputs=tuple(outputs), absent=absent), data


def preparing_again(
    preparation: Preparation, data: Dataset, recipe: Recipe, algorithm: Algorithm, rng: np.random.Generator
) -> Steps[Dataset]:
    """The rows that `preparing` gave, from the preparation that it fitted."""
    labelled, data = len(data), _rows_for(algorithm, data)
    X = yield from preparation.transforming(data.X, data.texts)
    data = replace(data, X=X, features=preparation.verified_for(data.features), texts=texts_of(X))
    return _ready(data.parted(labelled), recipe, algorithm, rng)


def _rows_for(algorithm: Algorithm, data: Dataset) -> Dataset:
    """Unlabelled rows tell as much as the others about scales, words and categories."""
    if data.unlabelled is None:
        return data
    return data.with_unlabelled() if algorithm.accepts.unlabelled else replace(data, unlabelled=None)


def _ready(data: Dataset, recipe: Recipe, algorithm: Algorithm, rng: np.random.Generator) -> Dataset:
    return (
        data if recipe.balance == "none" else balanced(data, recipe.balance, algorithm.accepts.weights, rng)
    )
