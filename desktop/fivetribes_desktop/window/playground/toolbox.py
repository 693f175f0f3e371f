"""The controls that choose the task, deal a pattern and pick a tool."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QGridLayout, QSizePolicy, QToolButton, QWidget

from fivetribes.playground.patterns import PATTERNS
from fivetribes.playground.points import CLASSES, MOST_POINTS
from fivetribes.translation import marked, tr, tr_in
from fivetribes.words import counted, percent
from fivetribes_desktop import theme
from fivetribes_desktop.export.pieces import print_as
from fivetribes_desktop.forms.editors import Choice
from fivetribes_desktop.text import label
from fivetribes_desktop.window.parts import Card, Line, stack
from fivetribes_desktop.window.playground.canvas import KEYS_HELP, Canvas
from fivetribes_desktop.window.playground.easel import Easel
from fivetribes_desktop.window.playground.icons import THUMBNAIL, dot, thumbnail
from fivetribes_desktop.window.playground.knobs import Stepper, labelled
from fivetribes_desktop.window.playground.picture_card import PictureCard, direction

_TASKS = {
    "classification": marked("Tell classes apart"),
    "regression": marked("Fit a curve (regression)"),
    "clustering": marked("Find clusters"),
}
_TOOLS = {
    "brush": (marked("Brush"), marked("Drag on any picture to spray points.")),
    "point": (marked("Point"), marked("Click on any picture to add one point.")),
    "move": (marked("Move"), marked("Drag a point on any picture to move it.")),
    "erase": (marked("Erase"), marked("Drag on any picture to rub points out.")),
}
_COUNTS = (*range(10, 100, 10), *range(100, 500, 25), *range(500, 1001, 100))


def _button(text: str, chosen: Callable[[], object]) -> QToolButton:
    button = QToolButton()
    button.setText(text)
    button.setAccessibleName(text)
    button.setCheckable(True)
    button.setProperty("look", "pick")
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
    button.clicked.connect(lambda: chosen())
    return button


def _check(buttons: dict, chosen: object) -> None:
    for key, button in buttons.items():
        button.setChecked(key == chosen)


class PatternCard(Card):
    def __init__(self, easel: Easel) -> None:
        super().__init__()
        self._easel, self._drags = easel, 0
        self.task = Choice({task: tr(title) for task, title in _TASKS.items()})
        self.task.setAccessibleName(tr("Task"))
        self.task.changed.connect(self._change_task)
        self.patterns: dict[str, QAbstractButton] = {}
        grid = QGridLayout()
        grid.setSpacing(4)
        for position, (name, pattern) in enumerate(PATTERNS.items()):
            self.patterns[name] = button = _button(tr(pattern.title), partial(self._pick, name))
            button.setIcon(thumbnail(name))
            button.setIconSize(THUMBNAIL)
            button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
            button.setToolTip(tr("Press it again for other points of the same pattern."))
            grid.addWidget(button, *divmod(position, 3))
        self.count = Stepper(_COUNTS, str)
        self.noise = Stepper([step / 20 for step in range(21)], percent)
        for widget in (label(tr("Task"), "title"), self.task, label(tr("Pattern"), "title")):
            self.box.addWidget(widget)
        self.box.addLayout(grid)
        for name, title, stepper in (
            ("count", tr_in("how many", "Points"), self.count),
            ("noise", tr("Noise"), self.noise),
        ):
            stepper.changed.connect(partial(self._slide, name, stepper))
            stepper.slider.sliderPressed.connect(self._begin_drag)
            self.box.addWidget(labelled(title, stepper, shares=(1, 3)))
        easel.changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        sketch = self._easel.sketch
        self.task.blockSignals(True)
        self.task.set_value(sketch.task)
        self.task.blockSignals(False)
        _check(self.patterns, sketch.pattern)
        for stepper, value in ((self.count, sketch.count), (self.noise, sketch.noise)):
            stepper.set_value(value)
            stepper.setEnabled(sketch.pattern is not None)

    def _change_task(self) -> None:
        self._easel.put(self._easel.sketch.for_task(self.task.value()))

    def _pick(self, name: str) -> None:
        sketch = self._easel.sketch
        again = name == sketch.pattern and not sketch.edited
        self._easel.put(sketch.dealt(pattern=name, seed=sketch.seed + again))

    def _begin_drag(self) -> None:
        self._drags += 1

    def _slide(self, name: str, stepper: Stepper) -> None:
        self._easel.put(self._easel.sketch.dealt(**{name: stepper.value()}), (name, self._drags))


class PointsCard(PictureCard):
    """The bare points, with the tools."""

    def __init__(self, easel: Easel) -> None:
        super().__init__()
        self._easel = easel
        self.canvas, self.tally, self.hint = Canvas(easel), Line(style="muted"), Line(style="muted")
        self.canvas.setAccessibleName(tr("Your points"))
        self.tally.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        print_as(self.hint, "")
        self.tools = {name: _button(tr(_TOOLS[name][0]), partial(easel.take, name)) for name in _TOOLS}
        self.classes = {
            code: _button(tr("Class {name}", name=name), partial(easel.take, code=code))
            for code, name in enumerate(CLASSES)
        }
        for code, button in self.classes.items():
            button.setIcon(dot(theme.class_colour(code), 14))
            button.setToolTip(button.text())
        for name, button in self.tools.items():
            button.setToolTip(f"{tr(_TOOLS[name][1])}\n{tr(KEYS_HELP)}")
        self.header = stack(None, label(tr("Your points"), "title"), self.tally, horizontal=True)
        self.header.setStretch(1, 1)
        self.header.setContentsMargins(2, 3, 2, 3)
        self._kit = stack(kit := QWidget(), gap=4)
        self._lines = [
            stack(None, *each.values(), horizontal=True, gap=4) for each in (self.tools, self.classes)
        ]
        for line in self._lines:
            self._kit.addLayout(line)
        self.lay_out(self.header, self.canvas, self.hint, kit)
        easel.changed.connect(self._follow)
        easel.tool_changed.connect(self._follow)
        self._follow()

    def arrange(self) -> None:
        super().arrange()
        self._kit.setDirection(direction(down=not self.is_wide))
        for line in self._lines:
            line.setDirection(direction(down=self.is_wide))
            line.setAlignment(Qt.AlignmentFlag.AlignTop)

    def _follow(self) -> None:
        easel, points = self._easel, self._easel.sketch.points
        _check(self.tools, easel.tool)
        _check(self.classes, easel.code)
        for button in self.classes.values():
            button.setEnabled(easel.sketch.task == "classification")
        self.tally.setText(counted(len(points), "point"))
        full = len(points) == MOST_POINTS and easel.tool in ("brush", "point")
        self.hint.setText(tr("The sheet is full. Erase some points.") if full else tr(_TOOLS[easel.tool][1]))
        self.canvas.present(None, note="" if len(points) else points.obstacle(easel.sketch.task))
