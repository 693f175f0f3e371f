"""The first screen: open a file, drop one, or try a sample, a problem or an environment."""

from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from importlib.resources import files
from pathlib import Path

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QGridLayout, QPushButton, QWidget

from fivetribes.contract.challenge import ChallengeSpec
from fivetribes.translation import tr
from fivetribes_desktop.text import as_html, label
from fivetribes_desktop.window.commands import Commands
from fivetribes_desktop.window.parts import GAP, ActionButton, Card, Line, scrolling, stack
from fivetribes_resources.samples import SAMPLES

_TILES_ACROSS, _ICON = 3, 38
_FIRST_SAMPLES = 6  # so that the environments show without scrolling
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
        self.setToolTip(as_html(tip))
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self._box = stack(self, Line(title, "title"), Line(about, "muted"), gap=0)
        self._box.setContentsMargins(14 + (_ICON + 8) * bool(icon), 9, 14, 9)
        package, _, name = icon.partition(":")
        with suppress(ImportError, TypeError, ValueError):  # a plugin's missing picture costs only itself
            self.setIcon(QIcon(str(files(package).joinpath(name))))
        self.setIconSize(QSize(_ICON, _ICON))

    def sizeHint(self) -> QSize:
        return QSize(270, self._box.sizeHint().height())

    minimumSizeHint = sizeHint


class Welcome(QWidget):
    chosen = Signal(str)
    posed = Signal(object)  # a ChallengeSpec

    def __init__(self, commands: Commands, recent: list[str], specs: Iterable[ChallengeSpec] = ()) -> None:
        super().__init__()
        centre = Qt.AlignmentFlag.AlignHCenter
        self.open_button = ActionButton(commands.open, "primary")
        self.open_button.setMinimumWidth(150)
        drop = Card("drop")
        drop.box.setContentsMargins(20, 26, 20, 26)
        drop.box.addWidget(label(tr("Open a data file and watch it learn"), "headline"), 0, centre)
        drop.box.addWidget(
            label(tr("Drop a CSV, Excel, ARFF, basket, Prolog or project file in this window"), "muted"),
            0,
            centre,
        )
        drop.box.addSpacing(GAP)
        self.folder_button = ActionButton(commands.open_folder)
        self.playground_button = ActionButton(commands.playground)
        self.lessons_button = QPushButton(tr("Take a lesson"))
        self.lessons_button.clicked.connect(commands.lessons.trigger)
        others = self.folder_button, self.playground_button, self.lessons_button
        buttons = stack(None, self.open_button, *others, horizontal=True)
        buttons.setAlignment(centre)
        drop.box.addLayout(buttons)

        middle = QWidget()
        middle.setMaximumWidth(900)
        column = stack(middle, drop)
        self.tiles: dict[str, Tile] = {}
        samples: list[_Entry] = [(s.path, tr(s.title), tr(s.about), tr(s.credit)) for s in SAMPLES]
        groups: dict[str, list[_Entry]] = {
            tr("Recent projects and files"): [
                (Path(path), Path(path).name, str(Path(path).parent), path) for path in recent[:3]
            ],
            tr("Or try a sample"): samples[:_FIRST_SAMPLES],
            _OFFERS["environment"]: [],
            tr("More samples"): samples[_FIRST_SAMPLES:],
        }
        for spec in specs:
            kind = tr(spec.kind).capitalize()
            entry = spec, spec.title, spec.summary or kind, f"{kind}: {spec.id}"
            groups.setdefault(_OFFERS[spec.kind], []).append(entry)
        for heading, entries in groups.items():
            if not entries:
                continue
            column.addSpacing(GAP)
            column.addWidget(label(heading, "muted"))
            grid = QGridLayout()
            grid.setSpacing(GAP)
            column.addLayout(grid)
            for position, (choice, title, about, tip) in enumerate(entries):
                self.tiles[title] = tile = Tile(title, about, tip, getattr(choice, "icon", ""))
                tile.clicked.connect(partial(self._choose, choice))
                grid.addWidget(tile, *divmod(position, _TILES_ACROSS))
            for across in range(_TILES_ACROSS):
                grid.setColumnStretch(across, 1)

        page = QWidget()
        QGridLayout(page).addWidget(middle, 0, 0, Qt.AlignmentFlag.AlignCenter)
        stack(self, scrolling(page))

    def _choose(self, choice: Path | ChallengeSpec, _checked: bool = False) -> None:
        if isinstance(choice, Path):
            self.chosen.emit(str(choice))
        else:
            self.posed.emit(choice)
