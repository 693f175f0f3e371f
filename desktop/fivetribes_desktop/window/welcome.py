"""The first screen: open a file, drop one, or try a sample, a problem or an environment."""

from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from importlib.resources import files
from pathlib import Path

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QAction, QIcon
from PySide6.QtWidgets import QGridLayout, QLabel, QPushButton, QSizePolicy, QToolButton, QWidget

from fivetribes.contract.challenge import ChallengeSpec
from fivetribes.translation import tr
from fivetribes_desktop.text import as_html, label
from fivetribes_desktop.window.commands import Commands
from fivetribes_desktop.window.parts import GAP, ActionButton, Card, Line, discard, scrolling, stack
from fivetribes_resources import ICONS
from fivetribes_resources.samples import SAMPLES

_TILES_ACROSS, _ICON = 4, 38
_Entry = tuple[Path | ChallengeSpec, str, str, str]
_OFFERS = {
    "environment": tr("Or watch an agent learn by trial and error"),
    "problem": tr("Or search for the best answer to a problem"),
}


class Tile(QPushButton):
    def __init__(self, title: str, about: str, tip: str, icon: str = "") -> None:
        super().__init__()
        self.setProperty("look", "tile")
        self.setAccessibleName(title)
        self.setAccessibleDescription(about)
        self.setToolTip(as_html(tip))
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self._box = stack(self, Line(title, "title"), Line(about, "muted"), gap=0)
        self._box.setAlignment(Qt.AlignmentFlag.AlignVCenter)
        self._box.setContentsMargins(14 + (_ICON + 8) * bool(icon), 9, 14, 9)
        package, _, name = icon.partition(":")
        with suppress(ImportError, TypeError, ValueError):  # a plugin's missing picture costs only itself
            self.setIcon(QIcon(str(files(package).joinpath(name))))
        self.setIconSize(QSize(_ICON, _ICON))

    def sizeHint(self) -> QSize:
        return QSize(270, self._box.sizeHint().height())

    def minimumSizeHint(self) -> QSize:
        return QSize(150, self.sizeHint().height())


class Shelf(QWidget):
    """A heading over its first rows of tiles. The rest unfold, so that every shelf starts in sight."""

    def __init__(self, heading: str, tiles: list[Tile]) -> None:
        super().__init__()
        self.tiles, self._folded = tiles, 0
        self.more = QToolButton()
        self.more.setCheckable(True)
        self.more.setProperty("look", "link")
        self.more.setAccessibleDescription(heading)
        self.more.toggled.connect(self._unfold)
        header = stack(None, label(heading, "muted"), self.more, horizontal=True)
        header.addStretch()
        column = stack(self, gap=4)
        column.addLayout(header)
        column.addLayout(grid := _grid())
        for position, tile in enumerate(tiles):
            grid.addWidget(tile, *divmod(position, _TILES_ACROSS))
        self.fold_to(1)

    def fold_to(self, rows: int) -> None:
        self._folded = rows * _TILES_ACROSS
        self.more.setVisible(len(self.tiles) > self._folded)
        self.more.setChecked(False)
        self._unfold(False)

    def _unfold(self, unfolded: bool) -> None:
        self.more.setText(tr("Show fewer") if unfolded else tr("Show all {count}", count=len(self.tiles)))
        for position, tile in enumerate(self.tiles):
            tile.setVisible(unfolded or position < self._folded)


def _command_tile(command: QAction, title: str, about: str, icon: str) -> Tile:
    tile = Tile(title, about, command.toolTip(), f"fivetribes_resources:icons/{icon}.svg")
    tile.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
    tile.clicked.connect(command.trigger)
    return tile


def _grid() -> QGridLayout:
    grid = QGridLayout()
    grid.setSpacing(GAP)
    for across in range(_TILES_ACROSS):
        grid.setColumnStretch(across, 1)
    return grid


