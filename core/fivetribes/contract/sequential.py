"""What algorithms for sequences return."""

from typing import TYPE_CHECKING

import numpy as np

from fivetribes.contract.model import Model
from fivetribes.translation import tr

if TYPE_CHECKING:
    from fivetribes.contract.pauses import Pauses
    from fivetribes.data.sequences import Sequences


class SequenceModel(Model):
    """The sequences that it is asked about have no tags, and may hold symbols that it never saw."""

    answers: tuple[str, ...]  # what it can say of a token

    @property
    def shown_answers(self) -> tuple[str, ...]:
        """As the user reads them."""
        return self.answers

    def answering_tokens(self, sequences: "Sequences") -> "Pauses[np.ndarray]":
        """A position in `answers` for each token."""
        raise NotImplementedError

    def likelihoods(self, sequences: "Sequences") -> "Pauses[np.ndarray | None]":
        """The natural log of each sequence's probability; None where the model gives none."""
        yield from ()
        return None


class Tagger(SequenceModel):
    """Answers with each token's tag, seeing the whole sequence. `answers` are the data's `tag_names`."""

    hidden: bool = False  # its answers are states that it found itself, and not the data's tags

    @property
    def shown_answers(self) -> tuple[str, ...]:
        return tuple(map(tr, self.answers)) if self.hidden else self.answers

    def path_likelihoods(self, sequences: "Sequences", answers: np.ndarray) -> "Pauses[np.ndarray | None]":
        """As `likelihoods`, but of each sequence together with these answers."""
        yield from ()
        return None


class Forecaster(SequenceModel):
    """Answers with the symbol that it expects at each token, seeing only the tokens before it."""
