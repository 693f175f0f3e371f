"""Painting a map and watching it learnt, by clicking."""

import numpy as np
from PySide6.QtCore import Qt

from fivetribes.algorithms.reinforcement.environments.grid_world import GridWorld
from fivetribes_desktop.export.pictures import svg_of
from fivetribes_desktop.workers.pace import FULL_SPEED

LEFT = Qt.MouseButton.LeftButton


def pose(driver, title):
    driver.click(driver.window.desk.welcome.tiles[title])
    driver.until(lambda: not driver.window.opener.busy and driver.page and not driver.page.settings.loading)
    driver.page.results.pace_bar.set_pace(FULL_SPEED)
    return driver.window.workspace.data_card.form


def stroke(driver, form, editor, kind, first, last):
    easel = editor.easel
    driver.click(editor.brushes[kind])
    driver.qtbot.mousePress(easel, LEFT, pos=easel.centre_of(first).toPoint())
    driver.qtbot.mouseMove(easel, easel.centre_of(last).toPoint())
    driver.qtbot.mouseRelease(easel, LEFT, pos=easel.centre_of(last).toPoint())
    driver.until(lambda: not form.busy)


def test_a_map_is_painted_undone_and_solved(driver):
    form, undo = pose(driver, "Grid world"), driver.window.commands.undo
    small, large, first = form.panel.editor, form.preview, GridWorld().map

    def rows():
        assert small.value() == large.value() == driver.window.workspace.source.definition.map
        return small.value().split("/")

    assert large.isVisible()
    stroke(driver, form, large, "~", 66, 69)
    stroke(driver, form, small, "S", 0, 0)
    assert rows()[0][0] == "S" and rows()[4][0] == "." and rows()[6] == "~~~~......."
    undo.trigger()
    assert rows()[4][0] == "S" and rows()[6] == "~~~~......."
    stroke(driver, form, large, "#", 9, 9)
    stroke(driver, form, large, "#", 21, 21)
    assert "cannot be reached" in form.problem.text() and not driver.page.settings.buttons["run"].isEnabled()
    undo.trigger()
    assert rows()[0][9] == "#" and rows()[1][10] == "."
    undo.trigger()
    undo.trigger()
    assert "/".join(rows()) == first and not undo.isEnabled()

    driver.click(small.button)
    driver.click(small.larger.button)
    driver.qtbot.keyClick(small.larger.rows, Qt.Key.Key_Up)
    for key in (Qt.Key.Key_Down, Qt.Key.Key_Space):
        driver.qtbot.keyClick(small.larger.easel, key)
    driver.until(lambda: not form.busy)
    assert len(rows()) == 8 and rows()[1] == "#.........." and "".join(rows()).count("#") == 1
    assert driver.run("q-learning", steps=300_000).summary["greedy_return"] == 87
    canvas = driver.view("Grid map").canvas
    assert (canvas.replay.episode[0], canvas.replay.episode[-1], len(canvas.replay.episode)) == (44, 10, 15)
    driver.until(lambda: canvas.replay.place > 0)
    assert "Exactly 100" in canvas.about(9) and "<image" not in svg_of(canvas)
    assert driver.view("Return per episode").plot.lines["learnt"].yData[0] == 87
    errors = driver.view("Distance from the exact values").plot.lines["error"].yData
    assert errors[-1] < errors[0] / 10


def test_td_is_followed_step_by_step_and_shown_beside_the_truth(driver):
    assert pose(driver, "Random walk").preview.squares.size == 7
    driver.choose("td-lambda")
    driver.press("step")
    driver.until(lambda: driver.page.results.board and driver.view("Grid map").canvas.policy)
    assert (
        driver.view("Grid map").canvas.policy.trail[0] == 3
        and not driver.view("Grid map").canvas.replay.episode
    )
    driver.press("pause")
    driver.wait()
    view = driver.view("Estimates and true values")
    assert driver.headline.startswith("The estimates are off")
    assert np.allclose(view.dots.yData, view.plot.lines["true"].yData, atol=0.02)


def test_the_cart_moves(driver):
    pose(driver, "Cart and pole").panel.set_values({"step_limit": 5})
    driver.until(driver.page.settings.buttons["run"].isEnabled)
    driver.run("sarsa", steps=2000)
    canvas = driver.view("Cart").canvas
    driver.until(lambda: canvas.replay.place > 0)
    assert "Step " in svg_of(canvas) and "not known" in driver.view("Distance from the exact values").message


def test_blackjack_is_a_heat_map(driver):
    pose(driver, "Gymnasium").panel.set_values({"id": "Blackjack-v1"})
    driver.until(driver.page.settings.buttons["run"].isEnabled)
    model = driver.run("q-learning", steps=1500).model
    table = driver.view("Heat map").canvas.table
    at = table.rows.names.index("20"), table.columns.names.index("10,0")
    assert table.values[at] == model.values.reshape(32, 11, 2)[20, 10, 0]
    assert not driver.view("Return per episode").message


def test_the_brushes_follow_the_theme(driver):
    wall = pose(driver, "Grid world").panel.editor.brushes["#"]
    colours = set()
    for name in ("dark", "light"):
        driver.use_theme(name)
        colours.add(wall.icon().pixmap(18).toImage().pixelColor(9, 9).name())
    assert len(colours) == 2


def test_the_policy_names_squares_and_arrows_and_leaves_out_walls(driver):
    pose(driver, "Grid world")
    driver.run("q-learning")
    listed = driver.view("Policy").table.model()
    arrows = {listed.index(row, 0).data(): listed.index(row, 1).data() for row in range(listed.rowCount())}
    assert arrows["row 1, column 10"] == "→" and "row 1, column 4" not in arrows
