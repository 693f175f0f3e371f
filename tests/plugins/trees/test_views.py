"""The tree views, in the real window."""

import threading

import numpy as np
import pytest
from PySide6.QtCore import QRectF, Qt

from fivetribes_desktop.workers.background import Background
from fivetribes_plugins.trees import gains
from fivetribes_plugins.trees.selection import rows_text
from fivetribes_resources import samples

SAMPLES = samples.__path__[0]
TITLES = ("Rules", "Rows in the node", "Error against size", "Rows plotted", "Candidate splits", "Tree")


def settled(driver, title):
    view = driver.view(title)
    driver.qtbot.wait(1)  # a new selection reaches the views through the event loop
    driver.until(lambda: not any(job.busy for job in view.findChildren(Background)))
    return view


def run_on(driver, sample, algorithm, **parameters):
    driver.open(f"{SAMPLES}/{sample}.csv")
    return driver.run(algorithm, **parameters)


def run_on_text(driver, tmp_path, lines, algorithm, **parameters):
    (tmp_path / "data.csv").write_text("\n".join(lines), encoding="utf-8")
    driver.open(tmp_path / "data.csv")
    return driver.run(algorithm, **parameters)


def click_node(driver, *route):
    diagram = settled(driver, "Tree").diagram
    driver.click(diagram, diagram.box_of(diagram.scene.place_of(route)).center().toPoint())


def contents(diagram):
    return [diagram.scene.outline.content(node) for node in diagram.scene.nodes.tolist()]


def cells(table):
    """Each column's cells, by its title."""
    model = table.model()
    return {
        model.headerData(column, Qt.Orientation.Horizontal, Qt.ItemDataRole.DisplayRole): [
            model.index(row, column).data() for row in range(model.rowCount())
        ]
        for column in range(model.columnCount())
    }


def test_the_weather_tree_is_quinlans(driver):
    run_on(driver, "weather", "id3")
    view = settled(driver, "Tree")
    root, *rest = contents(view.diagram)
    assert (root.title, root.count) == ("outlook", "14")
    assert sorted(share for share, _ in root.bar) == pytest.approx([5 / 14, 9 / 14])
    assert {(node.branch, node.title, node.count) for node in rest[:3]} == {
        ("sunny", "humidity", "5"),
        ("overcast", "yes", "4"),
        ("rainy", "windy", "5"),
    }
    assert {name for _, _, name in view.key.entries} == {"yes", "no"}
    assert "yes: 9 (64%)" in view.diagram.tooltip_at(view.diagram.box_of(0).center())


def test_clicking_a_node_shows_its_gains_and_rows(driver):
    run_on(driver, "weather", "id3")
    bars = settled(driver, "Candidate splits").bars
    assert [each.score for each in bars.candidates] == pytest.approx([0.247, 0.152, 0.048, 0.029], abs=1e-3)
    assert bars.label(bars.candidates[0]).startswith("✓ outlook")
    branches = [node.branch for node in contents(settled(driver, "Tree").diagram)[1:4]]
    click_node(driver, branches.index("sunny"))
    view = settled(driver, "Candidate splits")
    assert [each.score for each in bars.candidates[:3]] == pytest.approx([0.971, 0.571, 0.020], abs=1e-3)
    assert "outlook is sunny" in view.caption.sentence
    rows = cells(settled(driver, "Rows in the node").table)
    assert rows["Row"] == ["1", "2", "8", "9", "11"]
    assert set(rows["outlook"]) == {"sunny"}
    click_node(driver, branches.index("overcast"))
    assert "no split can gain anything" in settled(driver, "Candidate splits").message


def test_rules_and_leaves_select_each_other(driver):
    run_on(driver, "weather", "id3")
    table = settled(driver, "Rules").table
    rules = cells(table)
    assert rules["Rows"] == ["4", "3", "3", "2", "2"]
    assert (rules["If"][0], rules["Then"][0], rules["Right"][0]) == ("outlook is overcast", "yes", "100%")
    row = rules["If"].index("outlook is sunny and humidity is high")
    driver.click(table.viewport(), table.visualRect(table.model().index(row, 0)).center())
    diagram = settled(driver, "Tree").diagram
    leaf = contents(diagram)[diagram.scene.place_of(diagram.selected)]
    assert (leaf.branch, leaf.title) == ("high", "no")
    click_node(driver, [node.branch for node in contents(diagram)[1:4]].index("overcast"))
    assert [index.row() for index in settled(driver, "Rules").table.selectionModel().selectedRows()] == [0]
    click_node(driver)
    assert not settled(driver, "Rules").table.selectionModel().hasSelection()


