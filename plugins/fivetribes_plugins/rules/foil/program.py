"""The clauses so far as Prolog that can be copied, and below them the one that is growing."""

from PySide6.QtCore import QSize
from PySide6.QtGui import (
    QAction,
    QColor,
    QFontDatabase,
    QGuiApplication,
    QPainter,
    QTextCharFormat,
    QTextCursor,
)
from PySide6.QtWidgets import QFrame, QTextEdit

from fivetribes.algorithms.rules.foil.model import Program
from fivetribes.translation import tr
from fivetribes_desktop import theme
from fivetribes_desktop.explore.colours import blend
from fivetribes_desktop.export.pieces import write_wrapped
from fivetribes_desktop.views.base import Frame, Selection, View

_LARGER = 1.2
_TOWARDS_TEXT = 0.3  # pure yellow is too faint to read on white, as is pure blue on dark


class _Listing(QTextEdit):
    def __init__(self) -> None:
        super().__init__(readOnly=True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setAccessibleName(tr("The learnt program"))
        self.document().setDocumentMargin(10)
        self._font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
        self._pieces: list[tuple[str, QColor]] = []

    def write(self, pieces: list[tuple[str, QColor]]) -> None:
        if pieces == self._pieces:  # so that a selection stays
            return
        self._pieces, scrolled = pieces, self.verticalScrollBar().value()
        self._font.setPixelSize(round(_LARGER * self.fontInfo().pixelSize()))
        self.clear()
        cursor, look = QTextCursor(self.document()), QTextCharFormat()
        look.setFont(self._font)
        for text, colour in pieces:
            look.setForeground(colour)
            cursor.insertText(text, look)
        self.verticalScrollBar().setValue(scrolled)

    def paint_whole(self, painter: QPainter) -> QSize:
        painter.setFont(self._font)
        return QSize(self.width(), write_wrapped(painter, self.rect(), self.toPlainText(), theme.LIGHT.text))


class ProgramView(View):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.listing, self._prolog = _Listing(), ""
        self.copy = QAction(tr("Copy"), self, toolTip=tr("Copy the program, which runs in Prolog"))
        self.copy.triggered.connect(self._copy)
        self.set_content(self.listing)

    def tools(self) -> list[QAction]:
        return [self.copy]

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(self._prolog + "\n")

    def draw(self, frame: Frame) -> None:
        model: Program | None = frame.model
        self._prolog = "" if model is None else model.text()
        self.copy.setEnabled(bool(self._prolog))
        growing = model is not None and model.growing and frame.learning
        if model is None or not (model.clauses or growing):
            return self.say(
                tr("Looking for the first clause…") if frame.learning else tr("No clause was found.")
            )
        self.say("")
        colours, pieces, clause = theme.current(), [], 0
        for line in self._prolog.splitlines(keepends=True):
            head, neck, body = line.partition(" :- ")
            if neck:
                ink = blend((theme.class_colour(clause).name(), colours.text), _TOWARDS_TEXT)
                pieces += [(head, ink), (neck + body, QColor(colours.text))]
                clause += 1
            else:
                pieces.append((line, QColor(colours.muted)))
        if growing:
            body = "".join(f"{choice.taken.literal}, " for choice in model.attempts[-1].choices)
            pieces += [
                ("\n\n" * bool(pieces) + f"% {tr('Growing')}\n", QColor(colours.muted)),
                (f"{model.head.written()} :- {body}…", QColor(colours.accent)),
            ]
        self.listing.write(pieces)
