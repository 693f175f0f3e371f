"""TAN and AODE for the terminal."""

from typing import TYPE_CHECKING

import numpy as np

from fivetribes.translation import tr
from fivetribes.words import counted, quoted

if TYPE_CHECKING:
    from fivetribes.algorithms.bayes.dependent.aode_model import AodeModel
    from fivetribes.algorithms.bayes.dependent.tan_model import TanModel

_MOST_LINES, _MOST_PAIRS = 40, 8


def tree_text(model: "TanModel") -> str:
    if not len(model.order):
        return tr("There is no tree, since no input can be paired.")
    shown = model.order[:_MOST_LINES]
    lines = [
        tr(
            "Each input depends on {name} and on the input that it hangs from.",
            name=quoted(model.target.name),
        ),
        "",
        _plain(model.name(shown[0])),
    ]

    def add_children(parent: int, indent: str) -> None:
        children = np.flatnonzero(model.parents[:_MOST_LINES] == parent)
        for place in children:
            branch, below = ("└─ ", "   ") if place == children[-1] else ("├─ ", "│  ")
            lines.append(
                tr(
                    "{indent}{branch}{name}  ({bits:.3f} bits)",
                    indent=indent,
                    branch=branch,
                    name=_plain(model.name(shown[place])),
                    bits=model.bits[place],
                )
            )
            add_children(shown[place], indent + below)

    add_children(shown[0], "")
    if more := len(model.order) - len(shown):
        lines.append(tr("and {inputs}", inputs=counted(more, "more input")))
    return "\n".join(lines)


def estimators_text(model: "AodeModel") -> str:
    if not model.parent_count:
        return tr("There are no estimators, so naive Bayes answers.")
    lines = [
        tr(
            "The average of {estimators}. In each, the other inputs depend on {name} and on one parent.",
            estimators=counted(model.parent_count, "estimator"),
            name=quoted(model.target.name),
        ),
        tr(
            "{voting:,} of the parents' {count:,} values were seen often enough to vote.",
            voting=model.voting.sum(),
            count=len(model.bases),
        ),
    ]
    if len(model.pairs):
        lines += ["", tr("The pairs that say most about each other within a class:")]
    for (one, other), bits in zip(model.pairs[:_MOST_PAIRS], model.pair_bits, strict=False):
        lines.append(
            tr(
                "  {bits:.3f} bits  {one} and {other}",
                bits=bits,
                one=quoted(model.name(one)),
                other=quoted(model.name(other)),
            )
        )
    return "\n".join(lines)


def _plain(name: str) -> str:
    return quoted(name)[1:-1]
