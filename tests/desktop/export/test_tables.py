"""Exported tables, read back: complete, exact, and in the order and with the filter on show."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication

import fivetribes
from fivetribes_desktop.export import tables
from fivetribes_plugins.itemsets import full_list, listing
from support.exporting import INPUTS, columns_of, rows_of
from support.samples import SAMPLE


def data_rows(driver, exporter, path):
    driver.open(path)
    return exporter.turn_to("Data").tabs.rows


def opened(driver, tmp_path, lines, name="data.csv"):
    (tmp_path / name).write_text("\n".join(lines), encoding="utf-8")
    driver.open(tmp_path / name)


@pytest.mark.parametrize(("name", "numbers"), [("markup.csv", {0, 1}), ("codes.csv", {2, 3})])
def test_data_comes_through_as_typed(driver, exporter, name, numbers):
    button = exporter.button_for(data_rows(driver, exporter, INPUTS / name))
    header, *typed = rows_of(INPUTS / name)
    wanted = [[float(cell) if at in numbers else cell for at, cell in enumerate(row)] for row in typed]
    assert rows_of(exporter.save(button, ".xlsx")) == [header, *wanted]
    exporter.pick(button, "Copy the table")
    assert exporter.outcome() == "Copied 10 rows"
    copied = QGuiApplication.clipboard().mimeData()
    pasted = [line.split("\t") for line in copied.text().splitlines()]
    for first, *rows in (rows_of(exporter.save(button, ".csv")), pasted):
        found = [[float(cell) if at in numbers else cell for at, cell in enumerate(row)] for row in rows]
        assert (first, found) == (header, wanted)
    marked_as_text = """@"' sdnum="1033;0;@">"""
    assert f"{marked_as_text}{'=1+1' if name == 'markup.csv' else '00501'}</td>" in copied.html()
    assert "<td>0.435</td>" in copied.html() and "<i>" not in copied.html()


def test_the_order_and_the_selection_are_those_on_show(driver, exporter):
    rows = data_rows(driver, exporter, SAMPLE["iris"])
    driver.window.workspace.page.tabs._select(np.arange(40, 60))
    rows.sort_by(1, Qt.SortOrder.DescendingOrder)
    lengths = fivetribes.read(SAMPLE["iris"])["sepal length"].values[40:60]
    assert exporter.table(rows)["sepal length"] == sorted(lengths, reverse=True)


def test_dates_gaps_and_weights_are_kept(driver, exporter, tmp_path):
    lines = [
        "@relation r",
        '@attribute day date "yyyy-MM-dd"',
        "@attribute x numeric",
        "@attribute y {a,b}",
        "@data",
    ]
    opened(driver, tmp_path, [*lines, "2024-02-03,0.30000000000000004,a,{2.5}", "?,?,b"], "data.arff")
    assert exporter.table(exporter.turn_to("Data").tabs.rows) == {
        "day": ["2024-02-03", ""],
        "x": [0.1 + 0.2, ""],
        "y": ["a", "b"],
        "Row weight": [2.5, 1],
    }


def test_too_much_for_the_clipboard_is_refused_and_leaves_it_alone(driver, exporter, monkeypatch):
    monkeypatch.setattr(tables, "MOST_COPIED", 700)
    QGuiApplication.clipboard().setText("mine")
    exporter.pick(exporter.button_for(data_rows(driver, exporter, SAMPLE["iris"])), "Copy the table")
    assert exporter.outcome() == "This table has 750 cells, and up to 700 can be copied. Save it as a file."
    assert QGuiApplication.clipboard().text() == "mine"


