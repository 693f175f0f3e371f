"""What the scatter plot and the PCA map share: colouring, selecting and the note underneath."""

from fivetribes.data.exploring.cloud import Cloud
from fivetribes.translation import tr
from fivetribes.words import counted
from fivetribes_desktop.explore.base import Explorer
from fivetribes_desktop.explore.cloud_plot import CloudPlot
from fivetribes_desktop.explore.colours import TargetKey


class CloudExplorer(Explorer):
    def __init__(self) -> None:
        super().__init__()
        self.key, self.plot = TargetKey(), CloudPlot()
        self.plot.picked.connect(self.select)

    @property
    def busy(self) -> bool:
        return super().busy or self.plot.rendering.busy

    def selection_changed(self) -> None:
        self.plot.show_selection(self.selected)

    def show_cloud(self, cloud: Cloud, *remarks: str) -> None:
        self.key.show_grouping(cloud.grouping)
        self.plot.show_cloud(cloud, self.selected)
        hidden = len(cloud.table) - len(cloud.rows)
        self.write_note(
            *remarks,
            tr("Not shown: {rows} with a missing value.", rows=counted(hidden, "row")) if hidden else "",
            tr("All {count:,} rows are drawn, stronger where they crowd.", count=len(cloud.rows))
            * self.plot.is_dense,
            hint=tr("Drag to select rows (Shift adds), scroll to zoom, right-drag to move."),
        )
