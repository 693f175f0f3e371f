"""Naming a cluster, and trying it before it is used."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QFormLayout, QLineEdit, QPushButton

from fivetribes.cluster.client import checking
from fivetribes.cluster.settings import Cluster
from fivetribes.errors import InputError
from fivetribes.translation import tr
from fivetribes_desktop.log import explain
from fivetribes_desktop.text import label
from fivetribes_desktop.window.cluster import ClusterSetting
from fivetribes_desktop.window.parts import show_text, stack
from fivetribes_desktop.workers.background import Background

_ABOUT = tr(
    "Cross-validation, comparisons and tuning can run on a Dask cluster. "
    "The rows that are learnt from are sent there, and it can run code on this computer, so name only one "
    "that you trust."
)
_ROWS = {
    "address": (tr("Scheduler"), "tls://node1:8786"),
    "ca": (tr("Certificate authority"), tr("For TLS")),
    "certificate": (tr("Your certificate"), tr("For TLS")),
    "key": (tr("Its key"), tr("If it is not in the certificate's file")),
}


class ClusterDialog(QDialog):
    def __init__(self, setting: ClusterSetting) -> None:
        super().__init__(setting.window())
        self._setting = setting
        self.setWindowTitle(tr("Use a cluster"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(560)
        self.entries = {name: QLineEdit(text) for name, text in setting.values.items()}
        self.progress, self.problem = label(style="muted"), label(style="error", wrap=True)
        self.use, self.local = QPushButton(tr("Connect and use it")), QPushButton(tr("Use this computer"))
        self.use.setProperty("look", "primary")
        self.use.setDefault(True)
        self._lay_out()
        self._trial = Background(self)
        self._trial.progressed.connect(lambda progress: self.progress.setText(f"{tr(progress.stage)}…"))
        self._trial.done.connect(partial(self._choose, True))
        self._trial.failed.connect(self._failed)
        self.finished.connect(self._trial.cancel)
        self.use.clicked.connect(self._try)
        self.local.clicked.connect(partial(self._choose, False))
        for entry in self.entries.values():
            entry.textChanged.connect(self._edited)

    def _lay_out(self) -> None:
        form = QFormLayout()
        for name, (title, hint) in _ROWS.items():
            entry = self.entries[name]
            entry.setPlaceholderText(hint)
            entry.setAccessibleName(title)
            form.addRow(title, row := stack(None, entry, horizontal=True))
            if name != "address":
                row.addWidget(browse := QPushButton(tr("Choose…"), autoDefault=False))
                browse.clicked.connect(partial(self._browse, entry))
        column = stack(self, label(_ABOUT, wrap=True), gap=12)
        column.setContentsMargins(16, 16, 16, 16)
        column.addLayout(form)
        column.addWidget(self.problem)
        column.addLayout(buttons := stack(None, self.progress, self.local, self.use, horizontal=True))
        buttons.setStretch(0, 1)
        self.problem.hide()

    def _values(self) -> dict[str, str]:
        return {name: entry.text().strip() for name, entry in self.entries.items()}

    def _browse(self, entry: QLineEdit, _checked: bool = False) -> None:
        if path := QFileDialog.getOpenFileName(self, entry.accessibleName(), entry.text())[0]:
            entry.setText(path)

    def _edited(self) -> None:
        self._trial.cancel()
        self.progress.clear()
        self.problem.hide()

    def _try(self) -> None:
        self._edited()
        try:
            self._trial.run(partial(checking, Cluster(**self._values())))
        except InputError as error:
            self._failed(error)

    def _failed(self, error: Exception) -> None:
        self.progress.clear()
        show_text(self.problem, explain(tr("Connecting"), error))
        self.adjustSize()

    def _choose(self, in_use: bool, _: object = None) -> None:
        self._setting.choose(self._values(), in_use)
        self.accept()
