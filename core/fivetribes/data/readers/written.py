"""Keeping the cells of rows to predict as they were written, so that an export can give them back."""

from collections.abc import Sequence

import numpy as np

from fivetribes.contract.algorithm import Steps
from fivetribes.data.readers.grid import Shape, Sheet
from fivetribes.data.readers.job import Job
from fivetribes.data.table import Written


def written_rows(sheet: Sheet, shape: Shape, names: Sequence[str], job: Job) -> Steps[Written]:
    """The rows that became the table. One header row is kept as typed; failing that, the table's names."""
    assert job.lines is not None
    width, header_row = len(names), job.settled["header_row"]
    header, rows, passed = list(shape.header if header_row else names), [], 0
    for batch in sheet.batches(exactly=True):
        if passed < header_row <= passed + len(batch.cells):
            typed = batch.cells[header_row - 1 - passed]
            header = typed if [cell.strip() for cell in typed] == header else header
        passed += len(batch.cells)
        places = np.searchsorted(job.lines, batch.lines).clip(max=len(job.lines) - 1)
        kept = np.flatnonzero(job.lines[places] == batch.lines).tolist()
        rows += [Written.joined(batch.cells[row], width) for row in kept]
        yield job.progress
    return Written(tuple(header), tuple(names), tuple(rows))
