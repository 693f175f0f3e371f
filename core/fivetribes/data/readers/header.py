"""Finding the header among titles, export details, group names and units, or finding that there is none."""

import re
from collections import Counter
from itertools import pairwise

from fivetribes.data.readers.dates import is_value
from fivetribes.data.readers.grid import Shape, extent
from fivetribes.data.readers.job import Job
from fivetribes.data.readers.numbers import is_gap, is_number, number
from fivetribes.data.readers.subheadings import Heading
from fivetribes.errors import InputError
from fivetribes.translation import tr
from fivetribes.words import counted, quoted

_MOST_ROWS_ABOVE = 60
_SAMPLE_ROWS = 150
_SAMPLE_COLUMNS = 40  # from each end


def table_shape(job: Job) -> Shape:
    sample = _Sample(job.head)
    if not sample.rows:
        raise InputError(tr("{name} is empty.", name=job.name))
    wanted = job.options.header_row
    bare = job.lone_text and not wanted and all(len(row) == 1 for row in sample.rows.values())
    if bare and trained_header(job) is None:
        job.settled["header_row"] = 0
        return Shape([job.lone_text], 0, 1)
    if wanted and wanted - 1 not in sample.rows:
        reason = (
            tr("it is empty")
            if wanted <= len(job.head)
            else tr("it must be among the first {count:,}", count=len(job.head))
        )
        raise InputError(
            tr(
                "Row {wanted:,} of {name} cannot be the header: {reason}.",
                wanted=wanted,
                name=job.name,
                reason=reason,
            )
        )
    header = _found_header(sample, job) if wanted is None else wanted - 1 if wanted else None
    job.settled["header_row"] = 0 if header is None else header + 1
    heading = None if header is None else Heading(sample.rows, sample.valued, header, job)
    top = sample.first_data() if heading is None else heading.top
    if above := [row for at, row in sample.rows.items() if at < top]:
        job.notes.append(
            tr(
                "Set aside {rows} above the table, from {opening}.",
                rows=counted(len(above), "row"),
                opening=_opening(above[0]),
            )
        )
    body = [row for at, row in sample.rows.items() if at >= (heading.end if heading else top)]
    if heading is None:
        if wanted is None:
            job.notes.append(tr("Found no header row, so the columns are numbered."))
        width = Counter(map(len, body)).most_common(1)[0][0]
        return Shape([""] * width, top, max(extent(row) for row in body if len(row) == width))
    names = heading.names
    if _has_row_names(names, body):
        names = ["", *names]
    elif names[0] == "#" and body and all(len(row) == len(names) - 1 for row in body):
        names = names[1:]  # NumPy writes its header as a comment
    return Shape(names, heading.end, extent(names))


def trained_header(job: Job) -> int | None:
    """The first row with the most names from the training table. New rows may be too few to show a header."""
    if job.like is None:
        return None
    known = [
        len({job.trained(cell) for cell in row if cell.strip()} - {None})
        for row in job.head[:_MOST_ROWS_ABOVE]
    ]
    return known.index(max(known)) if 2 * max(known, default=0) > len(job.like.inputs) else None


def _found_header(sample: "_Sample", job: Job) -> int | None:
    if (header := trained_header(job)) is not None:
        return header
    if job.like is not None and all(re.fullmatch(r"column \d+", column.name) for column in job.like.columns):
        return None
    return sample.header()


def _opening(row: list[str]) -> str:
    return quoted(next(filter(None, row)))


def _has_row_names(names: list[str], body: list[list[str]]) -> bool:
    """R writes no name for its first column, which names or numbers the rows."""
    if len(body) < 2 or any(len(row) != len(names) + 1 for row in body) or not any(row[-1] for row in body):
        return False
    firsts = [row[0] for row in body]
    counts_rows = all(map(str.isdecimal, firsts)) and firsts[:2] in (["1", "2"], ["0", "1"])
    return len(set(firsts)) == len(firsts) and (counts_rows or not any(map(is_number, firsts)))


