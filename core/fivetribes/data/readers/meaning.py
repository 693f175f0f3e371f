"""What a column holds, decided from all its rows: numbers, dates, categories or text."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from fivetribes.contract.algorithm import Steps
from fivetribes.data.readers import dates, numbers
from fivetribes.data.readers.cells import Cells
from fivetribes.data.readers.conventions import Conventions, Habits
from fivetribes.data.readers.extremes import measurements
from fivetribes.data.readers.job import Job
from fivetribes.data.readers.roles import is_id_name, names_each_row, words_of
from fivetribes.data.readers.spellings import named_once
from fivetribes.data.spelling import truth_of
from fivetribes.data.table import Column, Kind
from fivetribes.errors import InputError
from fivetribes.translation import tr
from fivetribes.words import listed, quoted

# Among categories, "None" and "-" are answers, so fewer marks count than among numbers.
_MISSING_WORDS = frozenset({"?", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "<NA>", "#N/A", "\\N"})
_CODE_NAME = re.compile(
    r"\b(zip|zipcode|postcode|postal code|phone|telephone)$|邮编|郵遞區號|电话|電話|手机号"
)
_DATE_NAME = re.compile(r"^date\b|(?<!to )\bdate$|日期$")
_LETTERED = re.compile(r"[A-Za-z]{1,2}\d+|\d+[A-Za-z]")  # a code among codes, such as 207a
_SAMPLE = 100
_TOKEN_NAMES = ("word", "token", "词", "詞")
_MOST_STRAY_WORDS = 20


class NeedsText(Exception):
    """Cells that were taken as numbers turn out to be codes or categories, whose spelling matters."""


class Meaning:
    def __init__(self, name: str, cells: Cells, kind: Kind | None, habits: Habits, job: Job) -> None:
        self.name, self.cells, self.kind, self.job = name, cells, kind, job
        self.label, self.habits = quoted(name), habits
        self.trained = job.trained(name)
        if self.trained and not kind and self.trained.is_coded:
            self.kind = self.trained.kind

    @property
    def conventions(self) -> Conventions:
        trained = self.trained.convention if self.trained else ""
        return Conventions(self.label, trained, self._example, self.habits, self.job)

    def column(self) -> Steps[Column]:
        if self.kind in ("category", "text"):
            return (yield from self._words())
        marks = self.job.options.missing
        self.gaps = yield from self._marked(numbers.are_gaps if marks is None else _among({"", *marks}))
        if self.trained and self.trained.gap_words:
            self.gaps = self.gaps | (yield from self._marked(_among(self.trained.gap_words)))
        self.known = np.flatnonzero(~self.gaps)
        if self.trained and not (len(self.known) or self.cells.number_count):
            return self._measured(self.kind or self.trained.kind, np.empty(0), "")
        if truths := self._truths():
            return self._measured("number", np.array(truths), "")
        expected = self.kind or (self.trained and self.trained.kind)
        compact = expected == "date" if expected else bool(_DATE_NAME.search(words_of(self.name)))
        column = None
        is_date = partial(dates.is_date, compact=compact)
        plain = not compact and numbers.plain_numbers(self.cells.texts[:_SAMPLE], ".") is not None
        if self.kind == "date" or (expected != "number" and not plain and self._seems(is_date)):
            column = yield from self._dates(compact)
        # New rows in another unit must not pass for the training file's.
        sample = [] if plain else [self.cells.texts[i] for i in self.known[:_SAMPLE]]
        unit = self.trained.unit if self.trained else numbers.shared_unit(sample)
        if column is None and (
            self.kind or plain or unit or self.cells.number_count or self._seems(numbers.is_number)
        ):
            column = yield from self._numbers(unit)
        return column or (yield from self._words())

    def _truths(self) -> list[float | None]:
        """Yes and no as 1 and 0, where the column had only those numbers in training."""
        if self.trained is None or self.trained.kind != "number" or len(self.known) > _SAMPLE:
            return []
        truths, trained = list(map(truth_of, self._known_texts())), self.trained.values
        if None in truths or not any(text.isalpha() for text in self._known_texts()):
            return []
        return truths if ((trained == 0) | (trained == 1) | np.isnan(trained)).all() else []

    def _marked(self, test: Callable[[Sequence[str]], Iterable[bool]]) -> Steps[np.ndarray]:
        parts = yield from self.job.in_slices(lambda part: [bytes(test(part))], self.cells.texts)
        return np.frombuffer(b"".join(parts), bool)

    def _seems(self, test: Callable[[str], bool]) -> bool:
        """Whether the column is worth trying as a kind. All its rows then decide."""
        sample = self.known[:: len(self.known) // _SAMPLE + 1].tolist()
        hits = misses = 0
        for position in sample:
            hits, misses = (hits + 1, misses) if test(self.cells.texts[position]) else (hits, misses + 1)
            if hits >= 10 or (misses >= 25 and not hits):
                break
        return hits > 0 and hits >= min(10, misses / 3)

    def _known_texts(self) -> list[str]:
        texts = self.cells.texts
        return texts if len(self.known) == len(texts) else [texts[i] for i in self.known.tolist()]

    def _example(self, among_known: np.ndarray) -> str:
        marked = np.zeros(len(self.cells.texts), bool)
        marked[self.known[among_known]] = True
        row, text = self.cells.first(marked)
        return tr("{text} in {place}", text=quoted(text), place=self.job.place(row))

    def _numbers(self, unit: str) -> Steps[Column | None]:
        texts = self._known_texts()
        if unit:
            texts = yield from self.job.in_slices(
                lambda part: [t.removesuffix(unit).rstrip() for t in part], texts
            )
        if not (self.kind or self.trained) and (yield from self._are_codes(texts)):
            return None
        point = comma = np.array((yield from self.job.in_slices(partial(numbers.numbers, mark="."), texts)))
        joined, mark = "\n".join(texts), ""
        if "," not in joined and not np.isnan(point).any() and numbers.shows(".", texts[:_SAMPLE]):
            mark = self.conventions.proved(".")
        elif re.search("[.,．，]", joined):
            comma = np.array((yield from self.job.in_slices(partial(numbers.numbers, mark=","), texts)))
        values = np.where(np.isnan(point), comma, point)
        if not self.kind and (len(set(numbers.CURRENCY.findall(joined))) > 1 or not self._fits(values)):
            self._note_mixture(values)
            return None
        if comma is not point and (mark := self.conventions.decimal(point, comma)) == ",":
            values = np.where(np.isnan(comma), point, comma)
        if "%" in joined:
            self.job.remark(self.label, tr("read percentages as fractions, so that 50% is 0.5."))
        if unit:
            self.job.notes.append(
                tr("Read {label} as numbers in {unit}.", label=self.label, unit=quoted(unit))
            )
        return replace(self._measured("number", values, mark), unit=unit)

    def _are_codes(self, texts: list[str]) -> Steps[bool]:
        found = yield from self.job.in_slices(lambda part: numbers.codes_among(part)[:1], texts)
        if not (
            found
            or (_CODE_NAME.search(words_of(self.name)) and len(max(texts[:_SAMPLE] or [""], key=len)) > 3)
        ):
            return False
        # A measurement is written with a fraction somewhere, however long or padded its other values are.
        fractions = (
            self.cells.numbers is not None and (np.floor(self.cells.numbers) < self.cells.numbers).any()
        )
        if fractions or (
            found and re.search(r"^-?[1-9]?[0-9]*[.,]0*[1-9][0-9]*$", "\n".join(texts), re.MULTILINE)
        ):
            return False
        if found:
            self.job.notes.append(
                tr(
                    "Read {label} as codes, to keep the spelling of {found}.",
                    label=self.label,
                    found=quoted(found[0]),
                )
            )
        return True

    def _fits(self, values: np.ndarray, measured: bool = False) -> bool:
        """Whether the texts that gave no value are slips, and not categories such as "5+" beside 1 to 4."""
        strays = np.isnan(values)
        if not strays.any():
            return True
        counts = self.cells.counts[self.known]
        share = 1 - counts[strays].sum() / (counts.sum() + self.cells.number_count)
        if is_id_name(self.name):
            return False
        some = values[~strays][:1000] if self.cells.numbers is None else self.cells.numbers[:10_000]
        some = some[np.isfinite(some)]
        lettered = [i for i in self.known[strays][:_SAMPLE] if _LETTERED.fullmatch(self.cells.texts[i])]
        if len(lettered) > 1 and not (some % 1).any():
            return False
        measured = measured or len(np.unique(some)) > 10 or (some % 1).any()
        if not measured:
            return bool(counts[strays].sum() == 1 and share >= 0.75)
        return bool(
            share >= (0.5 if strays.sum() <= 3 else 0.8 if strays.sum() <= _MOST_STRAY_WORDS else 0.99)
        )

    def _note_mixture(self, values: np.ndarray) -> None:
        counts, strays = self.cells.counts[self.known], np.isnan(values)
        if not strays.any():
            self.job.notes.append(
                tr("Did not read {label} as numbers, because it mixes currencies.", label=self.label)
            )
        elif 2 * counts[strays].sum() <= counts.sum() + self.cells.number_count:
            self.job.notes.append(
                tr(
                    "Did not read {label} as numbers, because of {example}.",
                    label=self.label,
                    example=self._example(strays),
                )
            )

    def _dates(self, compact: bool) -> Steps[Column | None]:
        if self.cells.number_count:
            raise NeedsText
        parts = yield from self.job.in_slices(
            lambda part: [dates.all_readings(part, compact)], self._known_texts()
        )
        readings = np.concatenate([np.empty((0, 3)), *parts]).T.copy()
        yield self.job.progress
        if not self.kind and not self._fits(np.fmax.reduce(readings), measured=True):
            return None
        by_order = dict(zip(dates.ORDERS, readings, strict=True))
        order = self.conventions.date_order(by_order, self._known_texts())
        yield self.job.progress
        return self._measured("date", by_order[order or "ymd"], order)

    def _measured(self, kind: Kind, known_values: np.ndarray, convention: str) -> Column:
        """A number or date column, with a note for each way in which a written cell became a gap."""
        if (strays := np.isnan(known_values)).any():
            example = self._example(strays)
            many, one = (tr("dates"), tr("a date")) if kind == "date" else (tr("numbers"), tr("a number"))
            if strays.all() and not self.cells.number_count:
                raise InputError(
                    tr(
                        "{label} cannot be read as {kind}: it holds {example}.",
                        label=self.label,
                        kind=many,
                        example=example,
                    )
                )
            if (total := int(self.cells.counts[self.known[strays]].sum())) > 1:
                said = tr(
                    "counted as missing {total:,} cells that are not {kind}, first {example}.",
                    total=total,
                    kind=many,
                    example=example,
                )
            else:
                said = tr(
                    "counted as missing a cell that is not {kind}, {example}.", kind=one, example=example
                )
            self.job.remark(self.label, said)
        self._note_marks(self.gaps)
        of_texts = np.full(len(self.cells.texts), np.nan)
        of_texts[self.known] = known_values
        column = measurements(self.name, self.cells.values(of_texts), self.job)
        words = frozenset(self.cells.texts[i] for i in self.known[strays][:_SAMPLE])
        return replace(column, kind=kind, convention=convention, gap_words=words)

    def _note_marks(self, gaps: np.ndarray) -> None:
        marks = [text for i in np.flatnonzero(gaps) if (text := self.cells.texts[i])]
        if marks and self.job.options.missing is None:
            self.job.remark(self.label, tr("counted {marks} as missing.", marks=listed(marks)))

    def _words(self) -> Steps[Column]:
        cells = self.cells
        if cells.number_count:
            raise NeedsText
        gaps = yield from self._word_gaps()
        self._note_marks(gaps)
        counts = np.where(gaps, 0, cells.counts)
        if not self.kind and not counts.any():
            return Column(self.name, "number", np.full(len(cells.codes), np.nan))
        kind = self.kind or ("text" if self._is_text(counts) else "category")
        merge = kind == "category" and not self.kind and not self._holds_tokens
        names, positions = yield from named_once(cells.texts, counts, self.label, self.job, merge)
        return Column(self.name, kind, np.append(positions, np.int32(-1))[cells.codes], names)

    @property
    def _holds_tokens(self) -> bool:
        """Among the words of sentences, "The" is not "the", and "?" is no gap."""
        return self.name.casefold() in _TOKEN_NAMES

    def _word_gaps(self) -> Steps[np.ndarray]:
        given = self.job.options.missing
        given = () if given is None and self._holds_tokens else given
        marks = {"", *(_MISSING_WORDS if given is None else given)}
        texts = self.cells.texts
        if self.trained:
            marks -= marks.intersection(self.trained.categories) - {""}
        elif given is None and "NA" in texts:
            peers = [text for text in texts[:300] if text not in marks]
            codes = [text for text in peers if re.fullmatch("[A-Z]{2,5}", text)]
            answers = {"YES", "NO", "TRUE", "FALSE", "MALE", "LOW", "HIGH"}
            if codes and len(codes) >= 0.8 * len(peers) and answers.isdisjoint(codes):
                marks.remove("NA")
                self.job.remark(
                    self.label,
                    tr(
                        "kept “NA” as a value, like {codes}. If it means “no value”, add it to the missing "
                        "marks.",
                        codes=listed(codes[:2]),
                    ),
                )
        return (yield from self._marked(_among(marks)))

    def _is_text(self, counts: np.ndarray) -> bool:
        """Names and sentences, which hardly ever repeat."""
        distinct, rows = int(np.count_nonzero(counts)), int(counts.sum())
        sample = self.cells.texts[:_SAMPLE]
        sentences = sum(text.count(" ") >= 5 or len(text.encode(errors="replace")) > 45 for text in sample)
        return names_each_row(distinct, rows) or (2 * sentences > len(sample) and 2 * distinct > rows)


def _among(marks: Collection[str]) -> Callable[[Sequence[str]], Iterable[bool]]:
    return partial(map, marks.__contains__)
