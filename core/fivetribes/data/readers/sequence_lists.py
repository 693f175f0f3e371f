"""Sequences that are written out one after another: on the lines of a file, or in Python's lists."""

import re
from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np

from fivetribes.contract.algorithm import Steps
from fivetribes.data.readers.job import Job
from fivetribes.data.readers.sentences import BLOCK, Sentences
from fivetribes.data.readers.text import Text
from fivetribes.data.table import Table
from fivetribes.errors import InputError
from fivetribes.translation import tr
from fivetribes.words import quoted

_LINE_MARKS = "\t,;|，、"
_TAGGED = re.compile(r"(/|[^/].*)/([^/\d]+\d?)")


def wants_lines(text: Text, job: Job) -> bool:
    """Asked for; or new rows for a model of whole sequences, where no header names their symbols."""
    if job.options.sequences is not None or job.like is None or not job.like.ordering.as_read:
        return job.options.sequences == "lines"
    first = text.first.lstrip().partition("\n")[0].casefold()
    return not re.search(r'(^|[,;\t])"?(word|tag)"?([,;\t]|$)', first)


def read_lines(text: Text, job: Job) -> Steps[Table]:
    """A sequence on each line. Where nothing parts the symbols, as in DNA, each character is one."""
    job.settled["sequences"] = "lines"
    if job.like is None or job.options.sequences is None:
        job.notes.append(tr("Read each line of {name} as one sequence.", name=job.name))
    mark = job.options.separator or line_mark(text.first)
    job.head = [line_symbols(line, mark) for line in text.first.split("\n")[:-1]]
    tagged = mark == " " and have_tags(list(chain.from_iterable(job.head)))
    job.notes += [tr("Took what follows each word's slash for its tag.")] * tagged
    sentences = Sentences(["word", "tag"] if tagged else ["word"], job)
    for block in text.blocks(BLOCK, quotes=False):
        symbols: list[str] = []
        for line in block.split("\n"):
            symbols += line_symbols(line, mark)
            sentences.end(len(symbols))
        sentences.add(*zip(*map(_word_and_tag, symbols), strict=True) if tagged else [symbols])
        yield job.progress
    return sentences.table()


def _word_and_tag(token: str) -> tuple[str, str]:
    return (found[1], found[2]) if (found := _TAGGED.fullmatch(token)) else (token, "")


def have_tags(tokens: list[str]) -> bool:
    """As in “The/DET dog/NOUN”. Paths have slashes too, but more endings than beginnings."""
    pairs = [pair for pair in map(_word_and_tag, tokens) if pair[1]]
    words, tags = {word for word, _ in pairs}, {tag for _, tag in pairs}
    return len(pairs) > 0.95 * len(tokens) and len(words) > len(tags)


def line_symbols(line: str, mark: str) -> list[str]:
    if mark in ("", " "):
        return line.split() if mark else list("".join(line.split()))
    return [cell.strip() for cell in line.rstrip(mark + " ").split(mark)] if line.strip(mark + " \t") else []


def line_mark(sample: str) -> str:
    if have_tags(sample.split()):
        return " "
    spaces = len(re.findall(r"[^\s,;|] +[^\s,;|]", sample))
    counts = {mark: len(re.findall(rf"(?<=\S)[{mark}] ?(?=\S)", sample)) for mark in _LINE_MARKS}
    mark = max(counts, key=counts.__getitem__)
    if mark in "，、" and counts[mark] < len(sample) / 5:  # the punctuation of Chinese sentences
        return " " if spaces > sample.count("\n") else ""
    return mark if counts[mark] > spaces / 2 else " " if spaces else ""


def read_lists(lists: Sequence[Any], job: Job) -> Steps[Table]:
    """Lists of symbols, or of (word, tag) pairs. One flat list of symbols is one sequence."""
    job.name, kinds = "sequences", set(map(type, lists))
    if not any(map(_is_list, kinds)):
        if kinds == {str} and 2 * len(set(lists)) > len(lists) and " " in lists[0].strip():
            raise InputError(
                tr(
                    "Give each sequence as a list of symbols, not as a text such as {lists}.",
                    lists=quoted(lists[0]),
                )
            )
        lists = [lists]
    elif not all(map(_is_list, kinds)):
        position = next(at for at, each in enumerate(lists) if not _is_list(type(each)))
        raise InputError(
            tr(
                "Sequence {position:,} should be a list, not {repr}.",
                position=position + 1,
                repr=quoted(repr(lists[position])),
            )
        )
    tokens = list(
        chain.from_iterable(each.tolist() if isinstance(each, np.ndarray) else each for each in lists)
    )
    paired = set(map(_is_list, set(map(type, tokens))))
    if True in paired and (False in paired or set(map(len, tokens)) != {2}):
        raise InputError(
            tr("Every token of the sequences should be one symbol, or else every one a (word, tag) pair.")
        )
    sentences = Sentences(["word", "tag"] if True in paired else ["word"], job)
    for end in np.cumsum(list(map(len, lists))).tolist():
        sentences.end(end)
    for first in range(0, len(tokens), BLOCK):
        part = tokens[first : first + BLOCK]
        try:
            sentences.add(*zip(*part, strict=True) if True in paired else [part])
        except TypeError:
            raise InputError(tr("Words and tags should be text or whole numbers, not lists.")) from None
        yield job.progress
    return sentences.table()


def _is_list(kind: type) -> bool:
    if issubclass(kind, set | frozenset | dict):
        raise InputError(tr("A {name} has no order. Give each sequence as a list.", name=kind.__name__))
    return hasattr(kind, "__len__") and not issubclass(kind, str | bytes)
