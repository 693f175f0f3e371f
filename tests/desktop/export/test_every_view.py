"""Every view of every installed algorithm, and of every page, in every format."""

import re
from collections import defaultdict
from itertools import chain
from xml.etree import ElementTree

import numpy as np
import pyqtgraph as pg
import pytest
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QTabBar, QTableView

from fivetribes.contract.discovery import installed
from fivetribes_desktop import theme
from fivetribes_desktop.export.pictures import _LONGEST_SIDE, Picture
from fivetribes_desktop.export.pieces import MOST_ROWS
from fivetribes_desktop.export.tables import table_in
from fivetribes_desktop.views.gallery import Gallery
from fivetribes_desktop.views.key import Key
from support.exporting import SVG, rows_of, shown, texts_in
from support.quick import quick
from support.samples import SAMPLE, SAMPLE_FOR, sample_for, source_of

SMALL_SAMPLE_FOR = SAMPLE_FOR | {"classification": "weather", "itemsets": "weather"}
DARK_COLOURS = {colour for role, colour in vars(theme.DARK).items() if role != "name"}


def algorithms():
    """Those that share all their views are tried once."""
    plugins = installed().plugins.values()
    return {
        (tuple(map(repr, each.views)), task): (each.id, task) for each in plugins for task in each.tasks
    }.values()


def squeezed(text):
    return "".join(text.split())


def check_pictures(widget):
    picture = Picture.of(widget)
    svg, pdf, image = picture.svg(), picture.pdf(), QImage.fromData(picture.png())
    words = squeezed("".join(texts_in(svg)))
    wanted = [text for key in shown(widget, Key) for _, _, text in key.entries]
    for plot in shown(widget, pg.PlotWidget):
        wanted += [
            axis.label.toPlainText() for axis in map(plot.getAxis, ("bottom", "left")) if axis.isVisible()
        ]
    assert words and [text for text in wanted if squeezed(text) not in words] == []
    assert not re.search("Click|Export|Drag", words)
    assert not DARK_COLOURS & set(re.findall("#[0-9a-f]{6}", svg))
    densities = [
        i for plot in shown(widget, pg.PlotWidget) for i in plot.items() if isinstance(i, pg.ImageItem)
    ]
    densities = [each for each in densities if each.isVisible() and each.image is not None]
    images = len(densities) + sum(min(len(each), MOST_ROWS) for each in shown(widget, Gallery))
    assert len(list(ElementTree.fromstring(svg).iter(f"{SVG}image"))) == images
    assert pdf.startswith(b"%PDF") and b"/FontDescriptor" in pdf
    assert (b"/Subtype /Image" in pdf) == bool(images)
    grey = image.convertToFormat(QImage.Format.Format_Grayscale8)
    pixels = np.frombuffer(grey.constBits(), np.uint8)
    assert image.size() == picture.size * 2 or image.width() == _LONGEST_SIDE
    assert image.pixelColor(0, 0).name() == "#ffffff"
    least = 100 if list(shown(widget, Gallery)) else 150  # pictures may be dark in themselves
    assert pixels.mean() > least and (pixels < 150).sum() > 100


def check_tables(exporter, button, widget):
    book, text = (rows_of(exporter.save(button, suffix)) for suffix in (".xlsx", ".csv"))
    assert len(book) == len(text) and book[0] == text[0] and all(book[0])
    for cell, written in zip(chain(*book), chain(*text), strict=True):
        assert cell == (written if isinstance(cell, str) else float(written))
    for table in [widget] * isinstance(widget, QTableView) + shown(widget, QTableView):
        assert len(book) - 1 == table.model().rowCount()
        figures = {column.title for column in table.model().columns if column.numeric}
        for title, cell in zip(book[0], book[-1], strict=True):
            assert title not in figures or isinstance(cell, float) or not re.search(r"\d", cell), title


def check_page(exporter, checked=None):
    titles = []
    for button in exporter.each_view():
        tabs = button.parent().findChild(QTabBar)
        assert button.parent().rect().contains(button.geometry())
        assert tabs is None or tabs.width() >= tabs.sizeHint().width(), "the tabs are crowded"
        if (subject := button.subject()) is not None:
            titles.append(subject[1])
            if checked is not None and type(subject[0]) in checked:
                continue
            if checked is not None:
                checked.add(type(subject[0]))
            check_pictures(subject[0])
            if table_in(subject[0]):
                check_tables(exporter, button, subject[0])
    return titles


@pytest.fixture
def remembered():
    return {"theme": "dark"}


@pytest.fixture(scope="module")
def exported():
    """The kinds of view that have been checked, by task."""
    return defaultdict(set)


@pytest.mark.parametrize(("algorithm", "task"), algorithms())
def test_an_algorithms_own_views(driver, exporter, exported, algorithm, task):
    driver.open(source_of(sample_for(algorithm, SMALL_SAMPLE_FOR[task])))
    driver.run(algorithm, **quick(algorithm))
    cards = driver.page.results.board.cards.values()
    titles = check_page(exporter, exported[task])
    said = [view.message for card in cards for view in card.views.values() if view.message]
    assert titles and len(titles) + len(said) == sum(card.tabs.count() for card in cards)


@pytest.mark.parametrize("sample", ["iris", "diabetes"])
def test_the_other_pages(driver, exporter, sample):
    driver.open(SAMPLE[sample])
    assert check_page(exporter) == ["Rows"]
    exporter.turn_to("Data")
    assert len(check_page(exporter)) == 6
    exporter.turn_to("Model")
    driver.run("cart", pruning="none", max_depth=3)
    driver.switch_to("Scores")
    driver.wait()
    assert len(check_page(exporter)) >= 5
    page = exporter.turn_to("Compare")
    for each in ("cart", "baseline"):
        page.chooser.algorithms[each].box.setChecked(True)
    driver.click(page.chooser.buttons["run"])
    driver.until(lambda: page.idle)
    assert len(check_page(exporter)) == 4
    page = exporter.turn_to("Tune")
    for name, row in page.searching.form.rows.items():
        row.tick.setChecked(name == "max_depth")
    page.searching.form.rows["max_depth"].values.setText("1, 2")
    for errand in (page.searching, page.growing):
        driver.click(page.chooser.tiles.button(page.errands.index(errand)))
        driver.click(page.buttons["run"])
        driver.until(lambda: page.idle and driver.page.idle)
        assert len(check_page(exporter)) == 2
    page = exporter.turn_to("Predict")
    for tab, views in ((1, 1), (2, 2)):
        page.tabs.setCurrentIndex(tab)
        exporter.settle()
        assert len(check_page(exporter)) == views
