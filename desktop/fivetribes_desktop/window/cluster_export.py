"""The button that saves a run's table with each row's cluster or code."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QPushButton

from fivetribes.contract.algorithm import Steps
from fivetribes.running.coded_rows import own_codes
from fivetribes.running.predicting import clustered
from fivetribes.running.run import Run
from fivetribes.translation import tr
from fivetribes.words import counted
from fivetribes_desktop.export.destination import TABLE_FORMATS, ask_where
from fivetribes_desktop.export.notices import Teller


class ClusterExport(QPushButton):
    def __init__(self) -> None:
        super().__init__()
        self._run: Run | None = None
        self.clicked.connect(self._ask_where)
        self.hide()

    def follow(self, run: Run | None) -> None:
        """A run that has ended, if one is on show."""
        self._run = run
        self.setVisible(run is not None and run.task.unsupervised and run.model is not None)
        if run is not None and run.task.encodes:
            self.setText(tr("Export codes…"))
            self.setToolTip(tr("Save the table with each row's code and error, as an Excel workbook or CSV"))
        else:
            self.setText(tr("Export clusters…"))
            self.setToolTip(tr("Save the table with one more column, “cluster”, as an Excel workbook or CSV"))

    def _ask_where(self) -> None:
        assert self._run is not None
        run, teller = self._run, Teller.under(self)

        def save(path: str) -> None:
            name, rows = Path(path).name, counted(len(run.source), "row")
            teller.notice().run(
                tr("Saving {name}…", name=name),
                partial(_saving, run, path),
                lambda _: tr("Saved {rows} as {name}", rows=rows, name=name),
            )

        stem = Path(run.source.name).stem
        title, name = tr("Export the clusters"), tr("{stem} clusters", stem=stem)
        if run.task.encodes:
            title, name = tr("Export the codes"), tr("{stem} codes", stem=stem)
        ask_where(self, title, name, TABLE_FORMATS, save, teller.refuse)


def _saving(run: Run, path: str) -> Steps[None]:
    yield from (yield from (own_codes if run.task.encodes else clustered)(run)).saving(path)
