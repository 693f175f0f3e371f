import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QWheelEvent
from PySide6.QtWidgets import QApplication

from fivetribes_desktop.views.diagram import NodeContent, Outline, TreeDiagram
from fivetribes_desktop.views.diagram.camera import READABLE
from fivetribes_desktop.views.diagram.painting import badge_area, is_near
from fivetribes_desktop.views.key import Key

RED = QColor("#ff0000")
LEFT = Qt.MouseButton.LeftButton


def binary_tree(size, asked=None):
    def content(node):
        if asked is not None:
            asked.add(node)
        return NodeContent(f"a<b {node}", "12", [(1.0, RED)], "≤ 1")

    parents = (np.arange(size) - 1) // 2
    return Outline(parents, 1 / (1 + np.arange(size)), content, tints=np.zeros(size, int), palette=[RED])


@pytest.fixture
def diagram(qtbot):
    diagram = TreeDiagram()
    qtbot.addWidget(diagram)
    diagram.resize(720, 320)
    diagram.show()
    yield diagram
    qtbot.waitUntil(lambda: not diagram.busy)


def box(diagram, *route):
    return diagram.box_of(diagram.scene.place_of(route))


def all_in_view(diagram):
    view = QRectF(diagram.rect())
    return all(view.contains(diagram.box_of(place)) for place in range(len(diagram.scene.nodes)))


def press(diagram, text):
    next(tool for tool in diagram.tools if tool.text() == text).trigger()


def shows_red(widget):
    image = widget.grab().toImage()
    return bool((np.frombuffer(image.constBits(), np.uint32) == RED.rgb()).any())


def test_a_click_selects_a_node_and_empty_space_does_not(diagram, qtbot):
    diagram.show_tree(binary_tree(7))
    picked = []
    diagram.picked.connect(picked.append)
    qtbot.mouseClick(diagram, LEFT, pos=box(diagram, 1, 0).center().toPoint())
    qtbot.mouseClick(diagram, LEFT, pos=QPoint(3, 3))
    assert picked == [(1, 0)]
    assert diagram.selected == (1, 0)
    assert "a<b 5" in diagram.tooltip_at(box(diagram, 1, 0).center())


def test_arrow_keys_walk_the_tree(diagram, qtbot):
    diagram.show_tree(binary_tree(7))
    picked = []
    diagram.picked.connect(picked.append)
    for key in ("Down", "Down", "Left", "Down", "Right", "Right", "Down", "Up"):
        qtbot.keyClick(diagram, getattr(Qt.Key, f"Key_{key}"))
    assert picked == [(), (0,), (0, 0), (0, 1), (1, 0), (1,)]


def test_folding_hides_a_subtree_and_outlasts_growth(diagram, qtbot):
    diagram.show_tree(binary_tree(7))
    qtbot.mouseClick(diagram, LEFT, pos=box(diagram, 0).center().toPoint())
    qtbot.mouseDClick(diagram, LEFT, pos=box(diagram, 0).center().toPoint())
    assert diagram.scene.hidden.tolist() == [0, 2, 0, 0, 0]
    diagram.show_tree(binary_tree(9))
    assert "4 nodes folded away" in diagram.tooltip_at(box(diagram, 0).center())
    qtbot.mouseClick(diagram, LEFT, pos=badge_area(box(diagram, 0)).center().toPoint())
    assert len(diagram.scene.nodes) == 9
    qtbot.keyClick(diagram, Qt.Key.Key_Return)
    assert len(diagram.scene.nodes) == 5


def test_it_follows_growth_until_the_user_zooms(diagram, qtbot):
    for size in (1, 3, 9, 15, 101):
        diagram.show_tree(binary_tree(size))
        assert all_in_view(diagram)
    press(diagram, "+")
    zoom = diagram.camera.zoom
    diagram.show_tree(binary_tree(201))
    assert diagram.camera.zoom == zoom
    assert not all_in_view(diagram)
    qtbot.keyClick(diagram, Qt.Key.Key_F)
    assert all_in_view(diagram)


def test_the_wheel_zooms_about_the_pointer_and_dragging_pans(diagram, qtbot):
    diagram.show_tree(binary_tree(63))
    press(diagram, "Unfold all")
    before = box(diagram, 0, 1, 1).center()
    rest = (Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase, False)
    QApplication.sendEvent(diagram, QWheelEvent(before, before, QPoint(), QPoint(0, 480), *rest))
    assert is_near(diagram.camera)
    assert box(diagram, 0, 1, 1).center().x() == pytest.approx(before.x())
    qtbot.mousePress(diagram, LEFT, pos=before.toPoint())
    qtbot.mouseMove(diagram, before.toPoint() + QPoint(50, 0))
    qtbot.mouseRelease(diagram, LEFT, pos=before.toPoint() + QPoint(50, 0))
    assert box(diagram, 0, 1, 1).center().x() == pytest.approx(before.x() + 50)
    assert diagram.selected is None


