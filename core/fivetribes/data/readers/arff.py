"""Weka's ARFF: dense or sparse rows, with quoted values, strings, dates and row weights."""

import re
from collections.abc import Collection, Iterator
from functools import partial
from itertools import islice

import numpy as np

from fivetribes.contract.algorithm import Steps
from fivetribes.data.readers import numbers
from fivetribes.data.readers.arff_lines import (
    MISSING,
    Attribute,
    Damage,
    attribute_of,
    days_of,
    sparse_row,
    tokens_of,
    values_of,
    weight_of,
)
from fivetribes.data.readers.cells import Cells, Collector
from fivetribes.data.readers.columns import chosen_kinds, distinct_names, interpreted, table_of
from fivetribes.data.readers.extremes import measurements
from fivetribes.data.readers.job import Job
from fivetribes.data.readers.spellings import named_once
from fivetribes.data.readers.text import Text
from fivetribes.data.spelling import loosely
from fivetribes.data.table import Column, Table, Written
from fivetribes.errors import InputError
from fivetribes.translation import tr
from fivetribes.words import counted, listed, quoted

_BLOCK = 100_000  # characters
_BATCH_CELLS = 30_000
_SPECIAL = re.compile(r"""['"{}%]""")


def is_arff(text: Text) -> bool:
    opening = re.match(r"(?:\s*+%.*+)*+\s*+(@relation\b|@attribute\b)?", text.first, re.IGNORECASE)
    return opening is not None and (
        bool(opening[1]) or (text.suffix == ".arff" and opening.end() == len(text.first))
    )


