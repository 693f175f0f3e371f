"""The rows beside a header that belong to it: a second level of names, units and descriptions."""

import re
from collections import Counter
from collections.abc import Collection, Mapping
from itertools import zip_longest

from fivetribes.data.readers.dates import is_value
from fivetribes.data.readers.job import Job
from fivetribes.data.readers.numbers import is_gap
from fivetribes.translation import tr
from fivetribes.words import listed

_BRACKETED = re.compile(r"[(\[（].*[)\]）]|:?-+:?|units?:?|单位|單位", re.IGNORECASE)
_UNIT = re.compile(
    r"[kcdmnµμu]?(m|g|l|s|mol|v|w|wh|j|hz|pa)[23²³]?|[%‰°℃$€£¥].?|\w{1,5}/\w{1,5}|h|hrs?|min|yrs?|"
    r"(year|month|week|day|hour|minute|second|point)s?|mmhg|bpm|ppm|kcal|lbs?|ft|in|usd|eur|gbp|cny|"
    r"[万亿千]?[元人吨]|[毫厘千]?[米克升]|公[斤里分]|小时|分钟|[岁歲分秒天年月个次件]",
    re.IGNORECASE,
)
# What people write in place of a measurement.
_NO_RESULT = re.compile(
    r"unk(nown)?|abs(ent)?|refused|pending|tb[acd]|n\.?d\.?|dn[fs]|(not?|don.t) .*|"
    r"[<>≤≥].*|[缺免未不弃请待].{1,2}",
    re.IGNORECASE,
)
# SurveyMonkey's second name for a question with one column.
_ANY_ANSWER = ("Response", "Open-Ended Response")
_IMPORT_ID = '{"ImportId"'  # Qualtrics ends its header with a row of these


class Heading:
    """The column `names`, from the rows from `top` up to `end`. `valued` columns hold numbers or dates."""

    def __init__(self, rows: Mapping[int, list[str]], valued: Collection[int], header: int, job: Job) -> None:
        self.rows, self.valued, self.job = rows, valued, job
        self.names, self.top, self.end = rows[header], header, header + 1
        if job.options.header_row is None and self._join_levels():
            job.notes.append(tr("Made the column names from two header rows."))
        first = self.end
        for position in (first, first + 1):
            if any(cell.startswith(_IMPORT_ID) for cell in rows.get(position, ())):
                self.end = position + 1
        if self.end == first and first in rows and self._describes_columns(first):
            self.end += 1
        if cells := [cell for position in range(first, self.end) for cell in rows.get(position, ()) if cell]:
            job.subheadings = frozenset(cells)
            if self.end == first + 1:
                job.notes.append(tr("Set aside the row below the header, with {cells}.", cells=listed(cells)))
            else:
                job.notes.append(
                    tr("Set aside the two rows below the header, with {cells}.", cells=listed(cells))
                )

    def _join_levels(self) -> bool:
        """Where one row leaves columns nameless or alike, a row of groups above or of parts below may not."""
        above, below = self.rows.get(self.top - 1, []), self.rows.get(self.end, [])
        if self._tell_apart(self.names):
            return False
        spans = sum(map(bool, above)) > 1 and (not above[0] or any(above[2:]))  # unlike "Author, Ann"
        if spans and self._tell_apart(names := _joined(above, self.names)):
            self.top -= 1
        elif self._names_parts(below) and self._tell_apart(names := _joined(self.names, below)):
            self.end += 1
        else:
            return False
        index = self.rows.get(self.end, [""])
        if not names[0] and index[0] and not any(index[1:]):  # pandas gives its index's name a row
            names[0], self.end = index[0], self.end + 1
        self.names = names
        return True

    def _tell_apart(self, names: list[str]) -> bool:
        """Whether each column in use has a name of its own. The first may be a nameless index."""
        used = {
            at
            for position, row in self.rows.items()
            if position > self.end
            for at, cell in enumerate(row)
            if cell
        }
        given = [name for at, name in enumerate(names) if name or (at and at in used)]
        return all(given) and len(set(given)) == len(given)

    def _names_parts(self, row: list[str]) -> bool:
        if any(is_value(cell) or _NO_RESULT.fullmatch(cell) for cell in row):
            return False
        # An answer such as "Apple" may name its own column, but only under a group's name.
        ungrouped = [at for at in range(len(row)) if all(self.names[at : at + 2]) and row[at]]
        if any(self._recurs(self.end, at) for at in ungrouped):
            return False
        return any(
            cell in _ANY_ANSWER or (at in self.valued and not is_gap(cell)) for at, cell in enumerate(row)
        )

    def _recurs(self, position: int, at: int) -> bool:
        """Whether a cell comes again in its column, other than in copies of its row."""
        row = self.rows[position]
        below = (other for later, other in self.rows.items() if later > position and other != row)
        return any(other[at : at + 1] == [row[at]] for other in below)

    def _describes_columns(self, position: int) -> bool:
        """Whether a row gives units or second names, and is not a first record with words for its figures."""
        row, like = self.rows[position], self.job.like
        cells = {at: cell for at, cell in enumerate(row) if not is_gap(cell)}
        if like is not None and like.subheadings.issuperset(filter(None, row)):
            return True
        if all(_BRACKETED.fullmatch(cell) and not is_value(cell) for cell in row if cell):
            return len(row) > 1 and (like is None or (bool(cells) and bool(self.valued)))
        words = [cell for at, cell in cells.items() if at in self.valued]
        if not words or any(map(is_value, words)) or len(self.rows) < 3:
            return False
        if any(self._recurs(position, at) for at in cells):
            return False
        if 2 * sum(bool(_UNIT.fullmatch(word) or _BRACKETED.fullmatch(word)) for word in words) > len(words):
            return len(words) > 1 or (len(cells) == 1 and len(row) > 1)
        if like is not None or any(map(_NO_RESULT.fullmatch, words)):
            return False
        return len(set(words)) > 1 or (len(cells) == 1 and len(row) > 1)


def _joined(upper: list[str], lower: list[str]) -> list[str]:
    """A group's name is written once, over its first column."""
    names, group, counts = [], "", Counter(lower)
    complete = all(lower) and counts.keys().isdisjoint(_ANY_ANSWER)
    for above, below in zip_longest(upper, lower, fillvalue=""):
        stands_alone = complete and counts[below] == 1  # such as a last column, after the last group
        group = above or (group if below and not stands_alone else "")
        names.append(group if below in (group, *_ANY_ANSWER) else f"{group} {below}".strip())
    return names
