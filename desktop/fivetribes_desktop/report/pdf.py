"""A report as A4 pages of real text. It follows the look of the web page."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest

from PySide6.QtCore import QBuffer, QMarginsF, QRectF
from PySide6.QtGui import QImage, QPageSize, QPainter, QPdfWriter

from fivetribes.translation import tr
from fivetribes_desktop.report.blocks import (
    Block,
    Callout,
    Code,
    Fact,
    Facts,
    Figure,
    Figures,
    Grid,
    Heading,
    Report,
    Text,
)
from fivetribes_desktop.report.pdf_letters import relabelled
from fivetribes_desktop.report.pdf_tables import HAIRLINE, rows_of
from fivetribes_desktop.report.typesetting import Strip, Style, lines, pages, spaced
from fivetribes_desktop.text import shortened
from fivetribes_desktop.theme import LIGHT

_MARGIN, _WIDTH, _HEIGHT = 51.0, 493.0, 730.0  # points
_PIXELS_ACROSS = 800
_GAP = 13.0
_HALF = (_WIDTH - _GAP) / 2
_BODY, _MUTED, _SMALL = Style(), Style(colour=LIGHT.muted), Style(8.3, LIGHT.muted)
_CALLOUTS = {
    "answer": ("#f1f5fe", LIGHT.accent, LIGHT.accent),
    "warning": ("#fdf7e9", "#e3b04b", LIGHT.warning),
}
_MOST_FACT_LINES = 30


def pdf_of(report: Report) -> bytes:
    file = QBuffer()
    file.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(file)
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF())
    writer.setResolution(72)
    writer.setTitle(report.title)
    writer.setAuthor(report.author)
    writer.setCreator("Five Tribes")
    strips = _title(report)
    for before, block in zip([None, *report.blocks], report.blocks, strict=False):
        strips += (made := _strips(block))
        if isinstance(before, Heading):
            made[0].above = min(made[0].above, 7)
            made[-1].keep |= isinstance(block, Text) and before.level == 1
    dealt = pages(strips, _HEIGHT)
    with QPainter(writer) as painter:
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        for number, page in enumerate(dealt, 1):
            if number > 1:
                writer.newPage()
            page.put(
                [_footer(report, tr("Page {number} of {count}", number=number, count=len(dealt)))],
                top=_HEIGHT + 20,
            )
            page.draw(painter, _MARGIN, _MARGIN)
    return relabelled(bytes(file.data().data()), repr(report))


def _title(report: Report) -> list[Strip]:
    author = [(report.author, Style(bold=True)), ("  ·  ", _MUTED)] if report.author else []
    byline = lines(_WIDTH, *author, (report.date + "  ·  " + tr("Made with Five Tribes"), _MUTED))
    return [*lines(_WIDTH, (report.title, Style(22, bold=True))), *byline, Strip(8)]


def _footer(report: Report, number: str) -> Strip:
    name = shortened(" · ".join(filter(None, [report.title, report.author])), 90)
    left = lines(0.8 * _WIDTH, (name, _SMALL))[:1]
    return Strip(0).put(left).put(lines(_WIDTH, (number, _SMALL), align="right"))


def _strips(block: Block) -> list[Strip]:
    match block:
        case Heading():
            return _heading(block)
        case Text():
            return spaced(lines(_WIDTH, (block.text, _MUTED if block.look == "muted" else _BODY)), 5)
        case Callout():
            return _callout(block)
        case Facts():
            pairs = zip_longest(block.facts[::2], block.facts[1::2])
            return spaced([_facts(pair) for pair in pairs], 2, whole=10)
        case Grid():
            caption = spaced(_caption(block, _WIDTH), 14, keep=True)
            return caption + spaced(rows_of(block, _WIDTH), 4, whole=14)
        case Figures():
            row, width = Strip(0, above=14), _WIDTH if block.wide else _HALF
            pictures = [_picture(figure, width) for figure in block.figures]
            for at, (figure, picture) in enumerate(zip(block.figures, pictures, strict=True)):
                picture.height = max(each.height for each in pictures)  # the captions start level
                row.put([picture, *spaced(_caption(figure, width), 2)], at * (_HALF + _GAP))
            return [row]
        case Code():
            code = lines(_WIDTH - 22, (block.text, Style(8, fixed=True)))
            return _boxed(code, LIGHT.window, LIGHT.window)


def _heading(heading: Heading) -> list[Strip]:
    style = Style(15 if heading.number else 11, bold=True)
    parts = [(heading.text, style), ("    " + heading.aside, _SMALL)]
    if not heading.number:
        return spaced(lines(_WIDTH, *parts), 16, keep=True)
    words = lines(_WIDTH, (heading.number + "   ", replace(style, colour=LIGHT.accent)), *parts)
    return spaced([*words, Strip(4).fill(QRectF(0, 2, _WIDTH, 1.2), LIGHT.text)], 26, keep=True)


def _callout(callout: Callout) -> list[Strip]:
    backing, edge, ink = _CALLOUTS[callout.look]
    parts = [(callout.label, Style(8.3, ink, bold=True)), (callout.headline, Style(13, bold=True))]
    parts += [(line, _BODY) for line in callout.lines]
    words = [line for part in parts if part[0] for line in spaced(lines(_WIDTH - 22, part), 1.5)]
    return _boxed(words, backing, edge)


def _boxed(words: Sequence[Strip], backing: str, edge: str) -> list[Strip]:
    strips = [Strip(6), *(Strip(0).put([line], left=12) for line in words), Strip(7)]
    for strip in strips:
        height = strip.height + 0.4  # overlapping, or viewers show seams
        strip.fill(QRectF(0, 0, 2.6, height), edge).fill(QRectF(0, 0, _WIDTH, height), backing)
    return spaced(strips, 9, whole=25)


def _facts(pair: Sequence[Fact | None]) -> Strip:
    row, width, plain = Strip(0), (_WIDTH - 20) / 2, Style(8.6, LIGHT.muted)
    placed = list(zip((0, width + 20), filter(None, pair), strict=False))
    for left, fact in placed:
        taken = min(plain.width_of(fact.name), 0.65 * width)
        value = lines(width - taken - 10, (fact.value, Style(8.6, bold=fact.strong)), align="right")
        row.put(lines(taken, (fact.name, plain)), left, 2.5)
        row.put(value[:_MOST_FACT_LINES], left + taken + 10, 2.5)
    row.height += 2.5
    for left, _ in placed:
        row.fill(QRectF(left, row.height - HAIRLINE, width, HAIRLINE), LIGHT.border)
    return row


def _caption(block: Grid | Figure, width: float) -> list[Strip]:
    number, title = Style(8.3, LIGHT.accent, bold=True), Style(8.3, bold=True)
    return lines(width, (block.number + "  ", number), (block.title + "  ", title), (block.caption, _SMALL))


def _picture(figure: Figure, width: float) -> Strip:
    scale = min(_WIDTH / _PIXELS_ACROSS, width / figure.width)
    area = QRectF((width - scale * figure.width) / 2, 0, scale * figure.width, scale * figure.height)
    return Strip(area.height(), [lambda painter: painter.drawImage(area, QImage.fromData(figure.png))])
