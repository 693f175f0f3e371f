"""When two texts are spellings of one category."""

import unicodedata

_TRUTHS = dict.fromkeys(("true", "t", "yes", "y", "1", "1.0", "是", "wahr", "vrai"), 1.0) | dict.fromkeys(
    ("false", "f", "no", "n", "0", "0.0", "否", "falsch", "faux"), 0.0
)


def loosely(text: str) -> str:
    """What spellings of one word share."""
    text = " ".join(unicodedata.normalize("NFKC", text).casefold().split())
    return text[:-1] if text.endswith((".", "。")) and text[-2:-1].isalpha() else text


def truth_of(text: str) -> float | None:
    """1 for a spelling of yes, 0 for one of no, and None for anything else."""
    return _TRUTHS.get(loosely(text))
