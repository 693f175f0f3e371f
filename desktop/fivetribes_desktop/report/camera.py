"""Turns widgets into figures, or tables where that is what they show. One that fails costs only itself."""

import re
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager

from PySide6.QtCore import QBuffer, QEvent, QPoint, QSize, Qt, QTimer
from PySide6.QtGui import QColor, QImage
from PySide6.QtWidgets import QAbstractScrollArea, QApplication, QLabel, QTableView, QWidget

from fivetribes.translation import tr, tr_in
from fivetribes.words import joined
from fivetribes_desktop import theme
from fivetribes_desktop.explore.tips import sentences
from fivetribes_desktop.export.pictures import Picture
from fivetribes_desktop.export.pieces import printed_as
from fivetribes_desktop.report.blocks import Block, Figure, Figures, Grid, Text
from fivetribes_desktop.report.folders import Folders
from fivetribes_desktop.report.tables import grid_of
from fivetribes_desktop.views.base import View
from fivetribes_desktop.views.parts import Caption
from fivetribes_desktop.views.scores.thresholds import ThresholdPanel
from fivetribes_desktop.workers.background import Background

WIDE, STRIP, HALF = (780, 420), (780, 260), (370, 260)  # pixels; with its margin, a wide one fills the page
_MARGIN = 10
_MOST_GROWTH = 1.6  # shrunk to fit again, smaller letters could not be read
_MOST_SECONDS = 120  # for one view
_OPENINGS = tr_in("how instructions begin", "Click , Select one , Drag , Point at , Press ").split(", ")
_INSTRUCTION = re.compile(rf"(?:^|(?<=[.…]) +|(?<=。) *)(?:{'|'.join(_OPENINGS)})[^.。]*[.。]")


class Camera:
    def __init__(self, folders: Folders) -> None:
        self.folders = folders
        self.faults: list[str] = []

    def figures(
        self, owner: str, builders: Mapping[str, Callable[[], QWidget]], first_wide: bool = False
    ) -> list[Block]:
        """By their titles. Small figures go in pairs, and one that is left over is stretched."""
        blocks: list[Block] = []
        absent: dict[str, list[str]] = {}  # titles, by the reason
        built: dict[str, QWidget] = {}
        small: list[tuple[Figure, QWidget]] = []
        for title, build in builders.items():  # all at once, so that their background work overlaps
            with self._guarding(owner, title, absent):
                built[title] = _held(build(), True)
        for title, widget in built.items():
            with self._guarding(owner, title, absent):
                _pose(_held(widget, False), WIDE if first_wide else HALF)
                if isinstance(widget, View) and widget.message:
                    absent.setdefault(_for_paper(widget.message), []).append(title)
                elif (grid := _grid(title, widget)) is not None:
                    blocks.append(grid)
                elif first_wide:
                    blocks.append(Figures([_figure(title, widget)], wide=True))
                    first_wide = False
                else:
                    small.append((_figure(title, widget), widget))
            _held(widget, True)
        for first in range(0, len(small) - 1, 2):
            blocks.append(Figures([figure for figure, _ in small[first : first + 2]], wide=False))
        if len(small) % 2:
            last, widget = small[-1]
            with self._guarding(owner, last.title, absent):
                _pose(_held(widget, False), STRIP)
                blocks.append(Figures([_figure(last.title, widget)], wide=True))
        for widget in built.values():
            widget.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        return blocks + [
            Text(tr("Not shown: {titles}. {why}", titles=joined(t), why=why), "muted")
            for why, t in absent.items()
        ]

    @contextmanager
    def _guarding(self, owner: str, title: str, absent: dict[str, list[str]]) -> Iterator[None]:
        try:
            with raising_from_slots():
                yield
        except (Exception, SystemExit) as error:
            why = self.folders.removed_from_fault(f"{type(error).__name__}: {error}")
            absent.setdefault(tr("It could not be drawn ({why}).", why=why), []).append(title)
            self.faults.append(
                tr("“{title}” of {owner} could not be drawn ({why}).", title=title, owner=owner, why=why)
            )