def test_the_scatter_fades_the_other_rows(driver):
    run_on(driver, "iris", "c45")
    click_node(driver, 0)
    view = settled(driver, "Rows plotted")
    bright = [dot.pos().x() for dot in view.dots.points() if dot.brush().color().alpha() > 128]
    assert (len(bright), len(view.dots.points())) == (50, 150)
    assert max(bright) <= view.threshold.value() == pytest.approx(0.6)
    assert view.features[0].name.startswith("petal width")


def test_stepping_shows_the_tree_grow_and_then_shrink(driver):
    driver.open(f"{SAMPLES}/iris.csv")
    driver.choose("cart")
    driver.press("step")
    view, sizes, leaving, shown = driver.view("Tree"), [], False, None
    diagram = view.diagram
    while True:
        driver.until(lambda shown=shown: driver.worker.frame().model is not shown)
        frame = driver.worker.frame()
        view.draw(frame)
        shown = frame.model
        sizes.append(len(diagram.scene.places))
        leaving |= any(node.leaving for node in contents(diagram))
        if shown.history.chosen is not None:
            break
        driver.press("step")
    driver.press("pause")  # resumes
    driver.wait()
    peak = sizes.index(max(sizes))
    assert sizes[:peak] == sorted(sizes[:peak]) and len(set(sizes[:peak])) > 3
    assert leaving
    assert len(diagram.scene.places) == driver.worker.job.summary["size"] < max(sizes)


def test_error_against_size_marks_the_size_kept(driver):
    run = run_on(driver, "iris", "cart")
    view = settled(driver, "Error against size")
    assert view.curves["training"].errors[:2] == pytest.approx([2 / 3, 1 / 3])
    assert len(view.curves["tuning"].leaves) > 2 > len(view.curves["unseen"].leaves)
    assert view.chosen.isVisible() and view.chosen.value() == run.summary["leaves"]


def test_without_an_unseen_curve_the_runs_own_score_is_plotted(driver):
    run = run_on(driver, "iris", "c45")
    unseen = settled(driver, "Error against size").curves["unseen"]
    assert unseen.leaves.tolist() == [5]
    assert unseen.errors == pytest.approx([1 - run.scores["cv"]["accuracy"]])


def test_regression_shows_means(driver, tmp_path):
    lines = ["size,price", *(f"{n / 4},{10.5 if n < 20 else 90.5}" for n in range(40))]
    run_on_text(driver, tmp_path, lines, "cart")
    _, low, high = contents(settled(driver, "Tree").diagram)
    assert (low.title, high.title) == ("10.5", "90.5")
    assert low.bar[0][0] < 0.1 and high.bar[0][0] == pytest.approx(1)
    assert cells(settled(driver, "Rules").table)["Typical error"] == ["±0", "±0"]
    assert [feature.name for feature in settled(driver, "Rows plotted").features] == ["size", "price"]


def test_a_row_with_a_gap_shows_its_share(driver, tmp_path):
    lines = ["kind,class", *["a,yes"] * 9, "b,", *["b,no"] * 3, ",yes"]
    run_on_text(driver, tmp_path, lines, "c45", pruning="none")
    click_node(driver, 1)
    rows = cells(settled(driver, "Rows in the node").table)
    assert rows["Row"] == ["11", "12", "13", "14"]  # row 10 has no class
    assert rows["Share"] == ["100%", "100%", "100%", "25%"]


def test_rows_are_listed_where_the_tree_tests_a_part_of_a_date(driver, tmp_path):
    lines = [
        "visit,class",
        *(f"2024-{month:02}-15,{'early' if month < 7 else 'late'}" for month in range(1, 13)),
    ]
    run_on_text(driver, tmp_path, lines, "c45")
    assert len(cells(settled(driver, "Rows in the node").table)["visit"]) == 12


