"""What stacking learns."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from fivetribes.algorithms.ensembles.committees.blending import Blend
from fivetribes.algorithms.ensembles.committees.committee import are_errors, error_text, title_of
from fivetribes.contract.algorithm import Progress, Steps
from fivetribes.contract.model import Feature
from fivetribes.contract.soundness import finite, require
from fivetribes.running.inner import Member
from fivetribes.translation import tr
from fivetribes.words import counted, flush_right, percent


def vote_columns(votes: Sequence[np.ndarray]) -> np.ndarray:
    """Members' votes side by side, as the final learner's inputs. Of two probabilities, one says it all."""
    return np.asfortranarray(
        np.column_stack([each[:, 1] if each.shape[1:] == (2,) else each for each in votes])
    )


def vote_features(members: int, target: Feature) -> tuple[Feature, ...]:
    classes = target.categories or (target.name,)
    names = classes[1:] if len(classes) == 2 else classes
    return tuple(Feature(name=f"member {at + 1}: {name}") for at in range(members) for name in names)


class Stack(Blend):
    """A blend, unless there is a final learner to read the votes."""

    final: Member | None = None
    member_errors: np.ndarray  # out of fold
    blend_errors: np.ndarray  # of the weighted average of the first member, the first two and so on
    error: float  # of the whole, with the weights or the final learner cross-validated too
    folds: int
    remarks: tuple[str, ...] = ()

    def verify(self) -> None:
        super().verify()
        both = self.member_errors, self.blend_errors
        sound = all(are_errors(each, len(self.members)) for each in both) and finite(*both, self.error)
        require(sound and self.error >= 0 and 0 <= self.folds < 2**31, "its errors are garbled")

    def verify_for(self, features: Sequence[Feature], target: Feature) -> None:
        super().verify_for(features, target)
        if self.final is not None:
            self.final.verify_for(vote_features(len(self.members), target), target)

    @property
    def errors(self) -> np.ndarray:
        """The members', and then the stack's."""
        return np.append(self.member_errors, self.error)

    @property
    def titles(self) -> list[str]:
        """Members of one kind are told apart by their place."""
        titles = [title_of(member) for member in self.members]
        repeats = Counter(titles)
        return [f"{title} ({at})" if repeats[title] > 1 else title for at, title in enumerate(titles, 1)]

    @property
    def method(self) -> str:
        return tr("a weighted average") if self.final is None else title_of(self.final)

    def voting(self, X: np.ndarray) -> Steps[np.ndarray]:
        if self.final is None:
            return (yield from super().voting(X))
        votes = []
        for member in self.members:
            votes.append((yield from member.voting(X)))
            yield Progress()
        return (yield from self.final.voting(vote_columns(votes)))

    def summary(self) -> dict[str, Any]:
        return {
            "estimators": [member.algorithm for member in self.members],
            "final_estimator": None if self.final is None else self.final.algorithm,
            "weights": self.shares.tolist() if self.final is None else None,
            "member_errors": self.member_errors.tolist(),
            "error": self.error,
        }

    def text(self) -> str:
        lines = [
            tr(
                "{caption}, combined by {method}. The errors are from {folds} folds.",
                caption=self.caption(),
                method=self.method,
                folds=self.folds,
            ),
            "",
        ]
        weighed = self.final is None
        errors = [
            tr("error") if self.classes else "RMSE",
            *(error_text(e, self.classes) for e in self.errors),
        ]
        weights = [tr("weight"), *map(percent, self.shares), ""]
        titles = [tr("learner"), *self.titles, tr("The stack")]
        for error, weight, title in zip(errors, weights, titles, strict=True):
            lines.append(f"{flush_right([error, weight * weighed], (10, 8))}  {title}")
        if self.final is not None and (inside := self.final.model.text()):
            lines += ["", inside]
        return "\n".join(lines)

    def caption(self) -> str:
        return counted(len(self.members), "learner")

    def notes(self) -> list[str]:
        """A member with no say has nothing to warn of."""
        heard = zip(self.titles, self.members, self.weights, strict=True)
        named = [(title, member) for title, member, weight in heard if weight]
        named += [] if self.final is None else [(self.method, self.final)]
        return [
            *self.remarks,
            *(
                tr("{title}: {note}", title=title, note=note)
                for title, each in named
                for note in each.model.notes()
            ),
        ]