class Welcome(QWidget):
    chosen = Signal(str)
    posed = Signal(object)  # a ChallengeSpec

    def __init__(self, commands: Commands, specs: Iterable[ChallengeSpec] = ()) -> None:
        super().__init__()
        middle = QWidget()
        middle.setMaximumWidth(1200)
        self._column = column = stack(middle, gap=2 * GAP)
        column.addLayout(self._ways_in(commands))
        self.tiles: dict[str, Tile] = {}
        self._recent: Shelf | None = None
        samples = [self._tile(s.path, tr(s.title), tr(s.about), s.credited(tr)) for s in SAMPLES]
        self._samples = Shelf(tr("Or try a sample"), samples)
        column.addWidget(self._samples)
        groups: dict[str, list[_Entry]] = {heading: [] for heading in _OFFERS.values()}
        for spec in specs:
            kind = tr(spec.kind).capitalize()
            groups[_OFFERS[spec.kind]].append((spec, spec.title, spec.summary or kind, f"{kind}: {spec.id}"))
        for heading, entries in groups.items():
            if tiles := [self._tile(*entry) for entry in entries]:
                column.addWidget(Shelf(heading, tiles))
        column.addStretch()
        page = QWidget()
        stack(page, middle, horizontal=True).setContentsMargins(2 * GAP, GAP, 2 * GAP, 0)
        stack(self, scrolling(page))

    def show_recent(self, paths: list[str]) -> None:
        if (old := self._recent) is not None:
            self.tiles = {title: tile for title, tile in self.tiles.items() if tile not in old.tiles}
            discard(old)
        tiles = [self._tile(Path(path), Path(path).name, str(Path(path).parent), path) for path in paths]
        self._recent = Shelf(tr("Recent projects and files"), tiles) if tiles else None
        if self._recent is not None:
            self._column.insertWidget(1, self._recent)
        self._samples.fold_to(2 if tiles else 3)

    def _ways_in(self, commands: Commands) -> QGridLayout:
        grid = _grid()
        grid.addWidget(self._drop_zone(commands), 0, 0, 2, _TILES_ACROSS - 1)
        lessons, playground = tr("Short, guided, with real runs"), tr("Paint points, see them learnt")
        self.lessons_button = _command_tile(commands.lessons, tr("Take a lesson"), lessons, "lessons")
        self.playground_button = _command_tile(
            commands.playground, tr("Playground"), playground, "playground"
        )
        for row, tile in enumerate((self.lessons_button, self.playground_button)):
            grid.addWidget(tile, row, _TILES_ACROSS - 1)
        return grid

    def _drop_zone(self, commands: Commands) -> Card:
        self.open_button = ActionButton(commands.open, "primary")
        self.open_button.setMinimumWidth(150)
        self.folder_button = ActionButton(commands.open_folder)
        buttons = stack(None, self.open_button, self.folder_button, horizontal=True)
        buttons.addStretch()
        hint = tr("Drop a CSV, Excel, ARFF, basket, Prolog or project file in this window")
        headline = label(tr("Open a data file and watch it learn"), "headline")
        words = stack(None, headline, label(hint, "muted"), gap=4)
        words.addSpacing(GAP)
        words.addLayout(buttons)
        logo = QLabel()
        logo.setPixmap(QIcon(str(ICONS / "app.svg")).pixmap(88))
        drop = Card("drop", horizontal=True)
        drop.box.setContentsMargins(20, 22, 20, 22)
        drop.box.addStretch()
        drop.box.addWidget(logo)
        drop.box.addSpacing(3 * GAP)
        drop.box.addLayout(words)
        drop.box.addStretch()
        return drop

    def _tile(self, choice: Path | ChallengeSpec, title: str, about: str, tip: str) -> Tile:
        self.tiles[title] = tile = Tile(title, about, tip, getattr(choice, "icon", ""))
        tile.clicked.connect(partial(self._choose, choice))
        return tile

    def _choose(self, choice: Path | ChallengeSpec, _checked: bool = False) -> None:
        if isinstance(choice, Path):
            self.chosen.emit(str(choice))
        else:
            self.posed.emit(choice)
