"""From an order to a finished file."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QFontDatabase, QFontMetrics
from PySide6.QtWidgets import QApplication

from fivetribes.contract.algorithm import Progress, Steps
from fivetribes.errors import InputError
from fivetribes.storage.files import refuse_inputs, replacing
from fivetribes.storage.project import load
from fivetribes.storage.report import Order, inputs_of, with_runs
from fivetribes.translation import tr
from fivetribes.words import listed
from fivetribes_desktop import theme
from fivetribes_desktop.report.blocks import Report
from fivetribes_desktop.report.outline import composing
from fivetribes_desktop.report.page import page_of
from fivetribes_desktop.report.pdf import pdf_of
from fivetribes_desktop.report.typesetting import FAMILIES
from fivetribes_desktop.runtime import Collector
from fivetribes_desktop.style import apply_theme

_FIGURE_POINTS = 9


def printing(order: Order, file: Path) -> Steps[list[str]]:
    yield Progress(stage="Opening the project")
    project = load(order.archive)
    refuse_inputs(order.output, inputs_of(project))
    project = replace(
        with_runs(project, order.runs),
        path=Path(order.project).expanduser().resolve() if order.project else None,
        problems=list(dict.fromkeys([*order.problems, *project.problems])),
    )
    application = _start_qt()
    report = yield from composing(project, order.title, order.author)
    yield Progress(1, 1, stage="Laying out the pages")
    content = pdf_of(report) if order.output.lower().endswith(".pdf") else page_of(report)
    with replacing(file) as written:
        written.write(content)
    return [*report.faults, *_missing_letters(report, QFontMetrics(application.font()))]


def _start_qt() -> QApplication:
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_Use96Dpi)
    application = QApplication([])
    if not QFontDatabase.families():
        raise InputError(
            tr("This computer has no fonts. On Debian or Ubuntu:  sudo apt install fonts-noto-core")
        )
    Collector(application)
    apply_theme(theme.LIGHT)
    application.setFont(QFont(FAMILIES, _FIGURE_POINTS))
    return application


def _missing_letters(report: Report, fonts: QFontMetrics) -> list[str]:
    letters = sorted(letter for letter in set(repr(report)) if letter.isalpha())
    if missing := [letter for letter in letters if not fonts.inFontUcs4(ord(letter))]:
        return [
            tr(
                "No font on this computer has {missing}, so figures and PDFs show boxes instead. "
                "For Chinese on Debian or Ubuntu:  sudo apt install fonts-noto-cjk",
                missing=listed(missing),
            )
        ]
    return []