class _Sample:
    """The first rows that are not blank, by position. Each cell votes for being a name or being data."""

    def __init__(self, head: list[list[str]]) -> None:
        stripped = ([cell.strip() for cell in row] for row in head[:_SAMPLE_ROWS])
        self.rows = {position: row for position, row in enumerate(stripped) if any(row)}
        later = list(self.rows.values())[len(self.rows) // 2 :]
        used = sorted({at for row in later for at, cell in enumerate(row) if cell})
        self.width = len(used)
        self.used = sorted({*used[:_SAMPLE_COLUMNS], *used[-_SAMPLE_COLUMNS:]})
        self.valued = set()  # the columns of numbers or dates
        for at in self.used:
            cells = [row[at] for row in later[-15:] if at < len(row) and not is_gap(row[at])]
            if cells and 2 * sum(map(is_value, cells)) >= len(cells):
                self.valued.add(at)

    def filled(self, position: int) -> int:
        return sum(map(bool, self.rows[position]))

    def _column(self, at: int, position: int) -> list[str]:
        """The cells below one, other than in copies of its row."""
        row = self.rows[position]
        return [
            r[at] for below, r in self.rows.items() if below > position and r != row and at < len(r) and r[at]
        ]

    def votes(self, position: int) -> tuple[int, int]:
        """How many of a row's cells look like names, and how many like data."""
        row = self.rows[position]
        if self._counts_columns(position):
            return len(row), 0
        cells = {at: row[at] for at in self.used if at < len(row) and row[at]}
        valued = {at: cell for at, cell in cells.items() if at in self.valued and not is_gap(cell)}
        data = sum(map(is_value, valued.values()))
        if data and self._are_numbered_names(position, valued):
            return len(valued), 0
        names = len(valued) - data
        if names > data:
            return names, data
        for at in cells.keys() - self.valued:
            below = self._column(at, position)
            if cells[at] in below:
                data += 1
            elif 2 * len(set(below)) <= len(below):
                names += 1 if not valued or names else 0
        return names, data

    def _counts_columns(self, position: int) -> bool:
        """Whether the top row is 0, 1, 2, as pandas names columns. A blank may lead, and names follow."""
        row = self.rows[position]
        if position != next(iter(self.rows)) or list(self.rows.values()).count(row) > 1:
            return False
        start = int(not row[0])
        end = next((at for at in range(start, len(row)) if row[at] != str(at - start)), len(row))
        named = all(
            not is_value(row[at]) and row[at] not in self._column(at, position)
            for at in range(end, len(row))[:9]
        )
        return end - start >= (2 if start else 4) and named

    def _are_numbered_names(self, position: int, valued: dict[int, str]) -> bool:
        """Years, wavelengths, dates or 0, 1, 2 can head columns whose values are nothing like them."""
        cells = {at: cell for at, cell in valued.items() if is_value(cell)}
        below = {at: [cell for cell in self._column(at, position) if is_number(cell)] for at in cells}
        if len(cells) < 2 or not all(below.values()):
            return False
        if not any(map(is_number, cells.values())):
            return True
        values = [number(cell, ".") for cell in cells.values()]
        steps = [after - before for before, after in pairwise(values[:_SAMPLE_COLUMNS])]
        years = all(1900 <= value <= 2100 and value.is_integer() for value in values)
        if not all(step > 0 for step in steps) or not (years or (len(values) > 2 and len(set(steps)) == 1)):
            return False
        unlike = 0
        for value, texts in zip(values, below.values(), strict=True):
            others = [number(text, "." if "," not in text else ",") for text in texts]
            low, high = min(others), max(others)
            fractions = value.is_integer() and 2 * sum(other % 1 > 0 for other in others) > len(others)
            unlike += fractions or (len(others) > 1 and not 2 * low - high <= value <= 2 * high - low)
        return 2 * unlike > len(values)

    def header(self) -> int | None:
        """The fullest row of names above the data."""
        best, most = None, 0
        for position, row in list(self.rows.items())[:_MOST_ROWS_ABOVE]:
            names, data = self.votes(position)
            filled = self.filled(position)
            if data > names or (data == names and (data or best is not None)):
                if self._is_full(position) and not self._is_in_preamble(position):
                    break
                continue
            score = filled + len(set(row) - {""})
            if row[0].startswith("# ") and len(row) != self.width:
                continue  # a comment, which may have any number of commas
            indexed = len(row) == self.width == 2 and not row[0]  # one column beside a nameless index
            if indexed or (2 * filled >= self.width and filled >= min(2, self.width)):
                # Among words alone, a row of rare values also looks like names.
                if best is not None and not self.valued and self.filled(best) >= max(3, self.width - 1):
                    break
                if score > most or (score == most and self._is_in_preamble(best)):
                    best, most = position, score
        if best is None and len(self.rows) == 1 and not any(map(is_value, *self.rows.values())):
            return next(iter(self.rows))
        return best

    def _is_full(self, position: int) -> bool:
        return self.filled(position) >= min(3, self.width)

    def _is_in_preamble(self, position: int | None) -> bool:
        """Whether a row is narrow, such as "Exported, 3 May", and soon above a blank row and names."""
        if position is None or self.filled(position) > 2:
            return False
        after = next((b for a, b in pairwise(self.rows) if a >= position and b > a + 1), None)
        if after is None or after > 12:
            return False
        names, data = self.votes(after)
        return names >= min(2, self.width) and not data

    def first_data(self) -> int:
        """Where a table without a header starts: below any lone words."""
        for position, row in self.rows.items():
            word = max(row, key=len)
            recurs = sum(word in other for other in self.rows.values()) > 1
            if self.filled(position) > 1 or self.width == 1 or recurs or is_value(word) or is_gap(word):
                return position
        return next(iter(self.rows))
