"""What the views share: the selection is the number of a rule, and the default comes after the last."""

from fivetribes.algorithms.rules.ripper.model import RuleList
from fivetribes.translation import tr
from fivetribes_desktop.views.base import Frame, Selection


def picked(selection: Selection, model: RuleList) -> int | None:
    rule = selection.value
    return rule if isinstance(rule, int) and 0 <= rule <= len(model.rules) else None


def waiting(frame: Frame) -> str:
    """Empty once there is a model."""
    if frame.model is not None:
        return ""
    return tr("Waiting for the first rule…") if frame.learning else tr("It ended before the first rule.")
