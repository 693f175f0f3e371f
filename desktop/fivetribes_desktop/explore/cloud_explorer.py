"""What the scatter plot and the PCA map share: colouring, selecting and the note underneath."""

from fivetribes.data.exploring.cloud import Cloud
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
            f"Not shown: {counted(hidden, 'row')} with a missing value." if hidden else "",
            f"All {len(cloud.rows):,} rows are drawn, stronger where they crowd." * self.plot.is_dense,
            hint="Drag to select rows (Shift adds), scroll to zoom, right-drag to move.",
        )
