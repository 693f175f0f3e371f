"""A filter box above a sortable table of the best few thousand of any number of records."""

import re
from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QSizePolicy, QVBoxLayout, QWidget

from fivetribes.algorithms.itemsets.model import Patterns
from fivetribes.algorithms.itemsets.results import highest
from fivetribes.translation import tr
from fivetribes_desktop.export.tables import SheetJob
from fivetribes_desktop.text import label
from fivetribes_desktop.views.table import ArrayTable, TableColumn
from fivetribes_plugins.itemsets.full_list import listing_all
from fivetribes_plugins.itemsets.shortlist import Answer, Request, Shortlist

MOST_ROWS = 50_000
_ASCENDING, _DESCENDING = Qt.SortOrder.AscendingOrder, Qt.SortOrder.DescendingOrder


@dataclass(frozen=True)
class Column:
    title: str
    text: Callable[[Patterns, int], str]
    values: Callable[[Patterns, np.ndarray], np.ndarray] | None = None  # None: words, sorted as they read
    help: str = ""
    stretch: bool = False

    def of(self, model: Patterns) -> TableColumn:
        values = None if self.values is None else partial(self.values, model)
        text = partial(self.text, model)
        return TableColumn(self.title, text, None, values is not None, self.stretch, self.help, values=values)


class Listing(QWidget):
    """Subclasses give the columns, count the records and say which ones a filter lets through."""

    columns: tuple[Column, ...]
    best_by: int  # the column that ranks the records at first, and while they are sorted by words

    def __init__(self) -> None:
        super().__init__()
        self.model: Patterns | None = None
        self.rows = np.empty(0, dtype=np.int64)
        self._question_shown: Hashable = None
        self._request: Request
        self.search = QLineEdit(placeholderText=tr("Filter by item"), clearButtonEnabled=True)
        self.search.setAccessibleName(tr("Filter by item"))
        self.search.setToolTip(tr("Any part of an item's name. For several items, put commas between them."))
        self.search.setFixedWidth(170)
        self.status = label(style="muted")
        self.status.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.status.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.table = ArrayTable()
        self.shortlist = Shortlist(self)
        self.controls = QHBoxLayout()
        self.controls.addWidget(self.search)
        self.controls.addWidget(self.status, 1)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(4)
        layout.addLayout(self.controls)
        layout.addWidget(self.table)
        self.search.textChanged.connect(self.refresh)
        self.table.horizontalHeader().sectionClicked.connect(self._header_clicked)
        self.shortlist.changed.connect(self.show_answer)
        self.sort_by(self.best_by, _DESCENDING)

    def total(self, model: Patterns) -> int:
        raise NotImplementedError

    def counted(self, model: Patterns, count: int) -> str:
        raise NotImplementedError

    def other_filters(self) -> Hashable:
        """The values of a subclass's own controls. They come back to `passes`."""
        return None

    @staticmethod
    def passes(model: Patterns, terms: list[np.ndarray], others: Hashable, rows: np.ndarray) -> np.ndarray:
        """The rows that hold, for each term, one of the items that it marks. Runs off the GUI thread."""
        raise NotImplementedError

    def show_model(self, model: Patterns) -> None:
        self.model = model
        self.refresh()

    def sort_by(self, section: int, order: Qt.SortOrder) -> None:
        """The table holds only some of the records, so it cannot do the sorting itself."""
        self._sorted_by = (section, order)
        self.table.horizontalHeader().setSortIndicator(section, order)
        self.refresh()

    def _header_clicked(self, section: int) -> None:
        first, second = (
            (_DESCENDING, _ASCENDING) if self.columns[section].values else (_ASCENDING, _DESCENDING)
        )
        self.sort_by(section, second if self._sorted_by == (section, first) else first)

    def refresh(self) -> None:
        if (model := self.model) is None:
            return
        words = tuple(filter(None, map(str.strip, re.split("[,，]", self.search.text().casefold()))))
        names = [name.casefold() for name in model.itemsets.names] if words else []
        terms = [np.array([word in name for name in names], dtype=bool) for word in words]
        section, order = self._sorted_by
        column, others, passes = self.columns[section], self.other_filters(), self.passes
        values = column.values or self.columns[self.best_by].values
        sign = -1 if column.values and order != _DESCENDING else 1

        def pick(rows: np.ndarray) -> np.ndarray:
            assert values is not None
            return rows[highest(sign * values(model, rows), MOST_ROWS)]

        def by_words(rows: np.ndarray) -> np.ndarray:
            texts = {row: column.text(model, row).casefold() for row in rows.tolist()}
            return np.array(
                sorted(texts, key=texts.__getitem__, reverse=order == _DESCENDING), dtype=np.int64
            )

        request = Request(model, self.total(model), pick, lambda rows: passes(model, terms, others, rows))
        request = request if column.values else replace(request, arrange=by_words)
        question = (words, others, section, order)
        self._request = replace(request, question=question)
        self.shortlist.ask(self._request)
        answer = self.shortlist.answer
        if answer is None or answer.request.question != question:
            self.status.setText(tr("Going through {records}…", records=self.counted(model, request.total)))
        else:
            self._describe(answer)

    def show_answer(self, answer: Answer) -> None:
        if answer.request.question != self._question_shown or not np.array_equal(answer.arranged, self.rows):
            self._question_shown = answer.request.question
            self.show_rows(answer.request.model, answer.arranged)
        self._describe(answer)

    def show_rows(self, model: Patterns, rows: np.ndarray) -> None:
        self.rows = rows
        self.table.show_records([column.of(model) for column in self.columns], rows)

    def exported_table(self) -> SheetJob:
        """Every record that passes the filter, however few of them the table holds."""
        request, (section, order) = self._request, self._sorted_by
        columns = [column.of(request.model) for column in self.columns]
        return partial(
            listing_all, request, columns, columns[section], columns[self.best_by], order == _DESCENDING
        )

    def _describe(self, answer: Answer) -> None:
        said = self.counted(answer.request.model, answer.request.total)
        if answer.passed < answer.request.total:
            said = (
                tr("{passed:,} of {said}", passed=answer.passed, said=said)
                if answer.passed
                else tr("Nothing matches this filter")
            )
        if len(answer.picked) < answer.passed:
            said = tr(
                "First {count:,} of {records}",
                count=len(answer.picked),
                records=self.counted(answer.request.model, answer.passed),
            )
        self.status.setText(said)
        self.status.setToolTip(
            tr("{said}. Sorting by a figure and filtering go through them all.", said=said)
        )
