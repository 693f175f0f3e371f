"""The table of plugins, with a tick for each that can be switched off."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from fivetribes.managing.overview import Entry
from fivetribes.translation import tr
from fivetribes_desktop import theme

_COLUMNS = (tr("Plugin"), tr("Version"), tr("Source"), tr("Load time"), tr("Status"))
_TIME, _STATUS = 3, 4


class Listing(QTreeWidget):
    switched = Signal(object, bool)  # an Origin, and whether it is to be on

    def __init__(self) -> None:
        super().__init__()
        self.entries: Sequence[Entry] = ()
        self.setHeaderLabels(_COLUMNS)
        self.setRootIsDecorated(False)
        self.setAccessibleName(tr("Plugins"))
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.setObjectName("plugins")
        self.itemChanged.connect(self._ticked)

    @property
    def chosen(self) -> Entry | None:
        row = self.currentIndex().row()
        return self.entries[row] if 0 <= row < len(self.entries) else None

    def show_entries(self, entries: Sequence[Entry], name: str) -> None:
        """The one of this name is chosen, or else the first that has errors."""
        self.clear()
        self.entries = entries
        self.addTopLevelItems(items := [_item(entry) for entry in entries])
        if items:
            ranks = [(entry.origin.name == name, bool(entry.errors)) for entry in entries]
            self.setCurrentItem(items[ranks.index(max(ranks))])

    def _ticked(self, item: QTreeWidgetItem) -> None:
        self.setCurrentItem(item)
        origin = self.entries[self.indexOfTopLevelItem(item)].origin
        self.switched.emit(origin, item.checkState(0) == Qt.CheckState.Checked)


def _item(entry: Entry) -> QTreeWidgetItem:
    origin, colours = entry.origin, theme.current()
    item = QTreeWidgetItem([origin.name, origin.version, entry.source, entry.load_time, entry.status])
    item.setTextAlignment(_TIME, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
    if origin.kind != "built-in" and entry.present:
        item.setCheckState(0, Qt.CheckState.Checked if entry.enabled else Qt.CheckState.Unchecked)
    if entry.pending or not entry.enabled or entry.errors:
        ink = colours.warning if entry.pending else colours.danger if entry.enabled else colours.muted
        item.setForeground(_STATUS, QColor(ink))
    return item
