"""The inputs, and the pairs of them, in order of information."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QModelIndex
from PySide6.QtGui import QColor

from fivetribes.algorithms.bayes.dependent.model import PairedModel
from fivetribes.algorithms.bayes.dependent.tan_model import TanModel
from fivetribes.translation import tr, tr_in
from fivetribes.words import counted, joined
from fivetribes_desktop import theme
from fivetribes_desktop.views.bars import BarCells, Shares
from fivetribes_desktop.views.base import Frame, Selection
from fivetribes_desktop.views.key import Key
from fivetribes_desktop.views.table import TableColumn, figures
from fivetribes_desktop.views.wrapping import WrappingTable
from fivetribes_plugins.bayes.studied import Pick, StudiedView

_BAR, _BAR_WIDTH = 3, 56
_ROOM_FOR_VALUES = 12  # characters, on a small card


class Listing(NamedTuple):
    model: PairedModel
    columns: list[TableColumn]  # two of text
    meaning: str  # of the bits
    bits: np.ndarray
    inputs: np.ndarray  # what a click on each record selects
    faint: np.ndarray | None = None


class _ListView(StudiedView):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.table, self.key = WrappingTable(1), Key()
        self.table.setItemDelegateForColumn(_BAR, BarCells(self.table, self._bar))
        self.table.clicked.connect(self._pick)
        self.set_content(self.key.above(self.table))
        self._shown: Listing | None = None

    def present(self, found: Listing) -> None:
        if self._shown is not None and found.model is self._shown.model:  # only the choice changed
            return
        self._shown, colours = found, theme.current()
        columns = [
            *found.columns,
            figures(tr_in("information", "Bits"), found.bits, "{:.2f}".format, found.meaning),
        ]
        order = np.argsort(-found.bits, kind="stable")
        self.table.show_records([*columns, TableColumn("", lambda at: "")], order, columns)
        self.table.setColumnWidth(_BAR, _BAR_WIDTH)
        self.key.show_colours(
            [(tr("in the tree"), QColor(colours.accent)), (tr("left out"), QColor(colours.line))]
        )
        self.key.setVisible(found.faint is not None)

    def _bar(self, record: int) -> Shares:
        shown = self._shown
        assert shown is not None
        colour = (
            theme.current().line
            if shown.faint is not None and shown.faint[record]
            else theme.current().accent
        )
        return [(shown.bits[record] / (shown.bits.max() or 1), QColor(colour))]

    def _pick(self, index: QModelIndex) -> None:
        assert self._shown is not None
        self.choose(column=int(self._shown.inputs[self.table.record_at(index.row())]))


class InputsView(_ListView):
    small = False

    def study(self, frame: Frame, pick: Pick) -> Callable[[], Listing | str]:
        return partial(_inputs, frame.model, self.small)


class SmallInputsView(InputsView):
    small = True


class PairsView(_ListView):
    def study(self, frame: Frame, pick: Pick) -> Callable[[], Listing | str]:
        return partial(_pairs, frame.model)


def _inputs(model: PairedModel, small: bool) -> Listing | str:
    if not len(model.coding):
        return tr("No input can be paired.")

    def values(at: int) -> str:
        names = model.value_names(at)
        text = joined(names)
        return counted(len(names), "value") if small and len(text) > _ROOM_FOR_VALUES else text

    columns = [
        TableColumn(tr("Input"), model.name, stretch=small),
        TableColumn(tr_in("of an input", "Values"), values, stretch=not small),
    ]
    meaning = tr("How much it tells about the class by itself")
    return Listing(model, columns, meaning, model.class_bits, np.arange(len(model.coding)))


def _pairs(model: PairedModel) -> Listing | str:
    if not len(model.pairs):
        return tr("No pair of inputs has been counted.")
    first, second = model.pairs.T  # the first joined the tree earlier, so it is the parent if either is
    columns = [
        TableColumn(tr("Input"), lambda at: model.name(first[at]), stretch=True),
        TableColumn(tr_in("input", "With"), lambda at: model.name(second[at]), stretch=True),
    ]
    faint = model.parent_of[second] != first if isinstance(model, TanModel) else None
    meaning = tr("How much one tells about the other, within a class")
    return Listing(model, columns, meaning, model.pair_bits, second, faint)
