"""Works any control that is on show, knowing only its kind."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QComboBox,
    QGraphicsView,
    QLineEdit,
    QPlainTextEdit,
    QSlider,
    QTabBar,
    QWidget,
)

Key, LEFT = Qt.Key, Qt.MouseButton.LeftButton
_KEYS = [
    *(Key.Key_Up, Key.Key_Down, Key.Key_Left, Key.Key_Right, Key.Key_Home, Key.Key_End, Key.Key_PageDown),
    *(Key.Key_Tab, Key.Key_Space, Key.Key_Return, Key.Key_Escape, Key.Key_Delete, Key.Key_Plus, Key.Key_F2),
]
_NUMBERS = "0", "1", "1", "2", "2", "3", "3", "5", "12", "40", "0.1", "0.5", "0.9", "-1"
_TEXTS = *_NUMBERS, "", "a", "<b>&", "4, 2"
_KINDS = (
    QAbstractButton,
    QComboBox,
    QLineEdit,
    QPlainTextEdit,
    QSlider,
    QTabBar,
    QAbstractItemView,
    QGraphicsView,
)


def usable(holder, kinds=_KINDS):
    return [
        widget
        for widget in holder.findChildren(QWidget)
        if isinstance(widget, kinds) and widget.isVisible() and widget.isEnabled()
        if widget.window() is holder.window()
    ]


def offered(actions):
    """Those that can be chosen, also from submenus."""
    for action in actions:
        if action.isEnabled() and action.isVisible() and not action.isSeparator():
            yield from offered(menu.actions()) if (menu := action.menu()) else [action]


def name_of(widget):
    words = widget.text() if isinstance(widget, QAbstractButton) else widget.accessibleName()
    return f"{type(widget).__name__} {words[:40]!r} in {type(widget.parent()).__name__}"


def choose(actions, user):
    if actions := list(offered(actions)):
        action = user.chance.choice(actions)
        user.note(f"chooses {action.text()!r}")
        action.trigger()


def press_key(widget, user):
    key = user.chance.choice(_KEYS)
    user.note(f"presses {key.name} on {name_of(widget)}")
    QTest.keyClick(widget, key)


def work_any(holder, user, kinds=_KINDS):
    if widgets := usable(holder, kinds):
        work(user.chance.choice(widgets), user)


def work(widget, user):
    chance = user.chance
    user.note(name_of(widget))
    if widget.focusPolicy() & Qt.FocusPolicy.ClickFocus:
        widget.setFocus()
    if isinstance(widget, QAbstractButton):
        widget.click()
    elif isinstance(widget, QComboBox) and widget.count():
        row = chance.randrange(widget.count())
        if widget.model().index(row, 0).flags() & Qt.ItemFlag.ItemIsEnabled:
            user.note(f"picks {widget.itemText(row)!r}")
            widget.setCurrentIndex(row)
            widget.activated.emit(row)
    elif isinstance(widget, QLineEdit | QPlainTextEdit):
        user.note(f"types {(text := chance.choice(_TEXTS))!r}")
        widget.selectAll()
        QTest.keyClicks(widget, text) if text else QTest.keyClick(widget, Key.Key_Backspace)
        if chance.random() < 0.5:
            QTest.keyClick(widget, Key.Key_Return)
    elif isinstance(widget, QSlider):
        widget.setValue(chance.randint(widget.minimum(), widget.maximum()))
    elif isinstance(widget, QTabBar) and widget.count():
        if widget.isTabVisible(tab := chance.randrange(widget.count())) and widget.isTabEnabled(tab):
            user.note(f"turns to {widget.tabText(tab)!r}")
            widget.setCurrentIndex(tab)
    elif widget.actions() and chance.random() < 0.3:
        choose(widget.actions(), user)
    elif chance.random() < 0.25:
        press_key(widget, user)
    else:
        point_at(widget, user)


def point_at(widget, user):
    """Through the window, as the system would, so it reaches whatever is drawn there."""
    chance, window = user.chance, widget.window()
    start, end = (
        widget.mapTo(window, QPoint(chance.randint(0, widget.width()), chance.randint(0, widget.height())))
        for _ in range(2)
    )
    if not window.rect().contains(start):  # it is scrolled out of sight
        return
    gesture = chance.choice(["clicks", "clicks", "clicks", "double-clicks", "drags", "scrolls", "hovers"])
    user.note(f"{gesture} at {start.toTuple()} on {name_of(window.childAt(start) or window)}")
    handle = window.windowHandle()
    QTest.mouseMove(handle, start)
    if gesture == "clicks":
        QTest.mouseClick(handle, LEFT, pos=start)
    elif gesture == "double-clicks":
        QTest.mouseDClick(handle, LEFT, pos=start)
    elif gesture == "scrolls":
        QTest.wheelEvent(handle, start, QPoint(0, chance.choice([-360, -120, 120, 360])))
    elif gesture == "drags":
        QTest.mousePress(handle, LEFT, pos=start)
        for position in ((start + end) / 2, end):
            QTest.mouseMove(handle, position)
        QTest.mouseRelease(handle, LEFT, pos=end)
