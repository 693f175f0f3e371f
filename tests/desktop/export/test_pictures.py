import re

import numpy as np
import pytest
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QPushButton, QSlider, QTableWidget, QTableWidgetItem

from fivetribes.contract.algorithm import finish
from fivetribes_desktop import theme
from fivetribes_desktop.export.pictures import Picture, image_of, svg_of
from fivetribes_desktop.export.tables import saving, table_of
from fivetribes_desktop.style import apply_theme
from fivetribes_desktop.text import label
from fivetribes_desktop.views.base import Selection, View
from fivetribes_desktop.views.diagram import NodeContent, Outline, TreeDiagram, whole
from fivetribes_desktop.views.key import Key
from fivetribes_desktop.views.parts import stacked
from fivetribes_desktop.views.plot import Plot
from fivetribes_desktop.workers.background import Background
from support.exporting import INPUTS, rows_of, texts_in
from support.samples import SAMPLE


@pytest.fixture(autouse=True)
def styled(qapp, gui_thread_collection):
    apply_theme(theme.LIGHT)
    yield
    Background.finish_all()
    apply_theme(theme.LIGHT)


def view_of(qtbot, *parts):
    view = View(Selection())
    qtbot.addWidget(view)
    view.set_content(stacked(*parts))
    view.resize(500, 300)
    return view


def test_a_strangers_view_needs_no_code_and_need_not_be_shown(qtbot):
    class Painted(View):
        def paintEvent(self, event):
            with QPainter(self) as painter:
                painter.fillRect(0, 0, 40, 40, QColor("#123456"))
                painter.drawText(50, 50, "a<b & \x07")

    view = Painted(Selection())
    qtbot.addWidget(view)
    view.set_content(stacked(QPushButton("Press"), QSlider(), label("<i>kept")))
    assert " ".join(texts_in(svg_of(view))).replace("\ufffd", "").split() == ["a<b", "&", "<i>kept"]
    assert image_of(view, 3).pixelColor(60, 60).name() == "#123456" and not view.isVisible()


def test_a_strangers_table_is_exported_too(qtbot, tmp_path):
    table, number = QTableWidget(1, 2), QTableWidgetItem()
    number.setData(0, 1 / 3)
    table.setHorizontalHeaderLabels(["code", "share"])
    table.setItem(0, 0, QTableWidgetItem("42"))
    table.setItem(0, 1, number)
    view = view_of(qtbot, table)
    finish(saving(table_of(view), str(tmp_path / "t.xlsx"), "t"))
    assert rows_of(tmp_path / "t.xlsx") == [["code", "share"], ["42", 1 / 3]]
    assert {"code", "42"} <= set(texts_in(svg_of(view)))


def test_both_themes_give_the_same_picture(driver, exporter):
    driver.open(SAMPLE["weather"])
    driver.run("fp-growth")
    images = []
    for name in ("light", "dark"):
        driver.use_theme(name)
        exporter.turn_to("Model")
        plot = driver.view("Rule plot")
        exporter.settle()
        on_screen = plot.grab().toImage()
        images.append([image_of(plot)])
        assert plot.grab().toImage() == on_screen and theme.current().name == name
        tabs = exporter.turn_to("Data").tabs
        tabs.tabs.setCurrentIndex(3)
        exporter.settle()
        images[-1].append(image_of(tabs.explorers["Correlations"]))
    assert images[0] == images[1]


def test_lines_are_in_the_pages_units_however_large_the_data(qtbot):
    plot = Plot(legend=False)
    plot.set_line("", 1e9 + np.arange(3.0), np.array([0, 1e-9, 0]), QColor("#123456"))
    svg = svg_of(view_of(qtbot, plot))
    drawn = re.search(r'stroke="#123456"[^>]*stroke-width="2"[^>]*>\s*<path[^>]* d="([^"]*)"', svg)
    x, y = np.array(re.findall(r"[\d.]+", drawn[1]), float).reshape(-1, 2).T
    assert "non-scaling-stroke" not in svg and 350 < np.ptp(x) < 500 and 200 < np.ptp(y) < 300


def test_a_key_that_counts_on_screen_is_written_out(qtbot):
    key, names = Key(), [f"class number {n}" for n in range(30)]
    key.show_colours([(name, theme.class_colour(n)) for n, name in enumerate(names)])
    assert texts_in(svg_of(view_of(qtbot, key))) == names


def picture_of_tree(qtbot, parents):
    diagram, weights = TreeDiagram(), np.arange(len(parents), 0, -1)
    diagram.show_tree(Outline(np.array(parents), weights, lambda node: NodeContent(f"node {node}")))
    picture = Picture.of(view_of(qtbot, diagram))
    return picture, texts_in(picture.svg())


def test_a_tree_is_whole_though_the_screen_folds_it(qtbot):
    picture, texts = picture_of_tree(qtbot, [(node - 1) // 2 for node in range(127)])
    assert sorted(texts) == sorted(f"node {node}" for node in range(127)) and picture.size.width() > 7000


@pytest.mark.parametrize("branches", [1, 2, 9])
def test_a_huge_tree_is_folded_to_fit_and_says_so(qtbot, branches):
    picture, texts = picture_of_tree(qtbot, [(node - 1) // branches for node in range(2500)])
    named, folded = ([text for text in texts if text.startswith(start)] for start in ("node", "+"))
    assert len(named) + sum(int(text.replace(",", "")) for text in folded) == 2500
    assert f"The heaviest {len(named)} of 2,500 nodes" in texts[-1] and len(named) >= whole.MOST_LEVELS
    assert picture.size.width() <= 19_200


def test_a_root_with_a_thousand_branches_still_fits_a_page(qtbot):
    picture, _ = picture_of_tree(qtbot, [-1] + [0] * 1000)
    assert picture.size.width() <= 19_200 and picture.svg().count("<path") > 1000


def test_markup_is_drawn_as_typed(driver, exporter):
    driver.open(INPUTS / "markup.csv")
    driver.run("c45")
    assert {">50K", "<=50K"} <= set(texts_in(exporter.svg(driver.view("Tree"))))
    tabs = exporter.turn_to("Data").tabs
    assert {"a<b", "<b>weight</b>", "R&D", "=1+1", "<i>east"} <= set(texts_in(exporter.svg(tabs.rows)))
    tabs.tabs.setCurrentIndex(1)
    exporter.settle()
    tabs.explorers["Scatter"].focus(["<b>weight</b>", "R&D"])
    assert {"<b>weight</b>", "R&D", "<i>east"} <= set(texts_in(exporter.svg(tabs.explorers["Scatter"])))
