"""Offers the work that a crash left behind. Nothing is reopened unasked, since it may be the cause."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QDateTime, Signal
from PySide6.QtWidgets import QPushButton, QToolButton

from fivetribes.translation import tr
from fivetribes_desktop.text import label
from fivetribes_desktop.window.parts import Card
from fivetribes_desktop.window.project.questions import ask
from fivetribes_desktop.window.project.recovery import Label, Shelter, abandoned

_TRIED = tr(" It was recovered once before, so no run will be drawn until you pick one.")


class Offer(Card):
    accepted = Signal(object, object)  # a claimed Shelter and its Label; call `look` once it is in use

    def __init__(self, root: Path) -> None:
        super().__init__("offer", horizontal=True)
        self._root = root
        self._found: tuple[Shelter, Label] | None = None
        self._put_off: set[Path] = set()
        self.message = label(wrap=True)
        self.recover, self.discard, self.later = (
            QPushButton(tr("Recover")),
            QPushButton(tr("Discard…")),
            QToolButton(),
        )
        self.recover.setProperty("look", "primary")
        self.later.setText(tr("Later"))
        self.later.setToolTip(tr("It will be offered again at the next start"))
        self.box.addWidget(self.message, 1)
        for button in (self.recover, self.discard, self.later):
            self.box.addWidget(button)
        self.recover.clicked.connect(self._recover)
        self.discard.clicked.connect(self._ask_to_discard)
        self.later.clicked.connect(self._put_it_off)
        self.look()

    def look(self) -> None:
        waiting = [found for found in abandoned(self._root) if found[0].folder not in self._put_off]
        self._found = next(iter(waiting), None)
        self.setHidden(self._found is None)
        if self._found is not None:
            about = self._found[1]
            when = QDateTime.fromSecsSinceEpoch(int(about.time)).toString(tr("d MMMM 'at' HH:mm"))
            more = tr(" {count} more will be offered next.", count=len(waiting) - 1) * (len(waiting) > 1)
            said = tr(
                "Five Tribes did not close properly. It kept your unsaved work: {summary}, {when}.",
                summary=about.summary,
                when=when,
            )
            self.message.setText(said + _TRIED * about.tried + more)

    def _recover(self) -> None:
        assert self._found is not None
        shelter, about = self._found
        if shelter.claim():  # unless another window was quicker
            self.accepted.emit(shelter, about)
        else:
            self.look()

    def _ask_to_discard(self) -> None:
        assert self._found is not None
        shelter, about = self._found
        question = tr("Discard the unsaved work on {summary}?", summary=about.summary)
        ask(
            self.window(),
            question,
            tr("This cannot be undone."),
            {},
            {tr("Discard"): partial(self._discard, shelter)},
        )

    def _discard(self, shelter: Shelter) -> None:
        if shelter.claim():
            shelter.discard()
        self.look()

    def _put_it_off(self) -> None:
        assert self._found is not None
        self._put_off.add(self._found[0].folder)
        self.look()
