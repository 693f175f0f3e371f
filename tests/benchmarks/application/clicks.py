"""Counts the clicks from the first screen to three results, by making them."""

from benchmarks.application.apart import played
from benchmarks.application.finding import Finding
from benchmarks.application.user import User


class Clicker(User):
    clicks = 0

    def click(self, widget, place=None):
        """What has to be scrolled to costs one more."""
        from PySide6.QtCore import Qt
        from PySide6.QtTest import QTest

        self.settle()
        place = widget.rect().center() if place is None else place
        self.clicks += 1 if widget.visibleRegion().contains(place) else 2
        QTest.mouseClick(widget, Qt.MouseButton.LeftButton, pos=place)

    def start_with(self, sample):
        from PySide6.QtWidgets import QFileDialog

        from fivetribes_resources.samples import resolve

        self.window.desk.start_afresh()
        QFileDialog.getOpenFileName = lambda *_: (resolve(f"sample:{sample}"), "")
        self.clicks = 1  # on the file, in the system's dialog
        self.click(self.window.desk.welcome.open_button)
        self.watch.until(lambda: not self.window.opener.busy)

    def see(self, sample, algorithm, view):
        self.start_with(sample)
        page = self.page
        if page.settings.plugin.id != algorithm:
            tree, item = page.algorithms.tree, page.algorithms.items[algorithm]
            self.click(tree.viewport(), tree.visualItemRect(item).center())
        self.click(page.settings.buttons["run"])
        self.watch.until(lambda: page.idle)
        assert (
            page.runs.selected.job.plugin.id == algorithm and page.results.board.cards["main"].title == view
        )
        return self.clicks

    def compare(self, sample, *algorithms):
        from fivetribes_desktop.window.commands import PAGES

        self.start_with(sample)
        tabs = self.window.page_tabs
        self.click(tabs, tabs.tabRect(list(PAGES).index("Compare")).center())
        page = self.window.workspace.page
        for algorithm in algorithms:
            self.click(page.chooser.algorithms[algorithm].box)
        self.click(page.chooser.buttons["run"])
        self.watch.until(lambda: page.idle)
        assert {*algorithms} <= {run.plugin.id for run in page.comparison.runs if run.finished}
        return self.clicks


def clicking(window):
    user = Clicker(window)
    tree, three = user.see("loans", "cart", "Tree"), user.compare("wine", "c45", "cart", "mlp")
    return tree, three, user.see("shopping", "apriori", "Rules")


def findings(folder):
    floors = {"a tree": 4, "a comparison of three": 7, "rules": 4}
    return [
        Finding.at_most(f"Clicks from a file to {result}", count, floor, "{}")
        for (result, floor), count in zip(floors.items(), played(clicking), strict=True)
    ]
