"""The rule table. Until there are rules, it shows the itemsets that they will come from."""

import math
from collections.abc import Callable, Hashable
from contextlib import suppress

import numpy as np
from PySide6.QtCore import QModelIndex
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QVBoxLayout, QWidget

from fivetribes.algorithms.itemsets.model import Patterns
from fivetribes.algorithms.itemsets.results import Measure
from fivetribes.algorithms.itemsets.wording import share
from fivetribes.errors import InputError
from fivetribes.translation import tr, tr_in
from fivetribes.words import counted
from fivetribes_desktop.explore.tips import sentences
from fivetribes_desktop.forms.editors import Choice, NumberEntry
from fivetribes_desktop.text import label
from fivetribes_desktop.views.base import Frame, Selection, View
from fivetribes_plugins.itemsets.itemsets import ItemsetListing
from fivetribes_plugins.itemsets.listing import Column, Listing
from fivetribes_plugins.itemsets.shortlist import why_no_itemsets, why_no_rules

_NARROWEST_RULE = 200
_TITLES = {
    "support": tr("Support"),
    "confidence": tr_in("of a rule", "Confidence"),
    "lift": tr("Lift"),
    "leverage": tr_in("of a rule", "Leverage"),
    "conviction": tr("Conviction"),
}
_SIDES = {"either": tr("Either side"), "if": tr("In “If”"), "then": tr("In “Then”")}


def ratio(value: float) -> str:
    return "∞" if math.isinf(value) else f"{value:,.2f}" if value < 1000 else f"{value:,.0f}"


def _measure(name: Measure, spell: Callable[[float], str], help: str) -> Column:
    return Column(
        _TITLES[name],
        lambda model, row: spell(model.rules.measure(name, slice(row, row + 1))[0]),
        lambda model, rows: model.rules.measure(name, rows),
        help,
    )


class RuleListing(Listing):
    best_by = 5  # leverage: the highest lifts are mostly flukes of a few baskets
    columns = (
        Column(tr("If"), lambda model, row: ", ".join(model.rules.sides(row)[0])),
        Column(tr("Then"), lambda model, row: ", ".join(model.rules.sides(row)[1])),
        _measure("support", share, tr("The share of baskets that hold both sides")),
        _measure(
            "confidence", share, tr("Of the baskets with the “If” items, the share with the “Then” items")
        ),
        _measure("lift", ratio, tr("How many times likelier the “Then” items become. 1 means no link.")),
        _measure(
            "leverage", "{:.2g}".format, tr("The support beyond what chance would give. 0 means no link.")
        ),
        _measure("conviction", ratio, tr("How many times more often chance would be wrong. ∞: never wrong.")),
    )

    def __init__(self, selection: Selection) -> None:
        super().__init__()
        self._selection = selection
        self._marked: int | None = None
        self._fitted: list[int] = []
        self.side = Choice(_SIDES)
        self.side.setAccessibleName(tr("Where the item must be"))
        self.side.setMinimumContentsLength(9)
        self.least_lift = NumberEntry(whole=False, if_none=tr("Least lift"))
        self.least_lift.setAccessibleName(tr("Least lift"))
        self.least_lift.setToolTip(tr("Hide the rules whose lift is below this"))
        self.least_lift.setFixedWidth(84)
        self.controls.insertWidget(1, self.side)
        self.controls.insertWidget(2, self.least_lift)
        self.side.changed.connect(self.refresh)
        self.least_lift.changed.connect(self.refresh)
        self.table.selectionModel().currentRowChanged.connect(self._row_chosen)

    def total(self, model: Patterns) -> int:
        return len(model.rules)

    def counted(self, model: Patterns, count: int) -> str:
        return counted(count, "rule")

    def other_filters(self) -> Hashable:
        least_lift = None
        with suppress(InputError):  # half typed
            least_lift = self.least_lift.value()
        return self.side.value(), least_lift

    @staticmethod
    def passes(model: Patterns, terms: list[np.ndarray], others: Hashable, rows: np.ndarray) -> np.ndarray:
        assert isinstance(others, tuple)
        side, least_lift = others
        if least_lift is not None:
            rows = rows[model.rules.measure("lift", rows) >= least_lift]
        for marked in terms:
            before, after = model.rules.count_marked(rows, marked)
            rows = rows[{"if": before, "then": after, "either": before + after}[side] > 0]
        return rows

    def show_rows(self, model: Patterns, rows: np.ndarray) -> None:
        super().show_rows(model, rows)
        self._fitted = [self.table.columnWidth(section) for section in range(len(self.columns))]
        self._share_width()
        if self._marked is not None and (place := self.table.row_of(self._marked)) is not None:
            self.table.setAutoScroll(False)  # after a new sort the top rows matter, not the selected one
            self.table.selectRow(place)
            self.table.setAutoScroll(True)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._share_width()

    def _share_width(self) -> None:
        """The rule itself must be readable: where room is short, the last measure scrolls off."""
        if not self._fitted:
            return
        before, after, *figures = self._fitted
        room = self.width() - self.table.verticalScrollBar().sizeHint().width() - 2 * self.table.frameWidth()
        most = room - sum(figures[: self.best_by - 1])
        words = max(room - sum(figures) if before + after + sum(figures) <= room else most, _NARROWEST_RULE)
        self.table.setColumnWidth(1, min(after, max(words - before, words * 2 // 5)))
        self.table.setColumnWidth(0, words - self.table.columnWidth(1))

    def follow_selection(self) -> None:
        """Bring the selected rule into view. One that the list left out goes on top."""
        rule = self._selection.value
        if rule == self._marked or self.model is None or self.shortlist.busy:
            return
        self._marked = rule
        self.show_rows(self.model, self.rows if rule in self.rows else np.insert(self.rows, 0, rule))
        self.table.scrollTo(self.table.currentIndex(), self.table.ScrollHint.PositionAtCenter)

    def _row_chosen(self, index: QModelIndex) -> None:
        if index.isValid() and (rule := self.table.record_at(index.row())) != self._marked:
            self._marked = rule
            self._selection.set(rule)


class RulesView(View):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.rules, self.itemsets = RuleListing(selection), ItemsetListing()
        self.notice = label(style="muted", wrap=True)
        content = QWidget()
        layout = QVBoxLayout(content)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(4)
        for widget in (self.notice, self.itemsets, self.rules):
            layout.addWidget(widget)
        self.set_content(content)
        self.rules.shortlist.changed.connect(self.rules.follow_selection)

    def draw(self, frame: Frame) -> None:
        self.say(why_no_itemsets(frame))
        if self.message:
            return
        waiting = why_no_rules(frame)
        instead = tr("These are the itemsets so far." if frame.learning else "These are the itemsets.")
        self.notice.setText(sentences(waiting, instead))
        self.notice.setVisible(bool(waiting))
        self.itemsets.setVisible(bool(waiting))
        self.rules.setVisible(not waiting)
        if waiting:
            self.itemsets.show_model(frame.model)
        else:
            self.rules.show_model(frame.model)
            self.rules.follow_selection()
