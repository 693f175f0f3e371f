"""What the views of codes share."""

from dataclasses import dataclass

from fivetribes.running.run import Run
from fivetribes.translation import tr
from fivetribes_desktop.views.base import Frame
from fivetribes_desktop.views.following import Following


@dataclass(frozen=True)
class PickedRow:
    """The selection that these views share. A plugin's own views may put other things there."""

    row: int  # of the table


def is_scaled(run: Run) -> bool:
    return any(each.spread != 1 for each in run.preparation.outputs)


class CodeView(Following):
    @property
    def picked_row(self) -> int | None:
        return picked.row if isinstance(picked := self.selection.value, PickedRow) else None

    def obstacle(self, frame: Frame) -> str:
        absent = "" if frame.run.prepared is not None else tr("The rows that it learnt from are not here.")
        return super().obstacle(frame) or absent
