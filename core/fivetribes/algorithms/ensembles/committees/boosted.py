"""What AdaBoost learns."""

from typing import Any, Literal

import numpy as np

from fivetribes.algorithms.ensembles.committees.committee import Committee, error_text, title_of
from fivetribes.contract.algorithm import Progress, Steps
from fivetribes.contract.soundness import are_lists, require, within
from fivetribes.translation import tr
from fivetribes.words import counted, flush_right, percent

Ending = Literal["unfinished", "n_estimators", "perfect", "too_weak", "refused"]

_CELLS_PER_SLICE = 1_000_000


def weighted_medians(answers: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """For each row of answers, the lowest that has half the weight at or below it."""
    order, rows = answers.argsort(axis=1), np.arange(len(answers))
    below = weights[order].cumsum(axis=1)
    return answers[rows, order[rows, (below >= below[:, -1:] / 2).argmax(axis=1)]]


class Boosted(Committee):
    """`errors` are on the training rows, and `member_errors` by the weights that each member was given."""

    # For each training row, as a multiple of the weight that it began with:
    row_weights: np.ndarray  # after the last round
    mean_weights: np.ndarray  # averaged over the rounds
    ending: Ending = "unfinished"

    def verify(self) -> None:
        super().verify()
        both = self.row_weights, self.mean_weights
        sound = are_lists(np.float64, *both) and all(within(each, 0, np.inf) for each in both)
        require(sound, "its rows' weights are garbled")

    def voting(self, X: np.ndarray) -> Steps[np.ndarray]:
        """Each class's share of the weighted votes, or the weighted median of the numbers."""
        votes = np.zeros((len(X), self.classes) if self.classes else len(X))
        size = max(1, len(X) if self.classes else _CELLS_PER_SLICE // len(self.members))
        for first in range(0, len(X), size):
            rows, part = slice(first, first + size), np.asanyarray(X[first : first + size], order="F")
            answers, cells = [], np.arange(len(part)) * self.classes
            for member, share in zip(self.members, self.shares, strict=True):
                answer, _ = yield from member.answering(part, False)
                if self.classes:
                    votes.reshape(-1)[cells + answer] += share
                else:
                    answers.append(answer)
                yield Progress()
            if answers:
                votes[rows] = weighted_medians(np.column_stack(answers), self.weights)
        return votes.clip(0, 1) if self.classes else votes

    def tree_title(self, index: int) -> str:
        error, share = percent(self.member_errors[index]), percent(self.shares[index])
        return tr(
            "Round {number:,}: weighted error {error}, and {share} of the vote",
            number=index + 1,
            error=error,
            share=share,
        )

    def summary(self) -> dict[str, Any]:
        error = float(self.errors[-1])
        return super().summary() | {
            "training_error": None if np.isnan(error) else error,
            "ending": self.ending,
        }

    def caption(self) -> str:
        return counted(len(self.members), "round")

    def text(self) -> str:
        title, rounds, widths = title_of(self.members[0]), self.caption(), (6, 16, 9, 16)
        opening = (
            tr("{title}: the weighted vote of {rounds}.", title=title, rounds=rounds)
            if self.classes
            else tr("{title}: the weighted median of {rounds}.", title=title, rounds=rounds)
        )
        together = tr("training error") if self.classes else tr("training RMSE")
        titles = flush_right([tr("round"), tr("weighted error"), tr("weight"), together], widths)
        lines = [opening, "", titles + "  " + tr("member")]
        for at in self.landmarks():
            alone, error = percent(self.member_errors[at]), error_text(self.errors[at], self.classes)
            figures = flush_right([f"{at + 1:,}", alone, f"{self.weights[at]:.3g}", error], widths)
            lines.append(f"{figures}  {self.members[at].model.caption()}".rstrip())
        return "\n".join(lines)

    def notes(self) -> list[str]:
        title, rounds = title_of(self.members[0]), len(self.members)
        if self.ending == "perfect":
            why = tr(
                "It ended at round {rounds:,}, where {title} got every training row right.",
                rounds=rounds,
                title=title,
            )
            remedy = tr(" A simpler learner, such as a smaller tree, leaves more to boost.") * (rounds < 10)
        elif self.ending == "too_weak":
            why = tr(
                "It ended after {caption}, because {title} did too badly on the weighted rows.",
                caption=self.caption(),
                title=title,
            )
            remedy = tr(" A more flexible learner, such as a deeper tree, may go further.") * (rounds < 10)
        elif self.ending == "refused":
            why, remedy = (
                tr(
                    "It ended after {caption}, because {title} refused the weighted rows.",
                    caption=self.caption(),
                    title=title,
                ),
                "",
            )
        else:
            return super().notes()
        return [why + remedy, *super().notes()]