def test_the_tree_cannot_be_dragged_out_of_view(diagram):
    diagram.show_tree(binary_tree(15))
    diagram.zoom(2)
    diagram.pan(QPointF(-1e6, -1e6))
    assert QRectF(diagram.rect()).contains(diagram.box_of(len(diagram.scene.nodes) - 1))


@pytest.mark.parametrize("size", [5001, 100_001])
def test_a_big_tree_opens_readable_and_asks_only_about_nodes_on_show(diagram, qtbot, size):
    asked = set()
    diagram.show_tree(binary_tree(size, asked))
    qtbot.waitUntil(lambda: not diagram.busy)
    assert diagram.camera.zoom >= READABLE
    assert all_in_view(diagram) and shows_red(diagram)
    press(diagram, "Unfold all")
    qtbot.waitUntil(lambda: not diagram.busy)
    assert len(diagram.scene.nodes) == size
    assert not is_near(diagram.camera) and shows_red(diagram)
    while not is_near(diagram.camera):
        press(diagram, "+")
    assert shows_red(diagram)
    assert len(asked) < 200
    press(diagram, "Fold")
    qtbot.waitUntil(lambda: not diagram.busy)
    assert len(diagram.scene.nodes) < 60


def test_a_root_with_thousands_of_children_opens_readable(diagram):
    parents = np.array([-1] + [0] * 2000)
    diagram.show_tree(Outline(parents, np.ones(len(parents)), lambda node: NodeContent(str(node))))
    assert is_near(diagram.camera)
    assert QRectF(diagram.rect()).contains(box(diagram))


def test_selecting_a_hidden_node_unfolds_the_way_to_it(diagram):
    diagram.show_tree(binary_tree(1023))
    diagram.set_unfolded((1,), False)
    route = (1, 0) * 4 + (1,)
    diagram.select(route)
    assert diagram.scene.route_to(diagram.scene.place_of(route)) == route
    assert QRectF(diagram.rect()).contains(box(diagram, *route))
    assert is_near(diagram.camera)


def test_a_tree_that_outruns_its_layout_ends_on_its_last_state(diagram, qtbot):
    for size in range(5001, 5041, 2):
        diagram.show_tree(last := binary_tree(size))
    qtbot.waitUntil(lambda: not diagram.busy)
    assert diagram.scene.outline is last


def test_the_key_shows_colours_and_keeps_names_as_text(qtbot):
    key = Key()
    qtbot.addWidget(key)
    key.resize(200, key.height())
    key.show_colours([(f"<={n}K", RED) for n in range(30)])
    assert shows_red(key)
    assert "&lt;=29K" in key.toolTip()


def test_the_selected_node_stays_unfolded_as_the_tree_grows(diagram):
    diagram.show_tree(binary_tree(15))
    diagram.select((1, 1, 1))
    diagram.show_tree(binary_tree(255))
    assert diagram.scene.levels[diagram.scene.place_of((1, 1, 1))] == 3


def test_fit_shows_everything_after_any_order_of_actions(diagram, qtbot):
    rng = np.random.default_rng(0)
    keys = [
        getattr(Qt.Key, f"Key_{name}") for name in ("Up", "Down", "Left", "Right", "Return", "Plus", "Minus")
    ]
    actions = [
        lambda: diagram.show_tree(binary_tree(int(rng.choice([1, 2, 9, 80, 700])))),
        lambda: diagram.resize(*rng.integers(100, 900, 2).tolist()),
        lambda: diagram.select(tuple(rng.integers(0, 3, rng.integers(9)).tolist())),
        lambda: diagram.pan(QPointF(*rng.normal(0, 300, 2))),
        lambda: diagram.tools[rng.integers(len(diagram.tools))].trigger(),
        lambda: qtbot.keyClick(diagram, keys[rng.integers(len(keys))]),
        lambda: qtbot.mouseClick(diagram, LEFT, pos=QPoint(*rng.integers(1, 300, 2).tolist())),
    ]
    for turn in range(400):
        actions[rng.integers(len(actions))]()
        diagram.grab()
        if diagram.scene is not None and turn % 10 == 0:
            diagram.fit()
            assert all_in_view(diagram)
