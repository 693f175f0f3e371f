"""A column as it was written, before anything is decided about it."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import Any

import numpy as np

from fivetribes.contract.algorithm import Steps
from fivetribes.data.readers.job import Job


@dataclass(frozen=True, eq=False)
class Cells:
    """Each distinct text is kept, and later interpreted, once.

    `codes` are positions in `texts`. Where a code is -1, the source gave a number, which is in `numbers`.
    """

    texts: list[str]
    codes: np.ndarray
    numbers: np.ndarray | None = None

    @cached_property
    def counts(self) -> np.ndarray:
        """How many rows have each text."""
        codes = self.codes if self.numbers is None else self.codes[self.codes >= 0]
        return np.bincount(codes, minlength=len(self.texts))

    @cached_property
    def number_count(self) -> int:
        return 0 if self.numbers is None else len(self.codes) - int(np.count_nonzero(np.isnan(self.numbers)))

    def text(self, row: int) -> str:
        if self.codes[row] >= 0 or self.numbers is None:
            return self.texts[self.codes[row]]
        return "" if np.isnan(self.numbers[row]) else f"{self.numbers[row]:.15g}"

    def holds(self, text: str, rows: np.ndarray | slice) -> np.ndarray:
        """Whether each of these rows is exactly `text`."""
        codes = self.codes[rows]
        found = codes == self.texts.index(text) if text in self.texts else np.zeros(len(codes), bool)
        if not text and self.numbers is not None:
            found |= (codes < 0) & np.isnan(self.numbers[rows])
        return found

    def first(self, marked: np.ndarray) -> tuple[int, str]:
        """The first row whose text is one of the `marked`, and that text."""
        row = int(np.append(marked, False)[self.codes].argmax())
        return row, self.text(row)

    def values(self, of_texts: np.ndarray) -> np.ndarray:
        """A number for each row, given one for each text."""
        if self.numbers is None:
            return of_texts[self.codes]
        written = np.flatnonzero(self.codes >= 0)
        self.numbers[written] = of_texts[self.codes[written]]  # in place, as the column may be huge
        return self.numbers

    def take(self, rows: np.ndarray) -> "Cells":
        """These rows, without the texts that only other rows had."""
        taken = Cells(self.texts, self.codes[rows], None if self.numbers is None else self.numbers[rows])
        used = taken.counts > 0
        positions = np.append(np.cumsum(used, dtype=np.int32) - 1, np.int32(-1))
        texts = [text for text, kept in zip(self.texts, used.tolist(), strict=True) if kept]
        return Cells(texts, positions[taken.codes], taken.numbers)


class Coder:
    """Numbers texts in the order in which they first come."""

    def __init__(self) -> None:
        self._codes: defaultdict[str, int] = defaultdict(count().__next__)

    def __call__(self, texts: Sequence[str]) -> np.ndarray:
        return np.fromiter(self.each(texts), np.int32, len(texts))

    def each(self, texts: Iterable[str]) -> Iterator[int]:
        return map(self._codes.__getitem__, texts)

    @property
    def texts(self) -> list[str]:
        return list(self._codes)


class Collector:
    """Gathers one column's cells, a batch of rows at a time."""

    def __init__(self, expected_rows: int = 0) -> None:
        self._coder = Coder()
        self._codes: list[tuple[slice, np.ndarray]] = []
        self._numbers = np.empty(0)  # filled as batches come, so that their memory is used again
        self._expected_rows = expected_rows
        self._rows = self._numbered = 0

    def add_texts(self, texts: Sequence[str]) -> None:
        self._add_codes(self._coder(texts))

    def add_coded(self, codes: np.ndarray, texts: Sequence[str]) -> None:
        self._add_codes(self._coder(texts).take(codes))

    def add_numbers(self, numbers: np.ndarray) -> None:
        self._put(numbers)
        self._rows += len(numbers)

    def add_mixed(self, cells: Sequence[Any]) -> None:
        is_text = np.array([isinstance(cell, str) for cell in cells], bool)
        if not is_text.all():
            self._put(np.array([np.nan if isinstance(cell, str) else cell for cell in cells]))
        codes = np.full(len(cells), -1, np.int32)
        codes[is_text] = self._coder([cell for cell in cells if isinstance(cell, str)])
        self._add_codes(codes)

    def _add_codes(self, codes: np.ndarray) -> None:
        self._codes.append((slice(self._rows, self._rows + len(codes)), codes))
        self._rows += len(codes)

    def _put(self, numbers: np.ndarray) -> None:
        end = self._rows + len(numbers)
        if end > len(self._numbers):
            known, self._numbers = (
                self._numbers[: self._numbered],
                np.empty(max(self._expected_rows, end * 3 // 2)),
            )
            self._numbers[: len(known)] = known
        self._numbers[self._numbered : self._rows] = np.nan
        self._numbers[self._rows : end] = numbers
        self._numbered = end

    def cells(self, job: Job) -> Steps[Cells]:
        """All that was gathered. The collector cannot be used afterwards."""
        written, numbers = self._coder.texts, None
        if self._numbered:
            self._put(np.empty(0))
            numbers = self._numbers[: self._rows]
        codes = np.full(self._rows, -1, np.int32)
        for rows, some in self._codes:
            codes[rows] = some
        del self._coder, self._codes
        yield job.progress
        texts, positions = yield from tidied(written, job)
        return Cells(
            texts, codes if positions is None else np.append(positions, np.int32(-1))[codes], numbers
        )


def tidy(text: str) -> str:
    """Without what cannot be seen: outer spaces, and the two ways to store an accent."""
    return unicodedata.normalize("NFC", text).strip().strip("\ufeff\u200b\u200e\u200f").strip()


def _all_tidy(texts: Sequence[str]) -> Iterator[str]:
    return map(str.strip if "".join(texts).isascii() else tidy, texts)


def tidied(written: list[str], job: Job, distinct: bool = True) -> Steps[tuple[list[str], np.ndarray | None]]:
    """The distinct tidy texts, and the position of each written one among them, unless none changed."""
    texts = yield from job.in_slices(_all_tidy, written)
    if not texts or (distinct and texts == written):
        return texts, None
    coder = Coder()
    parts = yield from job.in_slices(lambda part: [coder(part)], texts)
    return coder.texts, np.concatenate(parts)
