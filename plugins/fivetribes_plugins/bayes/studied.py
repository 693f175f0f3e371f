"""What the classifiers' views share: the choice of a row and an input, and working off the GUI thread."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from fivetribes.translation import tr
from fivetribes_desktop.views.base import Frame, Selection, View
from fivetribes_desktop.workers.background import Background


@dataclass(frozen=True)
class Pick:
    row: int = 0  # of `run.prepared`
    column: int | None = None  # an input, as the model numbers them; None until one is chosen


class StudiedView(View):
    """`study` runs in the background, since a vocabulary can be large, and `present` draws its result."""

    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self._background = Background(self)
        self._background.done.connect(self._receive)
        self._frame: Frame | None = None
        self._asked: tuple[Any, Any] = (None, None)

    @property
    def busy(self) -> bool:
        return self._background.busy

    @property
    def pick(self) -> Pick:
        return self.selection.value or Pick()

    def choose(self, **changes: int) -> None:
        self.selection.set(replace(self.pick, **changes))

    def draw(self, frame: Frame) -> None:
        if frame.model is None:
            return self.say(
                tr("Waiting for the first rows…") if frame.learning else tr("This run has no model.")
            )
        self._frame = frame
        if not self.busy and not (frame.model is self._asked[0] and self.pick == self._asked[1]):
            self._asked = frame.model, self.pick
            self._background.run(self.study(frame, self.pick))

    def _receive(self, found: Any) -> None:
        self.say(found if isinstance(found, str) else "")
        if not isinstance(found, str):
            self.present(found)
        assert self._frame is not None
        self.draw(self._frame)  # it may have moved on meanwhile

    def study(self, frame: Frame, pick: Pick) -> Callable[[], Any]:
        """The work to do. It gives what `present` takes, or a sentence on why there is nothing to show."""
        raise NotImplementedError

    def present(self, found: Any) -> None:
        raise NotImplementedError