_slot_faults: list[BaseException] = []


@contextmanager
def raising_from_slots() -> Iterator[None]:
    """Qt hands a fault in a slot or in painting to the hook, and carries on."""
    _slot_faults.clear()
    usual, sys.excepthook = sys.excepthook, lambda _kind, error, _trace: _slot_faults.append(error)
    try:
        yield
    finally:
        sys.excepthook = usual


def _check_slots() -> None:
    if _slot_faults:
        raise _slot_faults[0]


def _held(widget: QWidget, waiting: bool) -> QWidget:
    """A widget gets its results only in its turn, so that a fault is put down to the right one."""
    for timer in widget.findChildren(QTimer):
        timer.blockSignals(waiting and not timer.isSingleShot())
    return widget


def _pose(widget: QWidget, size: tuple[int, int]) -> None:
    widget.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    widget.setFixedSize(*size)
    widget.show()
    settle(widget)
    # Their words go under the figure.
    for part in [*widget.findChildren(Caption), *widget.findChildren(ThresholdPanel)]:
        part.hide()
    for words in widget.findChildren(QLabel):
        if _INSTRUCTION.search(words.text()):
            words.setText(_for_paper(words.text()))
    settle(widget)


def settle(widget: QWidget) -> None:
    deadline, calm_rounds = time.monotonic() + _MOST_SECONDS, 0
    while calm_rounds < 2:
        QApplication.processEvents()
        _check_slots()
        if time.monotonic() > deadline:
            raise TimeoutError(tr("it was still at work after {most_seconds} s", most_seconds=_MOST_SECONDS))
        working = any(getattr(each, "busy", False) for each in [widget, *widget.findChildren(Background)])
        waiting = any(timer.isActive() and timer.isSingleShot() for timer in widget.findChildren(QTimer))
        calm_rounds = 0 if working or waiting else calm_rounds + 1
        time.sleep(0 if calm_rounds else 0.003)


def _grid(title: str, widget: QWidget) -> Grid | None:
    """Where a table fills most of the widget."""
    for table in widget.findChildren(QTableView):
        if table.isVisible() and 2 * table.width() * table.height() > widget.width() * widget.height():
            return grid_of(title, table, _caption(widget))
    return None


def _figure(title: str, widget: QWidget) -> Figure:
    whole, caption, png = Picture.of(widget), _caption(widget), QBuffer()
    widest = widget.width() * _MOST_GROWTH if widget.width() > HALF[0] else widget.width() + 6 * _MARGIN
    if whole.size.width() <= widest and whole.size.height() <= max(2 * HALF[1], widget.width()):
        image = whole.image()
    else:
        image = _as_on_screen(widget)
        caption = sentences(caption, tr("It is too large for the page, so this is a part."))
    _check_slots()
    image.convertToFormat(QImage.Format.Format_RGB32).save(png, "PNG")  # type: ignore[call-overload]
    size = image.deviceIndependentSize().toSize()
    return Figure(title, caption, bytes(png.data().data()), size.width(), size.height())


def _as_on_screen(widget: QWidget) -> QImage:
    for area in widget.findChildren(QAbstractScrollArea):
        area.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    size = widget.size() + QSize(2 * _MARGIN, 2 * _MARGIN)
    image = QImage(size * 2, QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(2)
    image.fill(QColor(theme.current().card))
    widget.render(image, QPoint(_MARGIN, _MARGIN), renderFlags=QWidget.RenderFlag.DrawChildren)
    return image


def _caption(widget: QWidget) -> str:
    said = [printed_as(caption) or "" for caption in widget.findChildren(Caption)]
    said += [tr("The dot marks a threshold of 50%.") for _ in widget.findChildren(ThresholdPanel)]
    return sentences(
        *(
            tr("{reason}.", reason=text.removesuffix(".").removesuffix("。"))
            for text in map(_for_paper, said)
            if text
        )
    )


def _for_paper(text: str) -> str:
    return _INSTRUCTION.sub("", text).strip()
