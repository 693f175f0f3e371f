"""Exports by clicking, through the real menu and file dialog, and reads the files back."""

import csv
from pathlib import Path
from xml.etree import ElementTree

from PySide6.QtWidgets import QFileDialog, QLineEdit, QMenu, QTabBar
from python_calamine import CalamineWorkbook

from fivetribes_desktop.export.button import ExportButton
from fivetribes_desktop.export.notices import notices_of
from fivetribes_desktop.workers.background import Background

INPUTS = Path(__file__).parents[1] / "fixtures" / "inputs"
SVG = "{http://www.w3.org/2000/svg}"


def rows_of(path):
    if path.suffix == ".xlsx":
        return (
            CalamineWorkbook.from_path(str(path)).get_sheet_by_index(0, load_merged_cells=False).to_python()
        )
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def columns_of(path):
    header, *rows = rows_of(path)
    return {name: [row[at] for row in rows] for at, name in enumerate(header)}


def texts_in(svg):
    return ["".join(each.itertext()).strip() for each in ElementTree.fromstring(svg).iter(f"{SVG}text")]


def shown(window, kind):
    return [each for each in window.findChildren(kind) if each.isVisible()]


class Exporter:
    def __init__(self, driver, folder):
        self.driver, self.window, self.folder = driver, driver.window, folder

    def settle(self):
        """Until the page has worked out and drawn all that it shows."""
        for _ in range(2):
            self.driver.qtbot.wait(5)
            self.driver.until(lambda: not any(job.busy for job in self.window.findChildren(Background)))

    def turn_to(self, name):
        self.window.workspace.show_page(name)
        self.settle()
        return self.window.workspace.page

    def button_for(self, widget):
        return next(each for each in shown(self.window, ExportButton) if each.parent().isAncestorOf(widget))

    def each_view(self):
        """Every tab of every card on the page in turn, as the card's button."""
        for button in shown(self.window, ExportButton):
            tabs = button.parent().findChild(QTabBar)
            for tab in filter(tabs.isTabVisible, range(tabs.count())) if tabs else [None]:
                if tabs:
                    tabs.setCurrentIndex(tab)
                self.settle()
                yield button

    def menu(self, button=None):
        if button is not None:
            self.driver.click(button)
        (menu,) = shown(self.window, QMenu)
        return menu

    def pick(self, button, words):
        menu = self.menu(button)
        (action,) = (each for each in menu.actions() if words in each.iconText())
        self.driver.click(menu, menu.actionGeometry(action).center())

    def dialog(self):
        (dialog,) = shown(self.window, QFileDialog)
        return dialog

    def answer(self, name, kind=""):
        dialog = self.dialog()
        dialog.selectNameFilter(next(each for each in dialog.nameFilters() if kind in each))
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(self.folder / name))
        dialog.accept()

    @property
    def notice(self):
        return notices_of(self.window)[-1]

    def outcome(self):
        self.driver.until(lambda: not self.notice.busy)
        return self.notice.message.text()

    def save(self, button, suffix):
        self.pick(button, "Save the table" if suffix in (".xlsx", ".csv") else "Save a picture")
        name = f"file {len(list(self.folder.iterdir()))}"
        self.answer(name, suffix)
        assert self.outcome().startswith("Saved"), self.outcome()
        return self.folder / f"{name}{suffix}"

    def table(self, widget, suffix=".xlsx"):
        self.settle()
        return columns_of(self.save(self.button_for(widget), suffix))

    def svg(self, widget):
        self.settle()
        return self.save(self.button_for(widget), ".svg").read_text(encoding="utf-8")
