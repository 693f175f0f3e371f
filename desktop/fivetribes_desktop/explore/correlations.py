"""Which columns rise and fall together."""

from collections.abc import Callable

from fivetribes.data.exploring import Correlations, correlations
from fivetribes.data.table import Table
from fivetribes.translation import tr
from fivetribes_desktop.explore import DISTRIBUTIONS, SCATTER
from fivetribes_desktop.explore.base import Explorer
from fivetribes_desktop.explore.colours import ScaleKey
from fivetribes_desktop.explore.heat_map import HeatMap, negative_to_positive
from fivetribes_desktop.explore.tips import luck_note, sample_note, weights_note
from fivetribes_desktop.forms.editors import Choice


class CorrelationExplorer(Explorer):
    def __init__(self) -> None:
        super().__init__()
        self.method = Choice({"pearson": tr("Pearson (straight lines)"), "spearman": tr("Spearman (ranks)")})
        self.method.setMinimumContentsLength(18)
        self.key, self.map = ScaleKey(), HeatMap()
        self.key.set_scale(negative_to_positive, tr("−1 opposite ways"), tr("+1 together"))
        self.add_control(tr("Method"), self.method, printed=True)
        self.add_control("", self.key, printed=True)
        self.set_content(self.map, main=self.map)
        self.method.changed.connect(self.refresh)
        self.map.opened.connect(self._open)

    def job(self, table: Table) -> Callable[[], Correlations]:
        method = self.method.value()
        return lambda: correlations(table, method)

    def draw(self, found: Correlations) -> None:
        self.map.show_correlations(found)
        shown = len(found.columns)
        self.write_note(
            tr(
                "The {shown} most strongly correlated of {candidates:,} columns.",
                shown=shown,
                candidates=found.candidates,
            )
            * (shown < found.candidates),
            luck_note(found.candidates, found.rows),
            sample_note(found.rows, found.sampled),
            tr("Each pair uses the rows that have both values.") * bool(found.shared.min() < found.rows),
            weights_note(self.table),
            hint=tr("Click a cell to plot its pair."),
        )

    def _open(self, pair: list[str]) -> None:
        if pair[0] == pair[1]:
            self.wants.emit(DISTRIBUTIONS, pair[:1])
        else:
            self.wants.emit(SCATTER, pair)
