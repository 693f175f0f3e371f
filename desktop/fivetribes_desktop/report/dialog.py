"""Asks what a report should hold and where it goes, then has it written while the window carries on."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QPoint, QSettings, Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QHBoxLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QPushButton,
    QWidget,
)

from fivetribes.running.comparison import Comparison
from fivetribes.running.curves import Curve
from fivetribes.running.run import Run
from fivetribes.storage.project import Project
from fivetribes.storage.report import reporting
from fivetribes.storage.runs import Shelved
from fivetribes.translation import tr, tr_in
from fivetribes.words import joined
from fivetribes_desktop.explore.tips import sentences
from fivetribes_desktop.export.destination import ask_where
from fivetribes_desktop.export.notices import ExportNotice
from fivetribes_desktop.text import label, shortened
from fivetribes_desktop.window.parts import GAP, Card, stack

FORMATS = {tr("Web page (*.html)"): ".html", tr("PDF (*.pdf)"): ".pdf"}

_AUTHOR = "report-author"
_NOTICE_TOP = 64  # pixels: below the window's bar
_LONGEST_NAME = 120


def ask_for_report(window: QWidget, project: Project) -> None:
    ReportDialog(window, project).open()


class ReportDialog(QDialog):
    def __init__(self, window: QWidget, project: Project) -> None:
        super().__init__(window)
        self._window, self._project = window, project
        self._settings: QSettings | None = getattr(window, "settings", None)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(tr("Write a report"))
        self.resize(520, 420)
        self.title = QLineEdit(placeholderText=tr("Report on {subject}", subject=project.data.name))
        self.author = QLineEdit(str(self._settings.value(_AUTHOR, "")) if self._settings else "")
        self.author.setPlaceholderText(tr("Your name, if you like"))
        self.parts = QListWidget()
        self.parts.setSpacing(2)
        self.parts.setAccessibleName(tr("What to include"))
        self._works = [*project.runs, *(s for s in project.studies if isinstance(s, Comparison | Curve))]
        for work in self._works:
            QListWidgetItem(shortened(_name_of(work), _LONGEST_NAME), self.parts)
        self.all_button, self.none_button = QPushButton(tr("All")), QPushButton(tr_in("tick", "None"))
        self.all_button.clicked.connect(lambda: self._tick_all(Qt.CheckState.Checked))
        self.none_button.clicked.connect(lambda: self._tick_all(Qt.CheckState.Unchecked))
        self._tick_all(Qt.CheckState.Checked)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.save_button = buttons.addButton(tr("Save as…"), QDialogButtonBox.ButtonRole.AcceptRole)
        self.save_button.setProperty("look", "primary")
        buttons.accepted.connect(self._ask_where)
        buttons.rejected.connect(self.reject)
        stack(self, self._card(), buttons).setContentsMargins(GAP, GAP, GAP, GAP)
        self.save_button.setDefault(True)

    def _card(self) -> Card:
        card, form, choosing = Card(), QFormLayout(), QHBoxLayout()
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        form.addRow(tr("&Title"), self.title)
        form.addRow(tr("&Author"), self.author)
        choosing.addWidget(label(tr("Include"), "title"), 1)
        for button in (self.all_button, self.none_button):
            button.setEnabled(bool(self._works))
            choosing.addWidget(button)
        card.box.addLayout(form)
        card.box.addSpacing(GAP)
        card.box.addLayout(choosing)
        card.box.addWidget(self.parts, 1)
        hint = tr("One web page or PDF, with the data's summary and each run's settings, scores and figures.")
        alone = tr("There are no runs yet, so the report will describe only the data.")
        card.box.addWidget(label(hint if self._works else alone, "muted", wrap=True))
        return card

    def _tick_all(self, state: Qt.CheckState) -> None:
        for row in range(self.parts.count()):
            self.parts.item(row).setCheckState(state)

    def _chosen(self) -> Project:
        left_out = {
            id(work)
            for row, work in enumerate(self._works)
            if self.parts.item(row).checkState() != Qt.CheckState.Checked
        }
        runs = [run for run in self._project.runs if id(run) not in left_out]
        studies = [study for study in self._project.studies if id(study) not in left_out]
        return replace(self._project, runs=runs, studies=studies)

    def _ask_where(self) -> None:
        """The file dialog outlives this one, so nothing that it calls may touch these widgets."""
        title, author, window = self.title.text(), self.author.text(), self._window
        if self._settings is not None:
            self._settings.setValue(_AUTHOR, author)
        name = title.strip() or tr(
            "{stem} report", stem=Path(self._project.path or self._project.data.name).stem
        )
        write = partial(_write, window, self._chosen(), title, author)
        self.accept()
        ask_where(
            window, tr("Save the report"), name, FORMATS, write, lambda error: _notice(window).refuse(error)
        )


def _name_of(work: Any) -> str:
    if isinstance(work, Shelved):
        return tr("{name} (cannot be opened)", name=work.name)
    if isinstance(work, Run):
        leak = [tr("a column gives the answer away")] * bool(work.giveaways)
        return " · ".join([work.name or work.plugin.title, work.source.name, *work.changes, *leak])
    if isinstance(work, Comparison):
        return tr("Comparison of {names}", names=joined(work.names))
    return tr("Curve of {title} over “{x_title}”", title=work.run.plugin.title, x_title=work.x_title)


def _notice(window: QWidget) -> ExportNotice:
    return ExportNotice(window, QPoint(window.width() - 2 * GAP, _NOTICE_TOP))


def _write(window: QWidget, project: Project, title: str, author: str, path: str) -> None:
    def outcome(notes: list[str]) -> str:
        return sentences(
            tr("Saved {name} in {folder}.", name=Path(path).name, folder=Path(path).parent), *notes[:2]
        )

    job = partial(reporting, project, path, title, author)
    _notice(window).run(tr("Writing {name}…", name=Path(path).name), job, outcome, path)
