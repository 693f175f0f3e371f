"""The problems that an optimiser can be given of the open table."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPushButton, QWidget

from fivetribes.running.claiming import table_takers
from fivetribes.translation import tr
from fivetribes_desktop.text import as_caption, as_html
from fivetribes_desktop.window.parts import stack


class ProblemOffers(QWidget):
    chosen = Signal(object)  # a ProblemSpec

    def __init__(self) -> None:
        super().__init__()
        self.buttons: dict[str, QPushButton] = {}
        for spec in table_takers():
            self.buttons[spec.id] = button = QPushButton(as_caption(spec.title))
            button.setToolTip(as_html(tr("For {table}", table=tr(spec.table))))
            button.clicked.connect(partial(self.chosen.emit, spec))
        stack(self, *self.buttons.values(), gap=4)
        self.hide()
