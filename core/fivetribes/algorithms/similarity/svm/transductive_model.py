"""What the transductive machine learns."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from fivetribes.algorithms.similarity.svm.model import Machine
from fivetribes.contract.model import Feature, Model
from fivetribes.contract.soundness import are_lists, finite, is_array, require, within
from fivetribes.translation import tr
from fivetribes.words import counted, joined

_MOST_NAMED = 10


class TransductiveMachine(Machine):
    """Its `support` counts the labelled rows first and then the unlabelled ones."""

    guesses: np.ndarray  # the class now given to each unlabelled row; -1 for none yet
    confidence: np.ndarray
    plain: Machine | None = None  # from the labelled rows alone; None until it has gone beyond that
    used: int = 0  # the unlabelled rows that had a say
    switches: int = 0

    def verify(self) -> None:
        super().verify()
        listed = are_lists(np.int64, self.guesses) and is_array(
            self.confidence, np.float64, self.guesses.size
        )
        known = listed and within(self.guesses, -1, len(self.target.categories or ()))
        require(known and finite(self.confidence), "its guesses are garbled")

    def verify_for(self, features: Sequence[Feature], target: Feature) -> None:
        super().verify_for(features, target)
        if self.plain is not None:
            self.plain.verify_for(features, target)

    def supervised_only(self) -> Model | None:
        return self.plain

    def summary(self) -> dict[str, Any]:
        return super().summary() | {"unlabelled": len(self.guesses), "switches": self.switches}

    def text(self) -> str:
        if not len(self.guesses):
            return super().text()
        names = self.target.categories or ()
        counts = np.bincount(self.guesses + 1, minlength=len(names) + 1)[1:]
        shown = [
            tr("{count:,} {class_name}", count=counts[code], class_name=names[code])
            for code in self.codes[:_MOST_NAMED]
        ]
        shown += ["…"] * (len(self.codes) > _MOST_NAMED)
        rows, switches = (
            counted(len(self.guesses), "unlabelled row"),
            counted(self.switches, "switch", "switches"),
        )
        return (
            super().text()
            + "\n"
            + tr(
                "{rows}, after {switches} of label: {shown}",
                rows=rows,
                switches=switches,
                shown=joined(shown),
            )
        )

    def notes(self) -> list[str]:
        notes = super().notes()
        if not len(self.guesses):
            notes.append(
                tr(
                    "Every row has a value for “{name}”, so this is a plain support vector machine. "
                    "Rows where it is empty would be learnt from as unlabelled.",
                    name=self.target.name,
                )
            )
        elif 0 < self.used < len(self.guesses):
            notes.append(
                tr(
                    "It learnt from a sample of {used:,} of the {count:,} unlabelled rows.",
                    used=self.used,
                    count=len(self.guesses),
                )
            )
        return notes
