"""What a word's spelling says about it, in any language."""

import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby

_LONGEST = 8

KINDS = 11  # of clue; every word has one of each


def clues_of(words: Sequence[str]) -> list[list[str]]:
    """A list for each kind. Each clue begins with a letter for its kind, so that no two kinds share one."""
    small, shapes = [word.lower() for word in words], [_shape(word) for word in words]
    pairs = list(zip(small, shapes, strict=True))
    return [
        [f"s{shape}" for shape in shapes],
        [f"n{shape[:1]}{min(len(word), _LONGEST)}" for word, shape in pairs],
        [f"w{word}" for word in small],  # the same word with other capitals
        *([f"{size}{shape[:1]}{word[-size:]}" for word, shape in pairs] for size in (1, 2, 3, 4, 5)),
        *([f"{kind}{word[:size]}" for word in small] for kind, size in (("a", 1), ("b", 2), ("c", 4))),
    ]


def _shape(word: str) -> str:
    """The shape of Covid-19 is Aa-0."""
    return "".join(kind for kind, _ in groupby(map(_kind_of, word)))


@lru_cache(10_000)
def _kind_of(character: str) -> str:
    if character.isnumeric():  # as are Chinese numerals
        return "0"
    category = unicodedata.category(character)
    return {"Lu": "A", "Ll": "a"}.get(category, "x" if category[0] in "LM" else character)
