"""Small widgets that views share."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLabel, QSizePolicy, QVBoxLayout, QWidget

from fivetribes_desktop.explore.tips import sentences
from fivetribes_desktop.export.pieces import print_as
from fivetribes_desktop.text import as_html


def stacked(*widgets: QWidget) -> QWidget:
    stack = QWidget()
    layout = QVBoxLayout(stack)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(2)
    for widget in widgets:
        layout.addWidget(widget)
    return stack


class Caption(QLabel):
    """One muted line. If it is too long it loses its hint, then its middle, and the tooltip has it all."""

    def __init__(self) -> None:
        super().__init__()
        self.sentence = self._unhinted = ""
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("look", "muted")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        """As tall empty as with English or Chinese in it, so that writing moves nothing else."""
        return QSize(super().sizeHint().width(), self.fontMetrics().height() + 2)

    minimumSizeHint = sizeHint

    def write(self, sentence: str, hint: str = "") -> None:
        """A hint says what to click, so pictures leave it out."""
        print_as(self, " ".join(sentence.split()))
        self.show_instead(sentences(sentence, hint).strip(), sentence)

    def show_instead(self, sentence: str, unhinted: str = "") -> None:
        """On the screen only."""
        self.sentence, self._unhinted = sentence, unhinted or sentence
        self.setToolTip(as_html(sentence))
        self._fit()

    def _fit(self) -> None:
        fits = self.fontMetrics().horizontalAdvance(self.sentence) <= self.width()
        line = " ".join((self.sentence if fits else self._unhinted).split())
        self.setText(self.fontMetrics().elidedText(line, Qt.TextElideMode.ElideMiddle, self.width()))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()
