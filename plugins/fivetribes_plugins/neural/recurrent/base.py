"""What the views of a passage have in common."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtGui import QColor

from fivetribes.contract.pauses import Pauses
from fivetribes.translation import tr
from fivetribes_desktop.views.base import Frame
from fivetribes_desktop.views.following import Following
from fivetribes_desktop.views.key import Entry
from fivetribes_plugins.neural.recurrent.passage import Passage, choice_in, poles, reading


class PassageView(Following):
    def choices(self) -> Any:
        return choice_in(self.selection.value), self.frame.run.prepared is None

    def job(self, frame: Frame) -> Callable[[], Pauses[Passage | None]]:
        return partial(reading, frame.model, frame.run.prepared, choice_in(self.selection.value))


def colour_key() -> list[Entry]:
    below, above = poles()
    scale: Entry = "", QColor(), tr("scaled by unit")
    return [("dot", below, tr("negative")), ("dot", above, tr("positive")), scale]
