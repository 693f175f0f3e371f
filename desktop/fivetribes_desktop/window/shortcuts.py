"""The list of keys, in the Help menu."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QDialog, QFormLayout, QPushButton, QWidget

from fivetribes.translation import tr
from fivetribes_desktop.text import button_text, label
from fivetribes_desktop.window.commands import Commands
from fivetribes_desktop.window.parts import GAP, stack


def _spelt(*keys: QKeySequence | str) -> str:
    return " / ".join(QKeySequence(key).toString(QKeySequence.SequenceFormat.NativeText) for key in keys)


def _listed(*commands: QAction) -> dict[str, str]:
    return {button_text(command).rstrip("…"): _spelt(*command.shortcuts()[:2]) for command in commands}


def _groups(c: Commands) -> dict[str, dict[str, str]]:
    return {
        tr("Getting around"): {
            tr("Next or previous control"): _spelt("Tab", "Shift+Tab"),
            tr("Press the button"): _spelt("Space"),
            tr("Turn to a page"): f"{_spelt('Ctrl+1')} … {_spelt(c.playground.shortcut())}",
            **_listed(c.next_view, c.previous_view, c.search, c.help, c.lessons),
            tr("Back or on in a lesson"): _spelt("Alt+Left", "Alt+Right"),
            tr("Zoom or fit a tree"): "+ / − / F",
        },
        tr("Files and runs"): {
            **_listed(c.open, c.paste, c.save, c.undo),
            tr("Run"): _spelt(*c.run.shortcuts()[:2]),
            tr("Pause or resume"): _spelt(c.pause.shortcut()),
            tr("Step on or back"): _spelt(c.step.shortcut(), "Shift+F7"),
            **_listed(c.stop),
            tr("Replay"): _spelt("F9"),
            tr("Rename or remove a run"): _spelt("F2", "Del"),
        },
    }


class ShortcutList(QDialog):
    def __init__(self, parent: QWidget, commands: Commands) -> None:
        super().__init__(parent)
        self.setWindowTitle(button_text(commands.shortcuts))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        columns = stack(None, horizontal=True, gap=5 * GAP)
        for heading, keys in _groups(commands).items():
            columns.addLayout(form := QFormLayout(horizontalSpacing=2 * GAP, verticalSpacing=GAP))
            form.addRow(label(heading, "title"))
            for meaning, key in keys.items():
                form.addRow(label(meaning), label(key, "formula"))
        close = QPushButton(tr("Close"))
        close.clicked.connect(self.close)
        whole = stack(self, gap=2 * GAP)
        whole.setContentsMargins(*[2 * GAP] * 4)
        whole.addLayout(columns)
        whole.addWidget(close, 0, Qt.AlignmentFlag.AlignRight)
