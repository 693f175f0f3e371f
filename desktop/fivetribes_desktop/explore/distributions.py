"""How one column's values are spread, class by class."""

from collections.abc import Callable

from fivetribes.data.exploring.distribution import Distribution, distribution
from fivetribes.data.exploring.pairs import telling_column
from fivetribes.data.table import Table
from fivetribes.translation import tr
from fivetribes.words import counted, percent
from fivetribes_desktop.explore.bar_plot import MEASURES, BarPlot
from fivetribes_desktop.explore.base import Explorer
from fivetribes_desktop.explore.colours import TargetKey
from fivetribes_desktop.explore.column_choice import ColumnChoice
from fivetribes_desktop.explore.tips import weights_note
from fivetribes_desktop.forms.editors import Choice


class DistributionExplorer(Explorer):
    def __init__(self) -> None:
        super().__init__()
        self.column, self.measure = ColumnChoice(), Choice(dict(MEASURES))
        self.measure.setMinimumContentsLength(14)
        self.key, self.plot = TargetKey(), BarPlot()
        self.add_control(tr("Column"), self.column)
        self.add_control(tr("Show"), self.measure)
        self.set_content(self.key, self.plot, main=self.plot)
        self.column.changed.connect(self._chosen)
        self.measure.changed.connect(self._measure_chosen)
        self.plot.picked.connect(self.select)

    def focus(self, columns: list[str]) -> None:
        if columns:
            self.column.choose(columns[0])
            self.refresh()

    def table_changed(self, table: Table) -> None:
        self.column.offer_columns(table, table.columns)
        # With no classes, every bar would be all of itself.
        alone = {"rows": MEASURES["rows"], "of_class": tr("Share of all rows")}
        self.measure.offer(dict(MEASURES) if table.target else alone, self.measure.value())

    def selection_changed(self) -> None:
        if self.plot.found is not None:
            self.plot.show_bars(self.plot.found, self.measure.value(), self.selected)

    def job(self, table: Table) -> Callable[[], Distribution]:
        name = self.column.value()
        return lambda: distribution(table, telling_column(table) if name is None else name)

    def draw(self, found: Distribution) -> None:
        self.column.suggest(found.column.name)
        self.key.show_grouping(found.grouping)
        self.plot.show_bars(found, self.measure.value(), self.selected)
        bars, missing, rows = found.bars, found.column.missing, len(found.bars.of_row)
        notes = (
            [
                tr(
                    "Missing in {rows} ({missing}).",
                    rows=counted(missing, "row"),
                    missing=percent(missing / rows),
                )
            ]
            if missing
            else []
        )
        if bars.left_out:
            rare = percent(1 - self.plot.counts.sum() / rows)
            notes.append(tr("These are the {count} commonest values.", count=len(bars.ticks)))
            notes.append(
                tr(
                    "Not shown: {others}, in {rare} of the rows.",
                    others=counted(bars.left_out, "other"),
                    rare=rare,
                )
            )
        hint = tr("Click a bar, or drag over several, to select rows.")
        self.write_note(*notes, weights_note(self.table), hint=hint)

    def _chosen(self) -> None:
        self.focus([self.column.value()])

    def _measure_chosen(self) -> None:
        if self.drawn:
            self.selection_changed()
