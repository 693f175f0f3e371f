"""When two texts are spellings of one category."""

import unicodedata


def loosely(text: str) -> str:
    """What spellings of one word share."""
    text = " ".join(unicodedata.normalize("NFKC", text).casefold().split())
    return text[:-1] if text.endswith((".", "。")) and text[-2:-1].isalpha() else text
