"""What bagging and AdaBoost have in common: many members of one kind, and the error as they arrived."""

from collections import Counter
from typing import Any

import numpy as np

from fivetribes.algorithms.ensembles.committees.blending import Blend
from fivetribes.algorithms.trees.model import Tree
from fivetribes.contract.algorithm import Accepts, Field
from fivetribes.contract.discovery import installed
from fivetribes.contract.model import Model
from fivetribes.contract.soundness import is_array, require
from fivetribes.running.inner import Member
from fivetribes.translation import tr
from fivetribes.words import counted, percent, short_number

# Each member prepares the rows for itself.
ANY_DATA = Accepts(missing=True, categories=True, unscaled=True, weights=True)
_MOST_MEMBERS = 2000
_MOST_WRITTEN = 12


def member_count(default: int, title: str, description: str) -> Any:
    search = [20, 50, 100, 200]
    return Field(default, title=title, description=description, search=search, ge=1, le=_MOST_MEMBERS)


def error_of(votes: np.ndarray, y: np.ndarray, weights: np.ndarray | None) -> float:
    """The share misclassified, from class codes or their votes, or the root mean squared error."""
    if not len(y):
        return np.nan
    if y.dtype.kind == "i":
        return _mean((votes if votes.ndim == 1 else votes.argmax(axis=1)) != y, weights)
    misses = np.abs(votes - y)
    unit = misses.max() or 1.0  # squares could overflow
    return float(unit * _mean((misses / unit) ** 2, weights) ** 0.5)


def _mean(values: np.ndarray, weights: np.ndarray | None) -> float:
    return float(values.sum() / len(values) if weights is None else (values * weights).sum() / weights.sum())


def error_text(error: float, classes: int) -> str:
    if not np.isfinite(error):
        return ""
    if not classes:
        return short_number(error)
    return f"{error:.1%}" if 0.01 <= error <= 0.99 else percent(error)  # members often differ by less than 1%


def title_of(member: Member) -> str:
    return installed().find(member.algorithm).title


def are_errors(errors: np.ndarray, count: int) -> bool:
    """NaN stands for one that is not known."""
    return is_array(errors, np.float64, count) and not ((errors < 0) | np.isinf(errors)).any()


class Committee(Blend):
    errors: np.ndarray  # of the first member, the first two and so on
    member_errors: np.ndarray  # of each alone
    refused: int = 0  # draws that the learner would not take

    def verify(self) -> None:
        super().verify()
        sound = all(are_errors(each, len(self.members)) for each in (self.errors, self.member_errors))
        require(sound and 0 <= self.refused < 2**31, "its errors are garbled")

    @property
    def tree_count(self) -> int:
        return len(self.members) * all(isinstance(member.model, Tree) for member in self.members)

    def tree(self, index: int) -> Model:
        return self.members[index].model

    def summary(self) -> dict[str, Any]:
        return {"estimator": self.members[0].algorithm, "n_estimators": len(self.members)}

    def notes(self) -> list[str]:
        """Of the members' own notes, those that most of them make."""
        title, made = title_of(self.members[0]), Counter(n for m in self.members for n in m.model.notes())
        notes = [
            tr("{title}: {note}", title=title, note=note)
            for note, count in made.items()
            if 2 * count > len(self.members)
        ]
        if self.refused:
            notes.append(
                tr(
                    "{title} refused {draws} of the rows, so others were made.",
                    title=title,
                    draws=counted(self.refused, "draw"),
                )
            )
        return notes

    def landmarks(self) -> list[int]:
        """Positions of members to write out: the first few, and then ever fewer."""
        count = len(self.members)
        spread = np.geomspace(1, count, _MOST_WRITTEN).round() - 1
        return np.unique(spread if count > _MOST_WRITTEN else np.arange(count)).astype(int).tolist()
