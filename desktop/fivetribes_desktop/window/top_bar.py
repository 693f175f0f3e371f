"""The bar above the pages: opening and saving, the pages' tabs, and word of what is going on."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QMenu, QPushButton, QTabBar, QWidget

from fivetribes.translation import marked, tr, tr_in
from fivetribes_desktop.window.commands import PAGES, PLAYGROUND, Commands
from fivetribes_desktop.window.opener import Opener
from fivetribes_desktop.window.parts import GAP, ActionButton, Card, Notice, stack


class TopBar(Card):
    def __init__(self, commands: Commands, opener: Opener, cluster: QWidget) -> None:
        super().__init__("bar", horizontal=True)
        self.notice, self.tabs = Notice(), _page_tabs(*PAGES, PLAYGROUND)
        self.start_tabs = _page_tabs(marked("Welcome"), PLAYGROUND)  # in their place while no data is open
        self.save, self.share = (
            ActionButton(commands.save),
            _menu_button(tr_in("button", "Share"), commands.share),
        )
        samples = _menu_button(tr("Samples"), commands.samples)
        self.box.setContentsMargins(GAP, 0, GAP, 1)
        self.setMinimumHeight(samples.sizeHint().height() + 14)
        left, right = QWidget(), QWidget()
        buttons = ActionButton(commands.open), samples, self.save, self.share
        stack(left, *buttons, horizontal=True, gap=6).addStretch()
        self.lessons = ActionButton(commands.lessons)
        stack(right, self.notice, opener, cluster, self.lessons, horizontal=True).setStretch(0, 1)
        self.box.addWidget(left, 1)
        for tabs in (self.start_tabs, self.tabs):
            self.box.addWidget(tabs, 0, Qt.AlignmentFlag.AlignBottom)
        self.box.addWidget(right, 1)
        self.offer_work(False)

    def offer_work(self, there_is_data: bool) -> None:
        for widget in (self.tabs, self.save, self.share):
            widget.setVisible(there_is_data)
        self.start_tabs.setVisible(not there_is_data)

    def turn_to(self, page: str) -> None:
        self.tabs.setCurrentIndex([*PAGES, PLAYGROUND].index(page))
        with QSignalBlocker(self.start_tabs):
            self.start_tabs.setCurrentIndex(int(page == PLAYGROUND))


def _page_tabs(*pages: str) -> QTabBar:
    tabs = QTabBar(expanding=False)
    tabs.setProperty("look", "pages")
    for page in pages:
        tabs.addTab(tr(page))
    return tabs


def _menu_button(title: str, menu: QMenu) -> QPushButton:
    button = QPushButton(title)
    button.setProperty("look", "menu")
    button.setMenu(menu)
    # The menu takes the pointer, so the button never hears it leave, and would stay lit.
    menu.aboutToHide.connect(partial(button.setAttribute, Qt.WidgetAttribute.WA_UnderMouse, False))
    return button
