"""Makes a PDF's text copy and search as it was typed.

Where two characters share a shape, Qt labels it with the lower one: a space becomes a tab, and 大 becomes the
radical ⼤, which no search finds.
"""

import re

from PySide6.QtGui import QFont, QTextLayout

from fivetribes_desktop.report.typesetting import FAMILIES

_RADICALS = range(0x2E80, 0x2FE0)
_IDEOGRAPHS = range(0x3400, 0xA000)
_LABELS = re.compile(rb"(?m)^(<[0-9A-F]{4}> <[0-9A-F]{4}> )(\[[<>0-9A-F ]+\]|<[0-9A-F]{4}>)$")
_CODE = re.compile(rb"[0-9A-F]{4}")


def relabelled(pdf: bytes, text: str) -> bytes:
    """`text` holds every letter in it. Nothing changes length, so the file's index stays right."""
    used, meant = set(map(ord, text)), {ord("\t"): ord(" ")}
    if shapes := {_shape(code): code for code in used if code in _IDEOGRAPHS}:
        shapes.pop(None, None)
        meant |= {code: shapes.get(_shape(code), code) for code in _RADICALS if code not in used}
    codes = {b"%04X" % wrong: b"%04X" % right for wrong, right in meant.items()}
    return _LABELS.sub(lambda line: line[1] + _CODE.sub(lambda c: codes.get(c[0], c[0]), line[2]), pdf)


def _shape(code: int) -> tuple[str, int] | None:
    """The font and the glyph that draw a character, if any does."""
    layout = QTextLayout(chr(code), QFont(FAMILIES))
    layout.beginLayout()
    layout.createLine()
    layout.endLayout()
    found = [
        (run.rawFont().familyName(), glyph) for run in layout.glyphRuns() for glyph in run.glyphIndexes()
    ]
    return next((shape for shape in found if shape[1]), None)
