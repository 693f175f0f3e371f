"""The views of nearest neighbours, in the real window."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPointF, Qt


@pytest.fixture
def frame():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(100, 10, (60, 2)).round(2), columns=["a<b", "花瓣"])
    kinds = np.where(frame.sum(axis=1) + rng.normal(0, 5, 60) > 200, "<=50K", "R&D")
    return frame.assign(kind=pd.Series(kinds).mask(frame.index == 0))  # so rows are not their positions


@pytest.fixture
def run(driver, frame, tmp_path):
    frame.to_csv(tmp_path / "rows.csv", index=False)
    driver.open(tmp_path / "rows.csv")
    return driver.run("knn", scale=False, n_neighbors=3)


def lines(view):
    model = view.table.model()
    return [[model.index(r, c).data() for c in range(model.columnCount())] for r in range(model.rowCount())]


def nearest(frame, place, count):
    distances = np.hypot(*(frame.iloc[1:, :2] - place).to_numpy().T)
    return 1 + distances.argsort()[:count], np.sort(distances)[:count]


def click_at(driver, view, place):
    plot = view.plot
    driver.click(plot.viewport(), plot.mapFromScene(plot.box.mapViewToScene(QPointF(*place))))


def test_clicking_a_row_shows_its_neighbours_and_their_vote(driver, run, frame):
    view, row = driver.studied("Neighbours"), int(frame["花瓣"][1:].idxmax())
    place = frame.iloc[row, :2].to_numpy(float)
    click_at(driver, view, frame.loc[row, list(view.sheet.plane.names)])
    rows, distances = nearest(frame, place, 4)
    ringed = np.transpose(driver.studied("Neighbours").marks.items[-1].getData())
    np.testing.assert_allclose(ringed, frame.loc[rows[1:], list(view.sheet.plane.names)])

    vote, winner = driver.studied("The vote"), frame["kind"][rows[1:]].mode()[0]
    np.testing.assert_allclose(vote.dots.getData()[0], distances[1:])
    assert [text for _, _, text in vote.key.entries] == [
        f"vote: {winner}",
        f"row {row + 1}: {frame['kind'][row]}",
    ]

    table = driver.studied("Table of neighbours")
    shown = lines(table)
    assert [line[0] for line in shown] == [str(each + 1) for each in rows]
    assert [line[1] for line in shown] == ["this row", *(f"{each:.3g}" for each in distances[1:])]
    assert [[line[4], *map(float, line[5:])] for line in shown] == frame.iloc[rows, [2, 0, 1]].values.tolist()
    assert f"3 neighbours is “{winner}”" in table.caption.sentence


def test_a_point_with_no_row_has_neighbours_too(driver, run, frame):
    view = driver.studied("Neighbours")
    plane = view.sheet.plane
    click_at(driver, view, [0.97 * scale.low + 0.03 * scale.high for scale in (plane.across, plane.up)])
    table = driver.studied("Table of neighbours")
    rows, _ = nearest(frame, view.selection.value.values[0], 3)
    assert [line[0] for line in lines(table)] == [str(each + 1) for each in rows]
    assert table.caption.sentence.startswith("This point")


def test_a_row_is_picked_by_its_number_or_from_the_table(driver, qtbot, run):
    view = driver.studied("Table of neighbours")
    for number, start in (("17", "Row 17 is"), ("1", "Row 1 was not learnt from"), ("17", "Row 17 is")):
        view.number.selectAll()
        qtbot.keyClicks(view.number, number)
        qtbot.keyClick(view.number, Qt.Key.Key_Return)
        assert driver.studied("Table of neighbours").caption.sentence.startswith(start)
    neighbour, where = lines(view)[2][0], view.table.visualRect(view.table.model().index(2, 0)).center()
    driver.click(view.table.viewport(), where)
    qtbot.mouseDClick(view.table.viewport(), Qt.MouseButton.LeftButton, pos=where)
    assert lines(driver.studied("Table of neighbours"))[0][:2] == [neighbour, "this row"]

    errors = driver.view("Error by number of neighbours")
    np.testing.assert_array_equal(errors.plot.lines["error"].getData(), [run.model.ks, run.model.errors])
    assert errors.own.value() == 3
