"""What a surface works out off the GUI thread."""

import time
from collections.abc import Callable, Generator
from dataclasses import dataclass
from typing import Any

from fivetribes.contract.algorithm import Steps
from fivetribes.contract.pauses import Pauses
from fivetribes.running.run import Run
from fivetribes.running.surface.columns import Columns, surveying
from fivetribes.running.surface.plane import Plane
from fivetribes.running.surface.sheet import Sheet, answering
from fivetribes_desktop.log import explain
from fivetribes_desktop.views.surface.controls import Chosen


@dataclass(frozen=True)
class Laid:
    columns: Columns
    chosen: Chosen
    plane: Plane | None  # None where no column can be an axis


@dataclass(frozen=True)
class Answered:
    cells: int = 0
    seconds: float = 0.0
    sheet: Sheet | None = None
    found: Any = None
    problem: str = ""


def laying(run: Run, columns: Columns | None, chosen: Chosen | None) -> Pauses[Laid]:
    """The choice may have been made for another run, whose columns this one lacks."""
    columns = columns or (yield from surveying(run))
    if chosen is None or not all(name in columns.positions for name in chosen.names):
        # A curve is read as one column's own effect, and classes by the rows that lie on their colours.
        chosen = Chosen(columns.telling, follow=bool(run.classes))
    return Laid(columns, chosen, Plane(run, columns, chosen.names, chosen.follow) if chosen.names else None)


def asking(
    plane: Plane, model: Any, cells: int, pieces: int, study: Callable[[Sheet], Any]
) -> Steps[Answered]:
    started = time.perf_counter()
    try:
        sheet = yield from answering(plane, model, cells, pieces)
    except (Exception, SystemExit) as error:
        return Answered(problem=explain(plane.run.plugin.title, error))
    found = study(sheet)
    if isinstance(found, Generator):
        found = yield from found
    return Answered(cells, time.perf_counter() - started, sheet, found)
