"""Naive Bayes's views, in the real window."""

import numpy as np
import pandas as pd
from PySide6.QtCore import Qt

from fivetribes_plugins.bayes.naive.waterfall import chance_text
from support.samples import SAMPLE


def test_a_spam_filter_explains_each_message(driver, tmp_path):
    frame = pd.read_csv(SAMPLE["messages"])[:150]
    frame.loc[1, "kind"] = None
    frame.assign(size=frame["message"].str.len()).to_csv(tmp_path / "spam.csv", index=False)
    driver.open(tmp_path / "spam.csv")
    run = driver.run("naive-bayes")
    view = driver.studied("One prediction")
    driver.qtbot.keyClick(view.chooser.number, Qt.Key.Key_Up)  # row 2 has no label
    view = driver.studied("One prediction")
    assert (view.chooser.number.value(), view.words.sentence) == (3, frame["message"][2])
    low, high = np.sort(run.model.predict_proba(run.prepared.X[1:2])[0])
    assert view.plot.chances[-1] == chance_text(np.log(high / low))
    assert view.plot.names[1].split("”")[0].strip("“") in frame["message"][2].lower()

    table = driver.studied("Most telling").table.model()
    best = {words[0] for words in run.summary["telling_words"].values()}
    assert {table.index(line, 0).data() for line in (0, 1)} == best
    assert driver.studied("Within each class").chooser.currentText() == "message"
    assert driver.studied("Decision surface").sheet.plane.names == ("size",)


def test_clicking_an_input_shows_how_it_is_spread(driver):
    driver.open(SAMPLE["iris"])
    driver.run("naive-bayes")
    plot = driver.studied("One prediction").plot
    driver.click(plot.viewport(), plot.position_of(0, 4).toPoint())
    view = driver.studied("Within each class")
    name = view.chooser.currentText()
    assert plot.names[4].startswith(name)
    peaks = [x[y.argmax()] for x, y in (curve.getData() for curve in view.items)]
    np.testing.assert_allclose(peaks, pd.read_csv(SAMPLE["iris"]).groupby("species")[name].mean())

    table = driver.studied("Most telling").table
    driver.click(table.viewport(), table.visualRect(table.model().index(1, 0)).center())
    assert driver.studied("Within each class").chooser.currentText() == table.model().index(1, 0).data()


def test_a_short_card_leaves_each_bar_a_line_of_text(driver):
    driver.open(SAMPLE["messages"])
    driver.run("naive-bayes")
    view = driver.studied("One prediction")
    view.setFixedHeight(150)
    line = view.fontMetrics().height()
    driver.until(lambda: view.plot.height() < 150 and view.plot.box.height() >= line * len(view.plot.names))
    assert view.key.isHidden() and len(view.plot.names) >= 4
