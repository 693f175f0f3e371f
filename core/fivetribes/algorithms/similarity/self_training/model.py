"""What self-training learns: its last classifier, and the labels that it guessed on the way."""

from collections.abc import Sequence
from typing import Any, Literal, Self

import numpy as np

from fivetribes.contract.algorithm import Steps
from fivetribes.contract.discovery import installed
from fivetribes.contract.model import Feature, Model
from fivetribes.contract.soundness import are_lists, is_array, require, within
from fivetribes.data.dataset import Dataset
from fivetribes.running.inner import Member
from fivetribes.translation import marked, tr
from fivetribes.words import counted, flush_right, percent, quoted

Ending = Literal["unfinished", "all_labeled", "max_iter", "no_change", "rest_doubtful"]

_MOST_CLASSES_WRITTEN = 20
_REASONS = {
    "max_iter": marked(
        "It left {rows} without a guess, because the rounds ran out. Allow more rounds to use them."
    ),
    "no_change": marked(
        "It left {rows} without a guess, because it was not sure enough of them. "
        "Lower the least probability to use them."
    ),
}


class SelfTrained(Model):
    member: Member
    alone: Member | None  # from the labelled rows only, once `member` has moved on
    classes: tuple[str, ...]
    labelled: tuple[int, ...]  # the rows of each class that came with a label
    # For each unlabelled row:
    guesses: np.ndarray  # its class, or -1
    confidence: np.ndarray  # the probability when it was guessed; NaN if it has none
    guessed_in: np.ndarray  # the round, from 1; 0 if it has no guess
    rounds: int = 0
    ending: Ending = "unfinished"

    @classmethod
    def starting(cls, member: Member, data: Dataset) -> Self:
        rows = len(data.unlabelled or ())
        return cls(
            member=member,
            alone=None,
            classes=data.classes,
            labelled=tuple(np.bincount(data.y, minlength=len(data.classes)).tolist()),
            guesses=np.full(rows, -1, np.int64),
            confidence=np.full(rows, np.nan),
            guessed_in=np.zeros(rows, np.int64),
        )

    def trusting(self, rows: np.ndarray, guesses: np.ndarray, confidence: np.ndarray) -> Self:
        """After one more round, which gave these rows their guesses."""
        new = {
            "guesses": guesses,
            "confidence": confidence.clip(0, 1) if self.has_probabilities else np.nan,
            "guessed_in": self.rounds + 1,
        }
        arrays = {name: getattr(self, name).copy() for name in new}
        for name, values in new.items():
            arrays[name][rows] = values
        return self.model_copy(update=arrays | {"rounds": self.rounds + 1})

    def taught(self, member: Member) -> Self:
        return self.model_copy(update={"member": member, "alone": self.alone or self.member})

    def ended(self, ending: Ending) -> Self:
        return self.model_copy(update={"ending": ending})

    def itself(self) -> Self:
        return self

    @property
    def guessed(self) -> int:
        return int(np.count_nonzero(self.guesses >= 0))

    def answering(self, X: np.ndarray, probabilities: bool) -> Steps[tuple[np.ndarray, np.ndarray | None]]:
        return self.member.answering(X, probabilities)

    def predict(self, X: np.ndarray) -> np.ndarray:
        return self.member.predict(X)

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        return self.member.predict_proba(X) if self.has_probabilities else super().predict_proba(X)

    @property
    def has_probabilities(self) -> bool:
        return self.member.has_probabilities

    def work_per_row(self) -> int:
        return self.member.work_per_row()

    def supervised_only(self) -> Model | None:
        return (self.alone or self.member) if len(self.guesses) else None

    def verify(self) -> None:
        rows, classes = self.guesses.size, len(self.classes)
        sound = are_lists(np.int64, self.guesses, self.guessed_in) and within(self.guesses, -1, classes)
        require(sound and is_array(self.confidence, np.float64, rows), "its guesses are garbled")
        require(not ((self.confidence < 0) | (self.confidence > 1)).any(), "its probabilities are garbled")
        sound = 0 <= self.rounds <= rows and within(self.guessed_in, 0, self.rounds + 1)
        require(sound and ((self.guessed_in > 0) == (self.guesses >= 0)).all(), "its rounds are garbled")
        sound = len(self.labelled) == classes and all(0 <= count < 2**53 for count in self.labelled)
        require(sound, "its counts are garbled")

    def verify_for(self, features: Sequence[Feature], target: Feature) -> None:
        require(self.classes == target.categories, "its classes are garbled")
        for member in filter(None, [self.member, self.alone]):
            member.verify_for(features, target)

    def summary(self) -> dict[str, Any]:
        return {
            "estimator": self.member.algorithm,
            "labelled": sum(self.labelled),
            "unlabelled": len(self.guesses),
            "guessed": self.guessed,
            "rounds": self.rounds,
            "termination_condition": self.ending,
        }

    def caption(self) -> str:
        if not len(self.guesses):
            return tr("no unlabelled rows")
        return tr("guessed {labels}", labels=counted(self.guessed, "label"))

    def text(self) -> str:
        own = self.member.model.caption()
        name = tr("{title} ({settings})", title=self._title, settings=own) if own else self._title
        lines = [
            tr("{name} learnt from {rows}.", name=name, rows=counted(sum(self.labelled), "labelled row"))
        ]
        if not self.guessed:
            return lines[0]
        rounds, total = counted(self.rounds, "round"), len(self.guesses)
        lines[0] += tr(
            " In {rounds} it guessed {guessed:,} of {total:,} more.",
            rounds=rounds,
            guessed=self.guessed,
            total=total,
        )
        widths = (9, 10, 18)
        titles = flush_right([tr("labelled"), tr("guessed"), tr("mean probability")], widths)
        lines += ["", titles + "  " + tr("class")]
        for code, name in enumerate(self.classes[:_MOST_CLASSES_WRITTEN]):
            chances = self.confidence[self.guesses == code]
            mean = percent(chances.mean()) if np.isfinite(chances).any() else ""
            figures = flush_right([f"{self.labelled[code]:,}", f"{len(chances):,}", mean], widths)
            lines.append(f"{figures}  {name}")
        if (more := len(self.classes) - _MOST_CLASSES_WRITTEN) > 0:
            lines.append(tr("and {classes}", classes=counted(more, "more class", "more classes")))
        return "\n".join(lines)

    def notes(self) -> list[str]:
        notes = [tr("{title}: {note}", title=self._title, note=note) for note in self.member.model.notes()]
        if not len(self.guesses):
            return [
                tr(
                    "Every row has a label, so this is {title} alone. Leave unknown ones empty.",
                    title=self._title,
                ),
                *notes,
            ]
        if reason := _REASONS.get(self.ending):
            left = counted(len(self.guesses) - self.guessed, "row")
            notes.insert(0, tr(reason, rows=left))
        taken = np.unique(self.guesses[self.guesses >= 0])
        if len(taken) == 1 and self.guessed > sum(self.labelled) and np.count_nonzero(self.labelled) > 1:
            only = quoted(self.classes[taken[0]])
            notes.insert(
                0, tr("Every guess is {only}. Try another classifier, or label more rows.", only=only)
            )
        return notes

    @property
    def _title(self) -> str:
        return installed().find(self.member.algorithm).title
