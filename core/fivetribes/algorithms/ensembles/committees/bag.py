"""What bagging learns."""

from typing import Any

import numpy as np

from fivetribes.algorithms.ensembles.committees.committee import Committee, error_text, title_of
from fivetribes.translation import tr
from fivetribes.words import flush_right


class Bag(Committee):
    """Its errors are out of bag: each row is judged by the members that did not draw it."""

    @property
    def typical_error(self) -> float:
        """Of one member alone."""
        known = self.member_errors[~np.isnan(self.member_errors)]
        return float((known / len(known)).sum()) if len(known) else np.nan

    def tree_title(self, index: int) -> str:
        error, size = error_text(self.member_errors[index], self.classes), self.tree(index).caption()
        return (
            tr("{size}; error {error} on the rows that it did not draw", size=size, error=error)
            if error
            else size
        )

    def summary(self) -> dict[str, Any]:
        errors = {"oob_error": float(self.errors[-1]), "member_oob_error": self.typical_error}
        return super().summary() | {name: None if np.isnan(each) else each for name, each in errors.items()}

    def text(self) -> str:
        title, members = title_of(self.members[0]), self.caption()
        lines = [
            tr("{title}: the average of the votes of {members}.", title=title, members=members)
            if self.classes
            else tr("{title}: the average of the predictions of {members}.", title=title, members=members)
        ]
        if np.isnan(self.errors[-1]):
            return tr("{opening} Each drew every row, so there is no out-of-bag error.", opening=lines[0])
        whole, alone = (error_text(each, self.classes) for each in (self.errors[-1], self.typical_error))
        lines.append(
            tr(
                "On rows that they did not draw, the error is {whole} together and {alone} alone.",
                whole=whole,
                alone=alone,
            )
        )
        table = [(tr("members"), tr("out-of-bag error") if self.classes else tr("out-of-bag RMSE"))]
        table += [(f"{at + 1:,}", error_text(self.errors[at], self.classes)) for at in self.landmarks()]
        lines += ["", *(flush_right(cells, (8, 19)) for cells in table)]
        return "\n".join(lines)
