"""Tables and baskets in a project."""

import os
from dataclasses import replace
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import Any

import numpy as np

from fivetribes.contract.soundness import is_array, require, within
from fivetribes.data.baskets import Baskets
from fivetribes.data.table import Column, Table
from fivetribes.running.tasks import Source
from fivetribes.storage.packing import Stored, fields_of


class StoredSource(Stored):
    table: Table | None = None
    baskets: Baskets | None = None


def stored_source(source: Source, folder: Path) -> dict[str, Any]:
    """The original file is named from the project's folder, so that the two can move together."""
    if source.origin is not None and source.origin.path:
        try:
            path = Path(os.path.relpath(source.origin.path, folder)).as_posix()
        except ValueError:  # on another drive
            path = Path(source.origin.path).name
        source = replace(source, origin=replace(source.origin, path=path))
    return {"table" if isinstance(source, Table) else "baskets": fields_of(source)}


def restored_source(stored: Any, folder: Path) -> Source:
    both = StoredSource.checked(stored)
    source = both.baskets if both.table is None else both.table
    if isinstance(source, Table):
        _verify_table(source)
    else:
        require(source is not None, "its data is missing")
        assert source is not None
        _verify_baskets(source)
    if source.origin is not None and (path := source.origin.path):
        # A project must not be able to point at another machine.
        path = PurePosixPath(path).name if PureWindowsPath(path).anchor else path
        source = replace(source, origin=replace(source.origin, path=os.path.normpath(folder / path)))
    return source


def _verify_table(table: Table) -> None:
    require(table.columns and table.columns[0].values.ndim == 1 and len(table), "its table is empty")
    for column in table.columns:
        require(_is_sound(column, len(table)), f"the column “{column.name[:40]}” is garbled")
    require(len({column.name for column in table.columns}) == len(table.columns), "two columns have one name")
    weights = table.weights
    require(
        is_array(weights, np.float64, len(table)) and within(weights, 0, np.inf),
        "the row weights are garbled",
    )


def _is_sound(column: Column, rows: int) -> bool:
    if column.is_coded:
        return is_array(column.values, np.int32, rows) and within(column.values, -1, len(column.categories))
    return is_array(column.values, np.float64, rows) and not np.isinf(column.values).any()


def _verify_baskets(baskets: Baskets) -> None:
    starts, items = baskets.starts, baskets.items
    shaped = is_array(starts, np.int64, starts.size) and is_array(items, np.int32, items.size) and len(starts)
    ordered = shaped and starts[0] == 0 and starts[-1] == len(items) and within(np.diff(starts), 0, np.inf)
    require(ordered and within(items, 0, len(baskets.names)), "its baskets are garbled")
    owners = np.repeat(np.arange(len(baskets)) * len(baskets.names), np.diff(starts))
    require(np.diff(np.sort(owners + items)).all(), "a basket holds an item twice")
