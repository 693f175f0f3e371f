"""The searchable list of algorithms, grouped by family."""

from collections.abc import Iterable, Mapping

from PySide6.QtCore import QRect, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QIcon, QPainter, QResizeEvent
from PySide6.QtWidgets import (
    QLineEdit,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTreeWidget,
    QTreeWidgetItem,
)

from fivetribes.contract.plugin import Plugin
from fivetribes.translation import marked, tr
from fivetribes_desktop import theme
from fivetribes_desktop.text import as_html, label
from fivetribes_desktop.views.table import Index
from fivetribes_desktop.window.painting import fill, is_selected, write
from fivetribes_desktop.window.parts import Card, show_text
from fivetribes_resources import ICONS

TRIBE_COLOURS = {
    marked("Trees and rules"): "#7c3aed",
    marked("Neural networks"): "#db2777",
    marked("Evolution"): "#ea580c",
    marked("Bayesian"): "#0891b2",
    marked("Similarity"): "#16a34a",
}
# What people who do not know a task's name ask for.
_EVERYDAY_WORDS = {
    "clustering": marked("find groups or segments, customer segmentation, segment customers"),
    "itemsets": marked("buying patterns, market baskets, association rules, products bought together"),
}
_ASIDE = marked("Not for this data")
_ID, _UNSUITED, _FAMILY = (Qt.ItemDataRole.UserRole + offset for offset in range(3))


class _Painter(QStyledItemDelegate):
    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(100, option.fontMetrics.height() + 8)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        colours, area = theme.current(), option.rect
        is_family = not index.parent().isValid()
        selected = is_selected(option)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if selected or option.state & QStyle.StateFlag.State_MouseOver:
            fill(painter, area, colours.selected if selected else colours.window, 6)
        if is_family:
            dot = QRect(area.left() + 5, area.center().y() - 3, 8, 8)
            fill(painter, dot, TRIBE_COLOURS.get(index.data(_FAMILY), colours.muted), 4)
            folded = not option.state & QStyle.StateFlag.State_Open
            QIcon(str(ICONS / ("chevron.svg" if folded else "chevron-up.svg"))).paint(
                painter, QRect(area.right() - 16, area.center().y() - 5, 12, 12)
            )
        painter.setOpacity(0.55 if index.data(_UNSUITED) else 1)
        ink = colours.accent if selected else colours.text
        write(painter, area.adjusted(21, 0, -16 if is_family else 0, 0), index.data(), ink, bold=is_family)
        painter.restore()


class AlgorithmList(Card):
    chosen = Signal(object)

    def __init__(self, plugins: Iterable[Plugin]) -> None:
        super().__init__()
        self._plugins = {plugin.id: plugin for plugin in plugins}
        self.search = QLineEdit(placeholderText=tr("Search algorithms"), clearButtonEnabled=True)
        self.search.setAccessibleName(self.search.placeholderText())
        self.tree = QTreeWidget()
        self.tree.setHeaderHidden(True)
        self.tree.setIndentation(0)
        self.tree.setMouseTracking(True)
        self.tree.setExpandsOnDoubleClick(False)
        self.tree.setItemDelegate(_Painter(self))
        self.tree.setAccessibleName(tr("Algorithms"))
        self.tree.setStyleSheet("QTreeView { selection-background-color: transparent; }")
        self._nothing_found = label(style="muted", wrap=True)
        self.items: dict[str, QTreeWidgetItem] = {}
        self._unsuited: set[str] = set()
        self._groups: dict[str, QTreeWidgetItem] = {}
        for name in dict.fromkeys([*(plugin.family for plugin in self._plugins.values()), _ASIDE]):
            self._groups[name] = group = QTreeWidgetItem(self.tree, [tr(name)])
            group.setData(0, _FAMILY, name)
            group.setFlags(Qt.ItemFlag.ItemIsEnabled)
            group.setData(0, _UNSUITED, name == _ASIDE)
        for plugin in self._plugins.values():
            self.items[plugin.id] = item = QTreeWidgetItem(self._groups[plugin.family], [plugin.title])
            item.setData(0, _ID, plugin.id)
        for widget in (self.search, self._nothing_found, self.tree):
            self.box.addWidget(widget)
        self.search.textChanged.connect(self._filter)
        self.search.returnPressed.connect(self._choose_best_match)
        self.tree.itemClicked.connect(self._fold)
        self.tree.currentItemChanged.connect(self._current_changed)
        self._filter("")

    def choose(self, plugin_id: str) -> None:
        if self.items[plugin_id].isHidden():  # by a search that was made for other data
            self.search.clear()
        self.tree.setCurrentItem(self.items[plugin_id])
        self.tree.scrollToItem(self.items[plugin_id])

    def resizeEvent(self, event: QResizeEvent) -> None:
        """The card above grows with a form, which must not push the chosen one out of sight."""
        super().resizeEvent(event)
        self.tree.scrollTo(self.tree.currentIndex())

    def set_aside(self, reasons: Mapping[str, str]) -> None:
        """Those with a reason go last. They stay selectable, so that it can be read without hovering."""
        current = self.tree.currentItem()
        with QSignalBlocker(self.tree):
            for plugin_id, item in self.items.items():
                item.setToolTip(0, as_html(reasons.get(plugin_id) or self._plugins[plugin_id].summary))
            if reasons.keys() == self._unsuited:
                return
            self._unsuited = set(reasons)
            for group in self._groups.values():
                group.takeChildren()
            for plugin_id, item in self.items.items():
                item.setData(0, _UNSUITED, plugin_id in reasons)
                self._groups[_ASIDE if plugin_id in reasons else self._plugins[plugin_id].family].addChild(
                    item
                )
            if current is not None:
                self.tree.setCurrentItem(current)
        self._filter(self.search.text())

    def _filter(self, text: str) -> None:
        for plugin_id, item in self.items.items():
            plugin = self._plugins[plugin_id]
            kinds = plugin.family, *plugin.tasks, *filter(None, map(_EVERYDAY_WORDS.get, plugin.tasks))
            about = (plugin.id, plugin.title, *plugin.aliases, plugin.summary, *kinds, *map(tr, kinds))
            item.setHidden(not _matches(text, *about))
        shown = [item.parent() for item in self.items.values() if not item.isHidden()]
        for name, group in self._groups.items():
            group.setHidden(not any(group is each for each in shown))
            group.setExpanded(name != _ASIDE or bool(text) or self._unsuited == self.items.keys())
        show_text(self._nothing_found, "" if shown else tr("No algorithm matches. Try another word."))

    def _choose_best_match(self) -> None:
        """One that is called so comes before one that is only described so."""
        text = self.search.text()

        def rank(plugin: Plugin) -> tuple[bool, bool]:
            return not _matches(text, plugin.id, plugin.title, *plugin.aliases), plugin.id in self._unsuited

        if shown := [plugin for plugin in self._plugins.values() if not self.items[plugin.id].isHidden()]:
            self.choose(min(shown, key=rank).id)

    def _fold(self, item: QTreeWidgetItem) -> None:
        item.setExpanded(not item.isExpanded())

    def _current_changed(self, item: QTreeWidgetItem | None) -> None:
        if item is not None and item.data(0, _ID):
            self.chosen.emit(self._plugins[item.data(0, _ID)])


def _matches(query: str, *texts: str) -> bool:
    about = " ".join(texts).casefold()
    return all(word in about for word in query.casefold().replace("-", " ").split())
