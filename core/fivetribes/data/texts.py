"""The words of a text column."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

import numpy as np

# Chinese and Japanese have no spaces between words, so single characters and pairs stand in for them.
_UNSPACED = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0002ffff"
_RUNS = re.compile(f"([{_UNSPACED}]+)|([^\\W_{_UNSPACED}]+(?:['’][a-z]+)?)")
_TEXTS_PER_PAUSE = 200


def words_in(text: str) -> list[str]:
    words: list[str] = []
    for unspaced, word in _RUNS.findall(unicodedata.normalize("NFKC", text).casefold()):
        if word:
            words.append(word.replace("’", "'"))
        else:
            words += [*unspaced, *(unspaced[first : first + 2] for first in range(len(unspaced) - 1))]
    return words


class Texts:
    """A column's different texts. They are split into words once, and every fold shares the result."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._texts = texts
        self._numbers: dict[str, int] | None = None

    def __len__(self) -> int:
        return len(self._texts)

    def __iter__(self) -> Iterator[str]:
        return iter(self._texts)

    def indexing(self) -> Iterator[None]:
        """Build the index, with chances to stop. The other methods need it."""
        if self._numbers is not None:
            return
        numbers: dict[str, int] = {}
        pairs = [np.empty(0, dtype=np.int64)]  # word number * stride + text number, once per occurrence
        stride = len(self) + 1
        for first in range(0, len(self), _TEXTS_PER_PAUSE):
            batch = enumerate(self._texts[first : first + _TEXTS_PER_PAUSE], first)
            found = [numbers.setdefault(w, len(numbers)) * stride + n for n, t in batch for w in words_in(t)]
            pairs.append(np.array(found, dtype=np.int64))
            yield
        distinct, self._counts = np.unique(np.concatenate(pairs), return_counts=True)
        self._word, self._text = np.divmod(distinct, stride)
        self._starts = np.searchsorted(self._word, np.arange(len(numbers) + 1))
        self._numbers = numbers

    def commonest(self, rows_per_text: np.ndarray, most: int) -> list[str]:
        """The words in the most rows, and in two at least. Ties go by spelling."""
        assert self._numbers is not None
        rows = np.bincount(self._word, rows_per_text[self._text], len(self._numbers))
        fewest = max(2, np.sort(rows)[-most] if len(rows) > most else 0)
        words = list(self._numbers)
        return [
            word for _, word in sorted((-rows[n], words[n]) for n in np.flatnonzero(rows >= fewest))[:most]
        ]

    def counts(self, word: str) -> np.ndarray:
        """How often each text holds the word, then a zero for rows with no text."""
        assert self._numbers is not None
        counts = np.zeros(len(self) + 1)
        if (number := self._numbers.get(word)) is not None:
            part = slice(self._starts[number], self._starts[number + 1])
            counts[self._text[part]] = self._counts[part]
        return counts
