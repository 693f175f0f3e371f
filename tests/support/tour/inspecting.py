"""What is wrong with a window as it stands: English left in Chinese, unnamed controls, and cut-off labels."""

import html
import re
from functools import cache

from PySide6.QtCore import QBuffer, QEvent, QPoint, Qt
from PySide6.QtGui import QAccessible, QAction, QPainter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractScrollArea,
    QApplication,
    QComboBox,
    QGraphicsScene,
    QHeaderView,
    QLabel,
    QScrollArea,
    QSizePolicy,
    QTabBar,
    QToolButton,
    QWidget,
)

from fivetribes.contract.discovery import installed
from fivetribes.data.table import Table
from fivetribes_resources.samples import SAMPLES
from support.wording.catalogues import translations

_LAYOUTS_DEEP = 8
_WORD = re.compile(r"(?<![\w/\\.-])[A-Za-z][a-z]{2,}(?![\w/\\])", re.ASCII)
_NAMES = "five tribes language english ctrl shift alt exp log sqrt sin cos abs max min tanh del csv utf"


@cache
def _own_words(opened):
    """The open samples', credits, ids, and those that the Chinese itself keeps, such as “Lasso”."""
    chinese = re.sub(r"\{.*?\}|`.*?`|--[\w-]+", "", " ".join(translations().values()))
    data = [f"{each.name} {each.path.read_text('utf-8')}" for each in SAMPLES if each.path.name in opened]
    authors = [each.by for each in SAMPLES]
    ids = [*installed().plugins, *installed().challenges]
    return set(re.findall("[a-z]+", " ".join([_NAMES, chinese, *data, *authors, *ids]).lower()))


def painted_texts(widget):
    """Whoever paints them: labels, tables, plots and diagrams alike."""
    picture, drawn = QSvgGenerator(), QBuffer()
    picture.setOutputDevice(drawn)
    picture.setSize(widget.size())
    with QPainter(picture) as painter:
        widget.render(painter, QPoint())
    return map(html.unescape, re.findall(r">([^<]+)</text>", drawn.data().toStdString()))


def _spoken_texts(top):
    for widget in top.findChildren(QWidget):
        if widget.isVisible():
            yield from (widget.accessibleName(), html.unescape(re.sub("<.*?>", "", widget.toolTip())))
            if isinstance(widget, QComboBox):
                yield from map(widget.itemText, range(widget.count()))
    for action in top.findChildren(QAction):
        is_plots_own = isinstance(action.parent(), QGraphicsScene)  # pyqtgraph's menu, which is never shown
        if not is_plots_own and not isinstance(action.data(), str):
            yield action.text().replace("&", "")


def _names_in(source):
    """A table that is no sample, or whose columns its reader named."""
    if not isinstance(source, Table):
        return ()
    return (source.name, *(name for each in source.columns for name in (each.name, *(each.categories or ()))))


def english_in(top, sources):
    own = _own_words(frozenset(source.name for source in sources))
    names = " ".join(name for source in sources for name in _names_in(source))
    own = own | set(re.findall("[a-z]+", names.lower()))
    for text in {*painted_texts(top), *_spoken_texts(top)}:
        whole = re.sub(r'\w+…|\{"\w+": \d+\}', "", text, flags=re.ASCII)  # elided words, and JSON to type
        if any(word.lower() not in own for word in _WORD.findall(whole)):
            yield f"English: {text[:80]!r}"


def faults_of_controls(top):
    for _ in range(_LAYOUTS_DEEP):  # text that has only just come is not cut off, but waiting for its room
        QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
    for widget in filter(QWidget.isVisible, top.findChildren(QWidget)):
        kind, text = (
            type(widget).__name__,
            widget.text() if isinstance(widget, QLabel | QAbstractButton) else "",
        )
        by_tab = widget.focusPolicy().value & Qt.FocusPolicy.TabFocus.value
        if by_tab and not _is_part(widget) and not _name_of(widget):
            yield f"No accessible name: {kind} in {type(widget.parent()).__name__}"
        if isinstance(widget, QAbstractButton) and not by_tab and not _is_part(widget):
            yield f"Out of the keyboard's reach: {kind} {_name_of(widget)!r}"
        if text and _is_cut(widget):
            yield f"Cut off: {kind} {text[:60]!r}"


def _name_of(widget):
    name = QAccessible.queryAccessibleInterface(widget).text(QAccessible.Text.Name)
    return widget.accessibleName() if isinstance(widget, QComboBox) else name  # Qt would give its value


def _is_part(widget):
    """Of a control that has the name and the keys itself; or one that only holds other controls."""
    parent = widget.parent()
    inside = isinstance(parent, QTabBar | QComboBox | QAbstractScrollArea) or widget.focusProxy() is not None
    return inside or isinstance(widget, QScrollArea | QHeaderView) or widget.objectName().startswith("qt_")


def _is_cut(widget):
    if widget.sizePolicy().horizontalPolicy() == QSizePolicy.Policy.Ignored:  # it elides, with a tooltip
        return False
    if isinstance(widget, QLabel):
        if widget.wordWrap():
            return widget.heightForWidth(widget.width()) > widget.height() + 2
        return widget.sizeHint().width() > widget.width() + 2
    if isinstance(widget, QToolButton) and not (widget.icon().isNull() or widget.toolButtonStyle().value):
        return False  # only its icon shows
    return (
        widget.fontMetrics().size(Qt.TextFlag.TextShowMnemonic, widget.text()).width() > widget.width() > 30
    )
