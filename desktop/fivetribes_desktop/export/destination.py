"""Asks where to write, for every kind of export."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path

from PySide6.QtCore import QSettings, QStandardPaths, Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from fivetribes.errors import InputError
from fivetribes.storage.files import refuse_inputs
from fivetribes.translation import tr
from fivetribes_resources.samples import SAMPLES

# The first of each is the default. A workbook, unlike CSV, can say that a cell is text.
TABLE_FORMATS = {tr("Excel workbook (*.xlsx)"): ".xlsx", tr("CSV (*.csv)"): ".csv"}
PICTURE_FORMATS = {
    tr("PNG image (*.png)"): ".png",
    tr("SVG drawing (*.svg)"): ".svg",
    tr("PDF (*.pdf)"): ".pdf",
}

_FOLDER = "export-folder"
_NOT_IN_NAMES = re.compile(r'[\s\x00-\x1f<>:"/\\|?*]+')
_LONGEST_NAME = 70


def ask_where(
    widget: QWidget,
    title: str,
    name: str,
    formats: Mapping[str, str],
    chosen: Callable[[str], object],
    refused: Callable[[InputError], object],
) -> None:
    """`chosen` gets a path that ends in one of the formats' suffixes, and that may be written over."""
    window = widget.window()
    settings: QSettings | None = getattr(window, "settings", None)
    # No suffix is suggested or left to Qt: a system's own dialog would keep it when the type changes, or
    # add it after it has asked about replacing.
    inputs = getattr(window, "input_files", list)
    dialog = QFileDialog(window, title, _first_folder(settings, inputs()), ";;".join(formats))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.selectFile(_NOT_IN_NAMES.sub(" ", name)[:_LONGEST_NAME].strip(" ."))

    def settle(typed: str) -> None:
        complete = Path(typed).suffix.lower() in formats.values()
        path = typed if complete else typed.rstrip(".") + formats[dialog.selectedNameFilter()]
        if settings is not None:
            settings.setValue(_FOLDER, str(Path(path).parent))
        try:
            refuse_inputs(path, inputs())
        except InputError as error:
            refused(error)
            return
        if complete or not Path(path).exists():
            chosen(path)
        else:
            _ask_to_replace(window, title, path, chosen)

    dialog.fileSelected.connect(settle)
    dialog.open()


def _first_folder(settings: QSettings | None, inputs: list[str]) -> str:
    """That of the last export, or else of the user's own data."""
    last = str(settings.value(_FOLDER, "")) if settings is not None else ""
    if last and Path(last).is_dir():
        return last
    for path in map(Path, filter(None, inputs)):
        if path.parent.is_dir() and all(path != sample.path for sample in SAMPLES):
            return str(path.parent)
    return QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)


def _ask_to_replace(window: QWidget, title: str, path: str, chosen: Callable[[str], object]) -> None:
    question = QMessageBox(QMessageBox.Icon.Warning, title, "", parent=window)
    question.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    question.setTextFormat(Qt.TextFormat.PlainText)
    question.setText(tr("{name} already exists. Do you want to replace it?", name=Path(path).name))
    replace = question.addButton(tr("Replace"), QMessageBox.ButtonRole.DestructiveRole)
    question.setDefaultButton(question.addButton(QMessageBox.StandardButton.Cancel))
    replace.clicked.connect(lambda: chosen(path))
    question.open()
