"""A table as it was read: named columns, each with a kind and a role."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, Literal

import numpy as np

from fivetribes.data.origin import Origin
from fivetribes.errors import InputError, unknown_name
from fivetribes.translation import marked, tr, tr_in
from fivetribes.words import exact_number

Kind = Literal["number", "category", "date", "text"]
Role = Literal["input", "target", "label", "ignored"]
# Both are stored in English, and translated where they are shown.
_KINDS = marked("number"), marked("category"), marked("date"), marked("text")
_ROLES = marked("input"), marked("target"), marked("label"), marked("ignored")

MOST_GUESSED_CLASSES = 10
_MOST_REPEATS = 1e15  # about where floats stop counting in ones
ROW_ORDER = "#"  # in place of a column of times, where the rows are in order already


@dataclass(frozen=True, eq=False)
class Column:
    """Numbers are float64 with NaN for gaps; so are dates, as days since 1970.

    Categories and text are int32 positions in `categories`, with -1 for gaps.
    """

    name: str
    kind: Kind
    values: np.ndarray
    categories: tuple[str, ...] = ()
    role: Role = "input"
    # How the source wrote it, so that new rows can be read alike.
    convention: str = ""  # the decimal mark or the order of dates, if one was settled
    gap_words: frozenset[str] = frozenset()  # what was counted as missing among numbers or dates
    unit: str = ""  # written after each number, as in 150cm

    @property
    def is_coded(self) -> bool:
        return self.kind in ("category", "text")

    def gaps(self) -> np.ndarray:
        return self.values < 0 if self.is_coded else np.isnan(self.values)

    @cached_property
    def missing(self) -> int:
        return int(np.count_nonzero(self.gaps()))

    def cell(self, row: int) -> str:
        """One value as text; empty for a gap."""
        value = self.values[row]
        if self.is_coded:
            return self.categories[value] if value >= 0 else ""
        return "" if np.isnan(value) else self._spell(value)

    def _spell(self, value: float) -> str:
        if self.kind == "date":
            return str(np.datetime64(round(value * 86400), "s")).removesuffix("T00:00:00")
        return exact_number(value)

    def as_category(self) -> "Column":
        if self.is_coded:
            return replace(self, kind="category")
        distinct = np.unique(self.values[~self.gaps()])
        codes = np.where(self.gaps(), -1, np.searchsorted(distinct, self.values)).astype(np.int32)
        return replace(self, kind="category", values=codes, categories=tuple(map(self._spell, distinct)))

    @cached_property
    def looks_like_classes(self) -> bool:
        """True for categories, and for a few whole numbers that each come up several times."""
        if self.kind != "number":
            return self.is_coded
        known = self.values[~self.gaps()]
        for part in (known[:1000], known):  # the first rows nearly always settle it
            distinct = np.unique(part)
            if len(distinct) > MOST_GUESSED_CLASSES or (distinct % 1).any():
                return False
        if len(distinct) <= 2 or len(known) >= 3 * len(distinct):
            return True
        # Where few rows have a label yet, classes numbered from 0 or 1 may come up only once or twice.
        return bool(len(known) < self.missing and distinct[0] in (0, 1) and (np.diff(distinct) == 1).all())


@dataclass(frozen=True, eq=False)
class Written:
    """A source's own cells, before anything was decided about them."""

    header: tuple[str, ...]  # names may be blank or alike
    names: tuple[str, ...]  # what the table calls these columns, if it kept them
    rows: tuple[str, ...]  # each row's cells, parted by NULs: a string for every cell would take far more

    @staticmethod
    def joined(cells: Sequence[str], width: int) -> str:
        row = "\0".join(cells)
        if row.count("\0") + 1 == len(cells) == width:
            return row
        return "\0".join(cell.replace("\0", "") for cell in [*cells, *[""] * width][:width])

    def cells(self, first: int, end: int) -> list[str]:
        """Those of some rows, one row after another."""
        return "\0".join(self.rows[first:end]).split("\0")


@dataclass(frozen=True)
class Ordering:
    """The columns that make a table sequences, by name. None leaves one to be guessed."""

    id: str | None = None  # empty for one long sequence
    order: str | None = None
    symbol: str | None = None

    @property
    def as_read(self) -> bool:
        return (self.id, self.order) == (AS_READ.id, AS_READ.order)


AS_READ = Ordering("sentence", ROW_ORDER)  # of sequences that came whole, and not as a table


