"""The setting that names a cluster, and the sign that one is in use."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QPushButton

from fivetribes.lazy import load
from fivetribes.translation import tr
from fivetribes_desktop.text import as_caption, as_html, shortened

if TYPE_CHECKING:
    from fivetribes.contract.executor import Executor

FIELDS = ("address", "ca", "certificate", "key")


class ClusterSetting(QPushButton):
    """On show while rows would be sent away."""

    def __init__(self, settings: QSettings) -> None:
        super().__init__()
        self._settings = settings
        self.setProperty("look", "chip")
        self.values = {name: str(settings.value(f"cluster/{name}", "")) for name in FIELDS}
        self.in_use = bool(settings.value("cluster/used", False, bool))
        self.clicked.connect(self.edit)
        self._show()

    def executor(self) -> "Executor":
        from fivetribes.cluster.settings import Cluster
        from fivetribes.contract.executor import LOCAL

        return Cluster(**self.values) if self.in_use else LOCAL

    def edit(self) -> None:
        load(f"{__package__}.cluster_dialog:ClusterDialog")(self).open()

    def choose(self, values: dict[str, str], in_use: bool) -> None:
        self.values, self.in_use = values, in_use
        for name, value in {**values, "used": in_use}.items():
            self._settings.setValue(f"cluster/{name}", value)
        self._show()

    def _show(self) -> None:
        self.setText(as_caption(tr("On {address}", address=shortened(self.values["address"], 24))))
        self.setToolTip(
            as_html(tr("Folds and trials run on the cluster at {address}", address=self.values["address"]))
        )
        self.setHidden(not self.in_use)
