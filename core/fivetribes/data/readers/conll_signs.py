"""Whether a text is CoNLL. Its blank lines end sentences; a table's are few, or come below a header."""

import re
from collections import Counter
from dataclasses import replace

from fivetribes.data.readers.conll import COMMENT, DOCUMENT, HEADER, Columns
from fivetribes.data.readers.job import Job
from fivetribes.data.readers.numbers import is_number
from fivetribes.data.readers.text import Text
from fivetribes.translation import tr

Sentence = list[list[str]]

_UNIVERSAL_LINE = re.compile(r"\d+([-.]\d+)?(\t[^\t]*){9}")
_REMARK = re.compile(r"# +\S+ +\S")  # or a token of a wide file, so it says nothing about the layout
_OTHER_MARKS = re.compile("[,;| ，]")
_SENTENCE_ENDS = frozenset(".!?。！？؟।")
_CHUNK_TAG = re.compile(r"[BI]-\w+")
_LONGEST_SENTENCES = 60  # on average; blank lines that are rarer than that are a table's empty rows
_MOST_CELLS = 12
_MOST_NUMBERED_SYMBOLS = 20


def conll_columns(text: Text, job: Job) -> Columns | None:
    """How the text is laid out, or None if it is not CoNLL."""
    options = job.options
    as_rows = options.header_row or options.layout not in (None, "table")
    if not (asked := options.sequences == "columns") and (options.sequences or as_rows):
        return None
    lines = [line for line in text.first.split("\n") if line.strip(" \t") and not COMMENT.match(line)]
    lines = [line for line in lines if not _REMARK.match(line)] or lines
    asked = asked or text.suffix.startswith(".conll") or text.first.startswith(DOCUMENT)
    first = [line for line in lines if line[0] != "#"][:5]
    # A table of ten columns may number its rows too, but has no “_” for gaps.
    if first and all(map(_UNIVERSAL_LINE.match, first)) and (asked or "\t_" in first[0]):
        return Columns(9, "\t", numbered=True)
    if not asked and job.like is None and not re.search(r"\S\s*\n[ \t]*\n", text.first):
        return None
    mark = _mark(lines)
    widths = Counter(len(cells) for line in lines if (cells := Columns(_MOST_CELLS, mark).cells(line)))
    if not widths or (options.separator not in (None, mark) and not asked):
        return None
    width, agreeing = widths.most_common(1)[0]
    columns = Columns(max(widths) if asked and mark == "\t" and width == 1 else width, mark)
    sentences = _sentences(text, columns)
    if width > 1 and all(row[0] == str(n) for each in sentences for n, row in enumerate(each, 1)):
        numbered = replace(columns, width=width - 1, numbered=True)
        if asked or _end_like_sentences(_sentences(text, numbered)):
            columns, sentences = numbered, _sentences(text, numbered)
    if asked or not sentences or agreeing < 0.9 * widths.total() or width > _MOST_CELLS:
        return columns if asked else None
    if _suit_the_model(sentences, job) or _are_sentences(sentences, columns, text.first.endswith("\n\n")):
        note = tr("Read as sentences, with a token on each line and a blank line after each sentence.")
        job.notes += [note] * (job.like is None)
        return columns
    return None


def _mark(lines: list[str]) -> str:
    for mark in "\t,;":
        if 2 * sum(mark in line.strip()[1:] for line in lines) > len(lines):
            return mark
    return " "


def _sentences(text: Text, columns: Columns) -> list[Sentence]:
    blocks = (map(columns.cells, block.split("\n")) for block in re.split(r"\n[ \t]*\n", text.first))
    return list(filter(None, (list(filter(None, block)) for block in blocks)))


def _suit_the_model(sentences: list[Sentence], job: Job) -> bool:
    """New rows for a model of such a file need less proof, so that one short sentence will do."""
    like, rows = job.like, [row for sentence in sentences for row in sentence]
    if (
        like is None
        or not like.ordering.as_read
        or (like.origin and like.origin.options.get("sequences") == "lines")
    ):
        return False
    if any(job.trained(cell) for cell in _OTHER_MARKS.split(rows[0][0])):
        return False
    tags = {text for column in like.columns if column.name == "tag" for text in column.categories}
    return len(rows[0]) == 1 or 2 * sum(row[-1] in tags for row in rows) > len(rows)


def _end_like_sentences(sentences: list[Sentence]) -> bool:
    ends = [sentence[-1][0] for sentence in sentences if sentence[-1][0] in _SENTENCE_ENDS]
    return 2 * len(ends) >= len(sentences) and bool(set(ends) - {"?"})  # alone, it may be a table's gaps


def _are_sentences(sentences: list[Sentence], columns: Columns, closed: bool) -> bool:
    rows = [row for sentence in sentences for row in sentence]
    words, tags = [row[0] for row in rows], Counter(row[-1] for row in rows)
    if 2 * sum(len(word) > 1 and bool(_OTHER_MARKS.search(word)) for word in words) > len(words):
        return False  # cells with another separator
    if HEADER.fullmatch(" ".join(rows[0])):
        return len(sentences) > 1
    chunked = columns.width > 1 and "O" in tags and any(map(_CHUNK_TAG.fullmatch, tags))
    if (len(sentences) > 1 or closed) and (chunked or _end_like_sentences(sentences)):
        return 2 * sum(map(is_number, words)) < len(words)
    headed = tags[rows[0][-1]] == 1 and len(rows) >= 2 * len(tags) - 1
    repeated = len(set(words)) < len(words) or closed
    regular = len(sentences) + closed > 2 and 2 <= len(rows) / len(sentences) <= _LONGEST_SENTENCES
    plain = columns.width <= 2 and columns.mark in "\t " and not any(map(_are_amounts, ({*words}, {*tags})))
    return plain and regular and repeated and not headed


def _are_amounts(cells: set[str]) -> bool:
    numbers = list(filter(is_number, cells))
    if 2 * len(numbers) <= len(cells):
        return False
    return len(numbers) > _MOST_NUMBERED_SYMBOLS or not all(map(str.isdecimal, numbers))
