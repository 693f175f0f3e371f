import re

import pytest

from fivetribes_desktop.report.blocks import Grid
from fivetribes_desktop.report.pdf_tables import rows_of
from fivetribes_desktop.report.typesetting import Strip, pages, spaced


def dealt(strips, height):
    """For each page, the names on it and where each ends."""

    class Painter:
        top, seen = 0.0, ()

        def translate(self, left, top):
            self.top += top

    found = []
    for page in pages(strips, height):
        page.draw(painter := Painter(), 0, 0)
        found.append(painter.seen)
    return found


def named(name, height=10.0, **others):
    return Strip(height, [lambda p: setattr(p, "seen", (*p.seen, (name, p.top + height)))], **others)


@pytest.mark.parametrize("filled", range(10, 100, 10))
def test_nothing_is_cut_or_stranded_wherever_the_page_ends(filled):
    header = named("t")
    rows = spaced([header, *(named("r", header=header) for _ in range(25))], 5)
    strips = [
        named("x", filled),
        named("h", keep=True, above=8),
        *rows,
        named("h", keep=True),
        named("f", 60),
    ]
    found = dealt(strips, 100)
    assert all(bottom <= 100 for page in found for _, bottom in page)
    letters = ["".join(name for name, _ in page) for page in found]
    assert all(re.fullmatch(r"x?(h?tr{2,})?(hf)?", page) and page for page in letters), letters
    assert "".join(letters).count("r") == 25


def test_a_huge_cell_still_fits_on_a_page(qapp):
    grid = Grid("", ["name", "n"], [["字 " * 5000, "1"], ["short", "2"]], ["left", "right"])
    header, huge, short = rows_of(grid, 200)
    assert header.height == short.height < huge.height < 600
