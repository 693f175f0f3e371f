"""A view that works out what it shows off the GUI thread, for each model that it has time for."""

import time
from collections.abc import Callable
from typing import Any

from fivetribes.errors import InputError
from fivetribes.translation import tr
from fivetribes_desktop.log import describe_fault
from fivetribes_desktop.views.base import Frame, Selection, View
from fivetribes_desktop.workers.background import Background

_WORKING = tr("Working it out…")
_REST_PER_JOB = 3  # while it learns, most of the time is left to the fit


class Following(View):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.frame: Frame
        self._background = Background(self)
        self._background.done.connect(self._receive)
        self._background.failed.connect(self._fail)
        self._asked: tuple[Any, Any] | None = None
        self._saying = _WORKING
        self._began = self._rested = 0.0

    def job(self, frame: Frame) -> Callable[[], Any]:
        """What to do off the GUI thread. It may be a generator, and may raise an InputError to be shown."""
        raise NotImplementedError

    def present(self, result: Any) -> str:
        """Show what the job returned, or give a sentence to say in its place."""
        raise NotImplementedError

    def choices(self) -> Any:
        """Whatever the result depends on, apart from the model."""

    def obstacle(self, frame: Frame) -> str:
        if frame.model is None:
            return tr("Waiting for the first model…") if frame.learning else tr("This run has no model.")
        return ""

    @property
    def busy(self) -> bool:
        return any(each.busy for each in self.findChildren(Background))

    def draw(self, frame: Frame) -> None:
        self.frame = frame
        if obstacle := self.obstacle(frame):
            self._background.cancel()
            self._asked = None
            self.say(obstacle)
            return
        self.say(self._saying)
        asked, choices = self._asked, self.choices()
        chosen = asked is None or choices != asked[1]
        # Cancelling the work for each new model would mean never finishing it. Choices can follow the model
        # too, so they wait until there is something on show.
        if self._background.busy and frame.learning and (not chosen or self._saying == _WORKING):
            return
        if chosen or (asked and frame.model is not asked[0]):
            now = time.perf_counter()
            self._asked = frame.model, choices
            self._began = max(now, self._rested) if frame.learning and not chosen else now
            self._background.run(self.job(frame), self._began - now)

    def _receive(self, result: Any) -> None:
        now = time.perf_counter()
        self._rested = now + _REST_PER_JOB * (now - self._began)
        try:
            self._saying = self.present(result)
        except Exception as error:
            self._fail(error)
        self.draw(self.frame)

    def _fail(self, error: Exception) -> None:
        """A fault is raised again once it is said, for the log and for `plugins check`."""
        refused = isinstance(error, InputError)
        self._saying = str(error) if refused else describe_fault(tr("This view"), error)
        self.draw(self.frame)
        if not refused:
            raise error
