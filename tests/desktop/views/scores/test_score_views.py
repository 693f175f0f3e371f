"""The score views, driven by clicking and checked against scikit-learn and the files themselves."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt
from sklearn import metrics

from fivetribes.evaluation.predictions import Predictions
from fivetribes_desktop.views.scores.class_curves import KINDS, ClassCurves
from fivetribes_desktop.views.scores.fit import MOST_DOTS
from fivetribes_desktop.views.scores.folds import MOST_PAIRS
from support.samples import SAMPLE

NAMES = np.array(["<=50K", "a<b", "非常非常长的类别名称" * 3, "R&D"])


def cells(table):
    model = table.model()
    return {
        model.headerData(column, Qt.Orientation.Horizontal, Qt.ItemDataRole.DisplayRole): [
            model.index(row, column).data() for row in range(model.rowCount())
        ]
        for column in range(model.columnCount())
    }


def write(path, rows, classes):
    rng = np.random.default_rng(rows)
    codes = rng.integers(classes, size=rows)
    frame = pd.DataFrame({"x": (codes + rng.normal(size=rows)).round(2), "类别": NAMES[codes]})
    frame.to_csv(path, index=False)
    return frame


def scored(driver, algorithm, **parameters):
    run = driver.run(algorithm, **parameters)
    driver.switch_to("Scores")
    return run, run.evaluations[run.leading].predictions


def test_the_tables_hold_scikit_learns_scores(driver):
    driver.open(SAMPLE["loans"])
    run, p = scored(driver, "c45")
    summary = driver.studied("Summary")
    shown = cells(summary.table)
    assert list(shown)[:5] == ["Score", "Training", "Unseen", "Spread", "Baseline"]
    by_fold = [np.mean(f.predictions.truth == f.predictions.predicted) for f in run.evaluations["cv"].folds]
    assert [shown[title][0] for title in ("Training", "Unseen", "Spread", "Baseline")] == [
        f"{run.scores['train']['accuracy']:.1%}",
        f"{metrics.accuracy_score(p.truth, p.predicted):.1%}",
        f"±{np.std(by_fold, ddof=1):.1%}",
        f"{np.bincount(p.truth).max() / len(p):.1%}",
    ]
    summary.table.selectRow(shown["Score"].index("Kappa"))
    assert "beyond chance" in summary.caption.sentence
    classes = cells(driver.studied("Classes").table)
    expected = metrics.precision_recall_fscore_support(p.truth, p.predicted)
    for title, scores in zip(("Precision", "Recall", "F1"), expected[:3], strict=True):
        assert classes[title] == [f"{score:.1%}" for score in scores]
    bars = driver.studied("Error by fold").bars
    np.testing.assert_allclose(bars["unseen"].opts["height"], 1 - np.array(by_fold))
    assert (bars["training"].opts["height"] < bars["unseen"].opts["height"]).any()


def test_a_cell_opens_its_rows_by_click_and_by_keyboard_with_repeats(driver, qtbot, tmp_path):
    frame = write(tmp_path / "rows.csv", 90, 3)
    frame.loc[:4, "类别"] = None  # so that positions in the data and in the file differ
    frame.to_csv(tmp_path / "rows.csv", index=False)
    driver.open(tmp_path / "rows.csv")
    driver.page.settings.check.numbers.set_values({"repeats": 2})
    run, p = scored(driver, "c45")
    expected = metrics.confusion_matrix(p.truth, p.predicted)
    view = driver.studied("Confusion matrix")
    assert [cells(view.matrix)[name] for name in run.classes] == expected.T.astype(str).tolist()
    assert "over 2 repeats" in view.caption.sentence
    driver.click(view.matrix.viewport(), view.matrix.visualRect(view.matrix.model().index(1, 1)).center())
    tabs = driver.page.results.board.cards["main"].tabs
    assert tabs.tabText(tabs.currentIndex()) == "Rows"
    shown = cells(driver.studied("Rows").table)
    assert len(shown["Row"]) == expected[1, 0] > 0
    assert (set(shown["Actual"]), set(shown["Predicted"])) == ({run.classes[1]}, {run.classes[0]})
    in_file = frame.iloc[[int(row) - 1 for row in shown["Row"]]]
    assert (in_file["类别"].tolist(), in_file.x.tolist()) == (shown["Actual"], list(map(float, shown["x"])))
    small = driver.studied("Actual (down) and predicted (across)").matrix
    for key in (Qt.Key.Key_Right, Qt.Key.Key_Return):
        qtbot.keyClick(small, key)
    rows = driver.studied("Rows")
    assert rows.table.model().rowCount() == expected[1, 1]
    rows.all_mistakes.trigger()
    assert driver.studied("Rows").table.model().rowCount() == expected.sum() - expected.trace()


def test_a_test_files_new_class_has_a_row_of_its_own_and_folds_stand_beside_it(driver, tmp_path):
    write(tmp_path / "train.csv", 90, 3)
    test = write(tmp_path / "test.csv", 40, 4)
    driver.open(tmp_path / "train.csv")
    driver.choose("c45")
    run = driver.page.settings.new_run()
    editor = driver.check_with("file")
    editor.file.open(str(tmp_path / "test.csv"))
    driver.until(lambda: editor.file.table is not None)
    run.test = editor.file.table
    driver.page.start(run)
    driver.wait()
    driver.switch_to("Scores")
    assert {"Folds", "Spread", "Test file", "Baseline"} <= set(cells(driver.studied("Summary").table))
    assert len(driver.studied("Error by fold").bars["unseen"].opts["x"]) == 10
    matrix = driver.studied("Confusion matrix").matrix
    assert (cells(matrix)["Actual \\ predicted"][3], matrix.counts[3].sum()) == (
        "(new class)",
        sum(test["类别"] == "R&D"),
    )
    matrix.opened.emit((3, int(matrix.counts[3].argmax())))
    shown = cells(driver.studied("Rows").table)
    assert shown["类别"] == ["R&D"] * matrix.counts[3].max()


def test_weights_are_counted_and_said_to_be(driver, tmp_path):
    lines = [f"{row},{'ab'[row % 3 == 0]},{{{1.5 if row % 2 else 2}}}" for row in range(30)]
    header = ["@relation r", "@attribute x numeric", "@attribute c {a,b}", "@data"]
    (tmp_path / "weighted.arff").write_text("\n".join(header + lines))
    driver.open(tmp_path / "weighted.arff")
    scored(driver, "c45")
    view = driver.studied("Confusion matrix")
    assert (view.matrix.counts.sum(), "by weight" in view.caption.sentence) == (52.5, True)
    assert set(cells(driver.studied("Rows").table)["Weight"]) <= {"1.5", "2"}


def test_the_threshold_moves_the_counts_and_the_point_on_both_curves(driver, qtbot):
    driver.open(SAMPLE["loans"])
    run, p = scored(driver, "c45")
    roc = driver.studied("ROC")
    assert roc.curves.positive.currentText() == "defaulted"  # the rarer
    roc.curves.positive.set_value(code := run.classes.index("repaid"))
    qtbot.keyClick(roc.panel.slider, Qt.Key.Key_PageUp)
    inside, named = p.truth == code, p.probabilities[:, code].round(9) >= 0.6
    (cleared, alarms), (missed, found) = metrics.confusion_matrix(inside, named)
    recall, precision = metrics.recall_score(inside, named), metrics.precision_score(inside, named)
    for title, place in (("ROC", (alarms / sum(~inside), recall)), ("Precision-recall", (recall, precision))):
        view = driver.studied(title)
        figures = [figure.text() for figure in view.panel.figures.values()]
        assert figures == [*map(str, (found, missed, alarms, cleared)), f"{precision:.1%}", f"{recall:.1%}"]
        np.testing.assert_allclose(np.ravel(view.point.getData()), place)
    baseline = driver.studied("Calibration").curves.curves.plot.lines["baseline"]
    np.testing.assert_allclose(np.ravel(baseline.getData()), inside.mean())


def test_training_rows_and_missing_probabilities_are_owned_up_to(driver):
    driver.open(SAMPLE["iris"])
    driver.choose("perceptron")
    driver.check_with("none")
    scored(driver, "perceptron")
    for title in ("Summary", "Classes", "Confusion matrix", "Rows"):
        assert driver.studied(title).caption.sentence.startswith("Training rows only")
    assert "Unseen" not in cells(driver.studied("Summary").table)
    assert "No rows were kept back" in driver.studied("Error by fold").message
    assert "no probabilities" in driver.studied("ROC").message


def test_regression_is_drawn_in_the_targets_units(driver):
    driver.open(SAMPLE["diabetes"])
    _, p = scored(driver, "cart")
    fit = driver.studied("Predicted against actual").fit
    np.testing.assert_allclose(fit.rows.getData(), (p.truth, p.predicted))
    assert "actual progression" in fit.plot.x_axis.labelText
    np.testing.assert_allclose(driver.studied("Residuals").fit.rows.getData()[1], p.truth - p.predicted)
    worst = np.abs(p.truth - p.predicted).argmax()
    assert cells(driver.studied("Rows").table)["Row"][0] == str(p.rows[worst] + 1)
    rmse = float(cells(driver.studied("Summary").table)["Unseen"][0])
    assert rmse == pytest.approx(metrics.root_mean_squared_error(p.truth, p.predicted), abs=0.01)


def test_many_folds_share_bars_and_many_rows_are_sampled(driver):
    driver.open(SAMPLE["diabetes"])
    driver.page.settings.check.numbers.set_values({"repeats": 12})
    run = driver.run("baseline")
    driver.switch_to("Scores")
    heights = driver.studied("Error by fold").bars["unseen"].opts["height"]
    first = Predictions.joined([fold.predictions for fold in run.evaluations["cv"].folds[:4]])
    assert len(heights) == MOST_PAIRS
    assert heights[0] == pytest.approx(metrics.root_mean_squared_error(first.truth, first.predicted))
    assert driver.studied("Residuals").fit.key.entries[0][2] == f"{MOST_DOTS:,} of 5,304 predictions"


def test_curves_of_several_models_are_overlaid(qtbot, gui_thread_collection):
    truth, curves = np.array([0, 0, 1, 0]), ClassCurves()
    qtbot.addWidget(curves)
    right, wrong = (Predictions(truth, said, 3, np.eye(3)[said]) for said in (truth, 1 - truth))
    curves.show_predictions({"right": right, "wrong": wrong, "mute": Predictions(truth, truth, 3)}, "abc")
    qtbot.waitUntil(lambda: not curves.busy)
    assert [np.trapezoid(*curves.curves.plot.lines[line].getData()[::-1]) for line in "01"] == [1, 0]
    assert "“mute”" in curves.message.text()
    for kind in KINDS:
        curves.kind.set_value(kind)
        assert [name for _, _, name in curves.curves.key.entries[:3]] == ["right", "wrong", "baseline"]
    curves.positive.set_value(2)
    qtbot.waitUntil(lambda: not curves.busy)
    assert curves.message.text().startswith("None of these rows")