@dataclass(frozen=True)
class Sifting:
    """The inputs that a search dropped, having seen this target in these rows."""

    target: str
    dropped: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Table:
    columns: tuple[Column, ...]
    name: str = "table"
    notes: tuple[str, ...] = ()  # what the reader set aside or decided
    weights: np.ndarray | None = None
    missing_marks: tuple[str, ...] | None = None  # those that the user gave the reader
    subheadings: frozenset[str] = frozenset()  # the cells set aside below the header, such as units
    origin: Origin | None = None  # None for a DataFrame
    encoding: str = ""  # of the text file that it came from
    written: Written | None = None  # only for rows to predict
    ordering: Ordering = Ordering()
    target_guessed: bool = False  # by the reader, and not named since
    sifting: Sifting | None = None
    from_pictures: bool = False  # whether each row was a picture file

    kind: ClassVar[str] = marked("table")

    def __len__(self) -> int:
        return len(self.columns[0].values) if self.columns else 0

    @property
    def arrays(self) -> list[np.ndarray]:
        return [column.values for column in self.columns]

    @property
    def inputs(self) -> list[Column]:
        return [column for column in self.columns if column.role == "input"]

    @property
    def target(self) -> Column | None:
        return next((column for column in self.columns if column.role == "target"), None)

    @property
    def labelled(self) -> int:
        """How many rows have a value for the target, and so can be scored."""
        return len(self) - (0 if self.target is None else self.target.missing)

    @cached_property
    def _by_name(self) -> dict[str, Column]:
        loose = {column.name.strip().casefold(): column for column in self.columns}
        return loose | {column.name: column for column in self.columns}

    def find(self, name: str) -> Column | None:
        """The column with this name, or failing that with this name in another letter case."""
        return self._by_name.get(name) or self._by_name.get(name.strip().casefold())

    def __getitem__(self, name: str) -> Column:
        if (column := self.find(name)) is None:
            raise unknown_name("column", name, [column.name for column in self.columns])
        return column

    def with_roles(
        self,
        target: str | None = None,
        ignore: Iterable[str] = (),
        use: Iterable[str] = (),
        label: Iterable[str] = (),
    ) -> "Table":
        """The same data with other roles. `use` makes inputs, and so does a new target of the old one."""
        named: dict[Role, Iterable[str]] = {"input": use, "label": label, "ignored": ignore}
        roles = {self[name]: role for role, names in named.items() for name in names}
        chosen = self[target] if target is not None else None
        if chosen is not None and chosen in roles:
            other = {"input": tr("an input"), "label": tr("a label")}.get(
                roles[chosen], tr_in("be", "ignored")
            )
            raise InputError(
                tr("“{name}” cannot be both the target and {other}.", name=chosen.name, other=other)
            )

        def role_of(column: Column) -> Role:
            if column in roles:
                return roles[column]
            if column is chosen:
                return "target"
            if chosen is not None and column.role == "target":
                return "label" if column.kind == "text" else "input"
            return column.role

        columns = [c if (role := role_of(c)) == c.role else replace(c, role=role) for c in self.columns]
        return replace(self, columns=tuple(columns), target_guessed=self.target_guessed and chosen is None)

    def with_weights(self, weights: Iterable[float] | str) -> "Table":
        """Weigh the rows by an array, or by a number column, which then stops being an input."""
        table, origin = self, self.origin and replace(self.origin, picked=True)
        if isinstance(weights, str):
            if self.origin is not None and not self.origin.where:  # a script weighs before it filters
                origin = replace(self.origin, weights=self[weights].name)
            if self[weights].kind != "number":
                raise InputError(
                    tr(
                        "“{weights}” cannot weigh the rows, because it does not hold numbers.",
                        weights=weights,
                    )
                )
            table, weights = self.with_roles(ignore=[weights]), self[weights].values
        array = np.asarray(weights, dtype=np.float64)
        if array.shape != (len(self),):
            raise InputError(
                tr("There are {size:,} weights for {count:,} rows.", size=array.size, count=len(self))
            )
        if not (np.isfinite(array).all() and (array >= 0).all() and array.any()):
            raise InputError(tr("Row weights must be numbers from zero up, with no gaps, and not all zero."))
        _require_two_that_count(array)
        if not 1 / _MOST_REPEATS <= (heaviest := array.max()) <= _MOST_REPEATS:
            array = array / heaviest  # they count no rows, so only their proportions can matter
            array /= array.mean()
        return replace(table, weights=array, origin=origin)


def _require_two_that_count(weights: np.ndarray) -> None:
    if np.count_nonzero(weights >= weights.max() / _MOST_REPEATS) == 1 < np.count_nonzero(weights):
        raise InputError(
            tr(
                "Row {row:,} weighs over 1e15 times any other, so the rest would be lost in rounding. "
                "Check its weight.",
                row=int(weights.argmax()) + 1,
            )
        )
