"""Any two columns against each other."""

from collections.abc import Callable

from fivetribes.data.exploring.cloud import Cloud, dimension_of
from fivetribes.data.exploring.pairs import plottable, telling_pair
from fivetribes.data.exploring.sampling import need_rows
from fivetribes.data.table import Table
from fivetribes.translation import tr
from fivetribes_desktop.explore.cloud_explorer import CloudExplorer
from fivetribes_desktop.explore.column_choice import ColumnChoice


class ScatterExplorer(CloudExplorer):
    def __init__(self) -> None:
        super().__init__()
        self.across, self.up = ColumnChoice(), ColumnChoice()
        for title, choice in ((tr("Across"), self.across), (tr("Up"), self.up)):
            self.add_control(title, choice)
            choice.changed.connect(self._chosen)
        self.set_content(self.key, self.plot, main=self.plot)

    def focus(self, columns: list[str]) -> None:
        for choice, name in zip((self.across, self.up), columns, strict=False):
            choice.choose(name)
        self.refresh()

    def table_changed(self, table: Table) -> None:
        for choice in (self.across, self.up):
            choice.offer_columns(table, plottable(table))

    def job(self, table: Table) -> Callable[[], Cloud]:
        across, up = self.across.value(), self.up.value()
        return lambda: _cloud(table, across, up)

    def draw(self, cloud: Cloud) -> None:
        self.across.suggest(cloud.across.title)
        self.up.suggest(cloud.up.title)
        jittered = cloud.across.jittered or cloud.up.jittered
        self.show_cloud(cloud, tr("Equal values are spread a little.") * jittered)

    def _chosen(self) -> None:
        """Choosing one axis settles the pair."""
        self.focus([self.across.value(), self.up.value()])


def _cloud(table: Table, across: str | None, up: str | None) -> Cloud:
    need_rows(table, 1)
    if across is None or up is None:
        spare = [name for name in telling_pair(table) if name not in (across, up)]
        across = spare.pop(0) if across is None else across
        up = spare.pop() if up is None else up
    return Cloud(table, dimension_of(table[across], seed=1), dimension_of(table[up], seed=2))
