"""Where Tab goes, a ring round where it is, and names for what it stops at."""

from collections.abc import Iterator
from typing import Any

from PySide6.QtCore import QObject, QPoint, QRect, QRectF, Qt, QTimer
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QGridLayout,
    QLayout,
    QTabBar,
    QWidget,
)

from fivetribes_desktop import theme

_BY_KEYBOARD = Qt.WidgetAttribute.WA_KeyboardFocusChange
_OUTSET = 3
_FOLLOW_MILLISECONDS = 40


def in_reading_order(widget: QWidget, held: QWidget | None = None) -> Iterator[QWidget]:
    """It and all that shows in it, as laid out, and `held` even if it has just been hidden."""
    yield widget
    children = [
        child
        for child in widget.children()
        if isinstance(child, QWidget) and not child.isWindow()
        if child.isVisible() or (held is not None and child.isAncestorOf(held))
    ]
    children.sort(key=lambda child: (child.y(), child.x()))
    placed = _laid_out(layout, children) if (layout := widget.layout()) else ()
    for child in dict.fromkeys([*placed, *children]):
        yield from in_reading_order(child, held)


def _laid_out(layout: QLayout, widgets: list[QWidget]) -> Iterator[QWidget]:
    """Without `itemAt`, since PySide's wrappers of items can outlive them."""
    inner = [child for child in layout.children() if isinstance(child, QLayout)]
    parts: dict[int, QWidget | QLayout] = {layout.indexOf(each): each for each in widgets}
    parts |= {layout.indexOf(each): each for each in inner}
    parts.pop(-1, None)
    order: Any = layout.getItemPosition if isinstance(layout, QGridLayout) else None
    for place in sorted(parts, key=order):
        yield from _laid_out(part, widgets) if isinstance(part := parts[place], QLayout) else [part]


def is_stop(widget: QWidget) -> bool:
    is_heading = isinstance(widget, QTabBar) and widget.count() < 2
    by_tab = bool(widget.focusPolicy() & Qt.FocusPolicy.TabFocus) and widget.isVisible()
    return by_tab and widget.isEnabled() and widget.focusProxy() is None and not is_heading


def pass_focus(window: QWidget, forwards: bool) -> bool:
    """Qt's own order is that in which widgets were made, which puts forms and views after the rest."""
    held = window.focusWidget()
    widgets = list(in_reading_order(window, held))[:: 1 if forwards else -1]
    after = widgets.index(held) + 1 if held in widgets else 0
    if following := next(filter(is_stop, widgets[after:] + widgets[:after]), None):
        following.setFocus(Qt.FocusReason.TabFocusReason if forwards else Qt.FocusReason.BacktabFocusReason)
    return following is not None


def turn_tab(page: QWidget, by: int) -> None:
    """In the card that has the focus, or else in the page's largest."""
    bars = [bar for bar in in_reading_order(page) if isinstance(bar, QTabBar) and is_stop(bar)]
    held = page.window().focusWidget() or page
    cards = {bar: card for bar in bars if (card := bar.parentWidget())}
    if not cards:
        return
    bar = max(
        cards, key=lambda bar: (cards[bar].isAncestorOf(held), cards[bar].width() * cards[bar].height())
    )
    tabs = [tab for tab in range(bar.count()) if bar.isTabVisible(tab) and bar.isTabEnabled(tab)]
    if bar.currentIndex() in tabs:
        if cards[bar].isAncestorOf(held):  # what has it is about to be hidden
            bar.setFocus(Qt.FocusReason.ShortcutFocusReason)
        bar.setCurrentIndex(tabs[(tabs.index(bar.currentIndex()) + by) % len(tabs)])


def name_the_unnamed(holder: QWidget, name: str) -> None:
    """For screen readers: its plots, tables and other controls that have no words of their own."""
    for widget in (holder, *holder.findChildren(QWidget)):
        worded = isinstance(widget, QAbstractButton) and widget.text()
        if widget.focusPolicy() & Qt.FocusPolicy.TabFocus and not (worded or widget.accessibleName()):
            widget.setAccessibleName(name)


class Ring(QWidget):
    """It lies over the window, so it is in no exported picture and fits any plugin's widget."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._timer = QTimer(self, interval=_FOLLOW_MILLISECONDS)  # any ancestor may move or scroll
        self._timer.timeout.connect(self.follow)

    def follow(self) -> None:
        window, held = self.window(), QApplication.focusWidget()
        if QApplication.mouseButtons() != Qt.MouseButton.NoButton:
            window.setAttribute(_BY_KEYBOARD, False)
        if held is None or held.window() is not window or not window.testAttribute(_BY_KEYBOARD):
            self._timer.stop()
            return self.hide()
        area = _in_sight(held)
        self.setGeometry(area.adjusted(-_OUTSET, -_OUTSET, _OUTSET, _OUTSET))
        if self.isHidden():
            self.raise_()
        self.setVisible(not area.isEmpty())
        self._timer.start()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(theme.current().accent), 2))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(1, 1, -1, -1), 7, 7)


def _in_sight(widget: QWidget) -> QRect:
    """In its window's pixels."""
    area = QRect(widget.mapTo(widget.window(), QPoint()), widget.size())
    parent = widget.parentWidget()
    return area if widget.isWindow() or parent is None else area & _in_sight(parent)


class Rings(QObject):
    """Gives each window and dialog its ring, once the keyboard is used in it."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._moved, Qt.ConnectionType.QueuedConnection)

    def _moved(self) -> None:
        if (held := QApplication.focusWidget()) and (window := held.window()).testAttribute(_BY_KEYBOARD):
            ring = window.findChild(Ring, options=Qt.FindChildOption.FindDirectChildrenOnly)
            (ring or Ring(window)).follow()