def test_names_stay_text(driver, tmp_path):
    lines = ["a<b,<b>R&D</b>,收入", *(f"{n / 4},{n % 3},{'<=50K' if n < 10 else '好瓜'}" for n in range(20))]
    run_on_text(driver, tmp_path, lines, "c45")
    assert [node.title for node in contents(settled(driver, "Tree").diagram)] == ["a<b", "<=50K", "好瓜"]
    plot = settled(driver, "Rows plotted").plot
    assert (plot.x_axis.label.toPlainText().strip(), plot.y_axis.label.toPlainText().strip()) == (
        "a<b",
        "<b>R&D</b>",
    )


@pytest.mark.parametrize("algorithm", ["id3", "c45", "cart"])
@pytest.mark.parametrize("look", ["light", "dark"])
def test_every_view_draws_mixed_data_with_gaps(driver, algorithm, look):
    run_on(driver, "loans", algorithm)
    driver.use_theme(look)
    click_node(driver, 1)
    for title in TITLES:
        view = settled(driver, title)
        image = view.grab().toImage()
        assert len(np.unique(np.frombuffer(image.constBits(), np.uint32))) > 10, title


def test_every_view_copes_with_a_single_leaf(driver, tmp_path):
    run_on_text(driver, tmp_path, ["same,class", *["1,a", "1,b"] * 10], "cart")
    messages = {title: settled(driver, title).message for title in TITLES}
    assert [title for title in TITLES if messages[title]] == ["Candidate splits"]
    assert cells(driver.view("Rules").table)["If"] == ["any row"]


def test_a_rule_deep_in_a_large_tree_is_revealed(driver, tmp_path):
    rng = np.random.default_rng(0)
    lines = ["x,y,class", *(f"{x:.5f},{y:.5f},{'ab'[int(z < 0.5)]}" for x, y, z in rng.random((9000, 3)))]
    run = run_on_text(driver, tmp_path, lines, "cart", pruning="none")
    assert run.summary["size"] > 5000
    diagram = settled(driver, "Tree").diagram
    assert len(diagram.scene.nodes) < 60
    table = settled(driver, "Rules").table
    driver.click(table.viewport(), table.visualRect(table.model().index(0, 0)).center())
    settled(driver, "Tree")
    place = diagram.scene.place_of(diagram.selected)
    assert diagram.scene.nodes[place] == table.record_at(0)
    assert QRectF(diagram.rect()).contains(diagram.box_of(place))


def test_gains_are_worked_out_once_and_off_the_gui_thread(driver, monkeypatch):
    run_on(driver, "iris", "c45")
    settled(driver, "Candidate splits")
    threads, real = [], gains.candidates
    monkeypatch.setattr(
        gains, "candidates", lambda *given: threads.append(threading.current_thread()) or real(*given)
    )
    click_node(driver, 1)
    view = settled(driver, "Candidate splits")
    frame = driver.worker.frame()
    view.draw(type(frame)(frame.run, frame.model.model_copy(), frame.history, True))
    settled(driver, "Candidate splits")
    assert len(threads) == 1 and threads[0] is not threading.main_thread()


@pytest.mark.parametrize(
    ("weight", "text"),
    [(0, "0"), (0.25, "0.25"), (10, "10"), (3.75, "3.8"), (99.99, "100"), (1200.4, "1,200")],
)
def test_fractions_of_rows(weight, text):
    assert rows_text(weight) == text


def test_rows_kept_back_for_pruning_are_not_a_nodes_rows(driver):
    run_on(driver, "iris", "c45", pruning="reduced-error")
    count = contents(settled(driver, "Tree").diagram)[0].count
    assert settled(driver, "Rows in the node").table.model().rowCount() == int(count) < 150


def test_a_long_rule_wraps(driver, tmp_path):
    lines = [f"{'a very long name ' * 12},class", *(f"{n / 4},{'ab'[n < 10]}" for n in range(20))]
    run_on_text(driver, tmp_path, lines, "c45")
    table = settled(driver, "Rules").table
    assert table.rowHeight(0) > 2 * table.fontMetrics().height()