class Arff:
    def __init__(self, text: Text, job: Job) -> None:
        self.text, self.job = text, job
        self.line = 0
        self.attributes: list[Attribute] = []
        self.weights: dict[int, float] = {}
        job.head = [[line] for line in text.first.split("\n")[:-1]]

    def read(self) -> Steps[Table]:
        job = self.job
        try:
            self.attributes = yield from self._header(self._lines())
            job.check_size(1, len(self.attributes))
            self.names = distinct_names([attribute.name for attribute in self.attributes], job)
            columns = yield from interpreted(self.names, self._gather, job)
        except Damage as damage:
            raise InputError(
                tr("Line {line:,} of {name} {damage}.", line=self.line, name=job.name, damage=damage)
            ) from None
        table = yield from table_of(columns, job)
        if not self.weights:
            return table
        weights = np.ones(len(table))
        weights[list(self.weights)] = list(self.weights.values())
        return table.with_weights(weights)

    def _lines(self) -> Iterator[str]:
        self.line = 0
        for block in self.text.blocks(_BLOCK, quotes=False):
            for line in block.split("\n")[:-1]:
                self.line += 1
                if (line := line.strip()) and line[0] != "%":
                    yield line

    def _header(self, lines: Iterator[str]) -> Steps[list[Attribute]]:
        attributes: list[Attribute] = []
        for line in lines:
            keyword = line.split(maxsplit=1)[0].lower()
            if keyword == "@data":
                if not attributes:
                    raise Damage(tr("starts the data before any @attribute line"))
                return attributes
            if keyword == "@attribute":
                tokens = tokens_of(line)[1:]
                while "{" in tokens and "}" not in tokens:  # a long list of values may go on
                    if (more := next(lines, "@"))[0] == "@":
                        raise Damage(
                            tr("comes before the list of values above it is closed with {brace}", brace="}")
                        )
                    tokens += tokens_of(more)
                attributes.append(attribute_of(tokens))
                yield self.job.progress
            elif keyword != "@relation":
                raise Damage(tr("should start with @attribute or @data, not {line}", line=quoted(line)))
        raise Damage(tr("is the last, and there has been no @data line. The file may have been cut short"))

    def _gather(self, as_text: Collection[int]) -> Steps[list[Cells | Column]]:
        job, lines = self.job, self._lines()
        yield from self._header(lines)
        kinds = chosen_kinds(self.names, job)
        changed = {at for at, kind in kinds.items() if kind != self.attributes[at].kind}
        collectors = [Collector() for _ in self.attributes]
        places: list[int] = []
        written: list[str] = []
        rows = self._rows(lines, places)
        while batch := list(islice(rows, max(20, _BATCH_CELLS // len(collectors)))):
            job.check_size(len(places), len(collectors))
            if job.as_written:
                written += [Written.joined([c.replace(MISSING, "?") for c in r], len(r)) for r in batch]
            for at, cells in enumerate(zip(*batch, strict=True)):
                if at in changed:
                    collectors[at].add_texts([cell.strip().replace(MISSING, "") for cell in cells])
                elif self.attributes[at].kind == "number":
                    collectors[at].add_numbers(self._numbers(cells, at, places[-len(batch) :]))
                else:
                    collectors[at].add_texts(cells)
                if at % 500 == 0:
                    yield job.progress
        if not places:
            raise Damage(tr("is the last, and there are no rows after @data"))
        job.lines = np.array(places)
        if job.as_written:
            job.written = Written(tuple(a.name for a in self.attributes), tuple(self.names), tuple(written))
        columns: list[Cells | Column] = []
        for at, collector in enumerate(collectors):
            gathered = yield from collector.cells(job)
            columns.append(gathered if at in changed else (yield from self._column(at, gathered)))
        return columns

    def _rows(self, lines: Iterator[str], places: list[int]) -> Iterator[list[str]]:
        width = len(self.attributes)
        zeros = [attribute.zero for attribute in self.attributes]
        for line in lines:
            row = [] if _SPECIAL.search(line) else line.split(",")
            if len(row) != width:
                tokens = tokens_of(line)
                if len(tokens) > 3 and tokens[-3] == "{" and tokens[-1] == "}":
                    self.weights[len(places)] = weight_of(tokens[-2])
                    del tokens[-3:]
                row = sparse_row(tokens, zeros) if tokens[0] == "{" else values_of(tokens, width)
            elif "?" in line:
                row = [MISSING if cell.strip() == "?" else cell for cell in row]
            if len(row) != width:
                raise Damage(
                    tr(
                        "has {values}, but there are {attributes}",
                        values=counted(len(row), "value"),
                        attributes=counted(width, "attribute"),
                    )
                )
            places.append(self.line)
            yield row

    def _numbers(self, cells: tuple[str, ...], position: int, places: list[int]) -> np.ndarray:
        if (plain := numbers.plain_numbers(cells, ".")) is not None:
            return np.array(plain)
        values = np.full(len(cells), np.nan)
        for row, cell in enumerate(map(str.strip, cells)):
            if cell != MISSING and not numbers.is_gap(cell) and cell not in (self.job.options.missing or ()):
                values[row] = value = numbers.number(cell, ".")
                if value != value or "," in cell:
                    self.line = places[row]
                    raise Damage(
                        tr(
                            "has {cell} for {names}, which should be a number",
                            cell=quoted(cell),
                            names=quoted(self.names[position]),
                        )
                    )
        return values

    def _column(self, position: int, cells: Cells) -> Steps[Column]:
        attribute, name, job = self.attributes[position], self.names[position], self.job
        if cells.numbers is not None:
            return measurements(name, cells.numbers, job)
        marks = {MISSING, *(job.options.missing or ())} | ({""} - set(attribute.categories))
        gaps = np.array([text in marks for text in cells.texts])
        if attribute.kind == "text":
            texts, codes = yield from named_once(cells.texts, ~gaps, name, job, merge=False)
            return Column(name, "text", codes[cells.codes], texts)
        if attribute.kind == "date":
            read = partial(days_of, pattern=attribute.date_format)
            values = np.array((yield from job.in_slices(lambda part: map(read, part), cells.texts)))
            wrong, expected = np.isnan(values) & ~gaps, tr("should be a date in the declared format")
            values[gaps] = np.nan
        else:
            declared = {text: code for code, text in enumerate(attribute.categories)}
            loose = {loosely(text): code for text, code in declared.items()}
            values = np.array(
                [declared.get(text, loose.get(loosely(text), -1)) for text in cells.texts], np.int32
            )
            wrong, expected = (
                (values < 0) & ~gaps,
                tr("is declared to hold {categories}", categories=listed(attribute.categories)),
            )
            values[gaps] = -1
        if wrong.any():
            row, text = cells.first(wrong)
            raise InputError(
                tr(
                    "{place} of {file} has {text} for {name}, which {expected}.",
                    place=job.place(row).capitalize(),
                    file=job.name,
                    text=quoted(text),
                    name=quoted(name),
                    expected=expected,
                )
            )
        return Column(name, attribute.kind, values[cells.codes], attribute.categories)
