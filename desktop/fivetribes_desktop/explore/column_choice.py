"""A drop-down list of columns that remembers its column by name from one table to the next."""

from collections.abc import Sequence

from PySide6.QtWidgets import QListView

from fivetribes.data.table import Column, Table
from fivetribes_desktop.forms.editors import Choice
from fivetribes_desktop.text import shortened


class ColumnChoice(Choice):
    """Its value is None until the user chooses a column or the plot suggests one."""

    def __init__(self) -> None:
        super().__init__()
        self.setMinimumContentsLength(18)
        if isinstance(view := self.view(), QListView):
            view.setUniformItemSizes(True)  # thousands of names are not each measured
        self._names: dict[str, str] = {}
        self._chosen: str | None = None
        self._suggested: str | None = None
        self._subject: tuple[str, str | None] | None = None

    def offer_columns(self, table: Table, columns: Sequence[Column]) -> None:
        """A suggestion outlives filtering, but not a change of file or target."""
        subject = (table.name, table.target.name if table.target else None)
        if subject != self._subject:
            self._subject, self._suggested = subject, None
        names = {column.name: shortened(column.name, 80) for column in columns}
        if list(names) != list(self._names):
            self._names = names
            self.offer(names)
        self._show()

    def choose(self, name: str | None) -> None:
        self._chosen = name
        self._show()

    def suggest(self, name: str) -> None:
        self._suggested = name
        self._show()

    def _show(self) -> None:
        name = next((name for name in (self._chosen, self._suggested) if name in self._names), None)
        self.blockSignals(True)
        self.setCurrentIndex(-1 if name is None else list(self._names).index(name))
        self.blockSignals(False)