def test_scores_are_not_rounded(driver, exporter):
    driver.open(SAMPLE["iris"])
    run = driver.run("c45")
    rules = exporter.table(driver.view("Rules"))
    assert sum(rules["Rows"]) == 150
    assert np.dot(rules["Rows"], rules["Right"]) / 150 == pytest.approx(
        run.scores["train"]["accuracy"], 1e-12
    )
    driver.switch_to("Scores")
    driver.wait()
    evaluation = run.evaluations["cv"]
    assert exporter.table(driver.studied("Summary"))["Unseen"][0] == run.scores["cv"]["accuracy"]
    folds = exporter.table(driver.studied("Error by fold"))
    assert (folds["Fold"], folds["Kappa"]) == (list(range(1, 11)), evaluation.by_fold("kappa").tolist())
    matrix = exporter.table(driver.studied("Confusion matrix"))
    assert [matrix[name] for name in run.classes] == evaluation.predictions.confusion()[:-1].T.tolist()
    mistakes = exporter.table(driver.studied("Rows"))
    rows = np.array(mistakes["Row"], int) - 1
    assert mistakes["petal width"] == run.source["petal width"].values[rows].tolist()
    assert mistakes["Actual"] == [run.source["species"].cell(row) for row in rows]


def test_a_rule_names_all_its_values_and_a_node_has_all_its_columns(driver, exporter, tmp_path):
    spare = np.random.default_rng(0).integers(0, 2, (200, 110)).astype(str)
    lines = [f"town {n % 20},{','.join(spare[n])},{'yes' if n % 2 else 'no'}" for n in range(200)]
    opened(driver, tmp_path, [f"town,{','.join(f'x{n}' for n in range(110))},class", *lines])
    driver.run("cart", pruning="none")
    view = driver.view("Rules")
    assert "others" in view.table.model().index(0, 0).data()
    assert [rule.count("town ") for rule in exporter.table(view)["If"]] == [11, 11]
    view = driver.view("Rows in the node")
    assert (len(exporter.table(view, ".csv")), view.table.model().columnCount()) == (113, 101)


def test_rules_go_past_the_shortlist_and_follow_its_filter_and_order(driver, exporter, monkeypatch):
    monkeypatch.setattr(listing, "MOST_ROWS", 20)
    monkeypatch.setattr(full_list, "_BATCH", 70)
    monkeypatch.setattr(full_list, "_WORDS_AT_ONCE", 30)
    driver.open(SAMPLE["weather"])
    rules, view = driver.run("fp-growth").model.rules, driver.view("Rules").rules
    found = exporter.table(view)
    assert len(rules) > 100 and found["Leverage"] == sorted(rules.measure("leverage"), reverse=True)
    assert found["If"][:20] == [view.table.model().index(row, 0).data() for row in range(20)]
    driver.qtbot.keyClicks(view.search, "play")
    view.sort_by(0, Qt.SortOrder.DescendingOrder)
    found = exporter.table(view)
    wanted = [", ".join(rule.antecedent) for rule in rules if "play" in str(rule)]
    assert 60 < len(wanted) < len(rules) and found["If"] == sorted(wanted, reverse=True)
    found = exporter.table(driver.view("Itemsets"))
    assert len(found["Itemset"]) == len(rules.itemsets)
    assert found["Support"] == [count / 14 for count in found["Baskets"]]


def test_a_comparison_has_its_figures_in_columns(driver, exporter):
    driver.open(SAMPLE["iris"])
    page = exporter.turn_to("Compare")
    for each in ("c45", "perceptron"):
        page.chooser.algorithms[each].box.setChecked(True)
    driver.click(page.chooser.buttons["run"])
    driver.until(lambda: page.idle)
    board = page.board
    ranked, metric = board.standing.ranked, board.standing.metric
    scores = exporter.table(board.scores)
    assert scores[metric.title] == [entry.score(metric) for entry in ranked]
    assert scores["Time (seconds)"][0] == ranked[0].seconds
    folds = exporter.table(board.folds)
    assert folds["Algorithm"][:10] == [ranked[0].name] * 10
    assert folds[metric.title][:10] == ranked[0].by_part(metric).tolist()
    board.tables.tabs.setCurrentIndex(1)
    pairs = columns_of(exporter.save(board.tables.export, ".xlsx"))
    assert pairs["Adjusted p"] == [test.adjusted_p for test in board.standing.tests]
    assert pairs["95% interval from"] == [test.difference.low for test in board.standing.tests]
