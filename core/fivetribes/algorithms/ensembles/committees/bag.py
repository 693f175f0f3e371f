"""What bagging learns."""

from typing import Any

import numpy as np

from fivetribes.algorithms.ensembles.committees.committee import Committee, error_text, title_of


class Bag(Committee):
    """Its errors are out of bag: each row is judged by the members that did not draw it."""

    @property
    def typical_error(self) -> float:
        """Of one member alone."""
        known = self.member_errors[~np.isnan(self.member_errors)]
        return float((known / len(known)).sum()) if len(known) else np.nan

    def tree_title(self, index: int) -> str:
        error, size = error_text(self.member_errors[index], self.classes), self.tree(index).caption()
        return f"{size}; error {error} on the rows that it did not draw" if error else size

    def summary(self) -> dict[str, Any]:
        errors = {"oob_error": float(self.errors[-1]), "member_oob_error": self.typical_error}
        return super().summary() | {name: None if np.isnan(each) else each for name, each in errors.items()}

    def text(self) -> str:
        how = "votes" if self.classes else "predictions"
        lines = [f"{title_of(self.members[0])}: the average of the {how} of {self.caption()}."]
        if np.isnan(self.errors[-1]):
            return f"{lines[0]} Each drew every row, so there is no out-of-bag error."
        whole, alone = (error_text(each, self.classes) for each in (self.errors[-1], self.typical_error))
        lines.append(f"On rows that they did not draw, the error is {whole} together and {alone} alone.")
        lines += ["", f"{'members':>8}{'out-of-bag error' if self.classes else 'out-of-bag RMSE':>19}"]
        lines += [f"{at + 1:>8,}{error_text(self.errors[at], self.classes):>19}" for at in self.landmarks()]
        return "\n".join(lines)
