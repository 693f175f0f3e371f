import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication, QToolTip

from fivetribes.lazy import load
from fivetribes_desktop import theme
from fivetribes_desktop.explore import EXPLORERS
from fivetribes_desktop.style import apply_theme
from fivetribes_desktop.workers.background import Background


class User:
    """Opens a plot at the size of its card, and works it with the mouse."""

    def __init__(self, qtbot):
        self.qtbot, self.selections, self.wishes = qtbot, [], []

    def open(self, title, table, *columns):
        self.view = load(EXPLORERS[title])()
        self.qtbot.addWidget(self.view)
        self.view.rows_selected.connect(lambda rows: self.selections.append(rows))
        self.view.wants.connect(lambda *wish: self.wishes.append(wish))
        self.view.resize(900, 560)
        self.view.focus(list(columns))
        self.view.show()
        self.show(table)
        return self.view

    def show(self, table, selected=None):
        self.view.show_table(table, selected)
        self.wait()

    def wait(self):
        for _ in range(2):  # painting can resize an axis, and so start another density image
            self.qtbot.waitUntil(lambda: not self.view.busy, timeout=60_000)
            self.view.grab()
            QApplication.processEvents()

    def click(self, widget, position):
        self.qtbot.mouseClick(widget, Qt.MouseButton.LeftButton, pos=position.toPoint())

    def drag(self, plot, start, end, button=Qt.MouseButton.LeftButton, keys=Qt.KeyboardModifier.NoModifier):
        start, end = plot.position_of(*start).toPoint(), plot.position_of(*end).toPoint()
        self.qtbot.mousePress(plot.viewport(), button, keys, start)
        self.qtbot.mouseMove(plot.viewport(), end)
        self.qtbot.mouseRelease(plot.viewport(), button, keys, end)
        self.wait()

    def scroll(self, plot, at, notches):
        where, turn = plot.position_of(*at), QPointF(0, 120 * notches).toPoint()
        held = (Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier)
        event = QWheelEvent(where, where, turn * 0, turn, *held, Qt.ScrollPhase.NoScrollPhase, False)
        QApplication.sendEvent(plot.viewport(), event)
        self.wait()

    def tip(self, widget, position):
        for nudge in (QPointF(1, 0), QPointF()):
            self.qtbot.mouseMove(widget, (position + nudge).toPoint())
            QApplication.processEvents()
        return QToolTip.text()

    def colour(self, widget, position):
        return widget.grab().toImage().pixelColor((position * widget.devicePixelRatio()).toPoint())


@pytest.fixture
def user(qtbot, gui_thread_collection):
    apply_theme(theme.LIGHT)
    yield User(qtbot)
    Background.finish_all()
