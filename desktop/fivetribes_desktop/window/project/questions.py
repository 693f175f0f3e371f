"""Questions that stand between the user and lost work. None of them blocks the event loop."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget

from fivetribes.translation import tr

Role = QMessageBox.ButtonRole
Answer = Callable[[], object]


def ask(
    window: QWidget, question: str, detail: str, safe: Mapping[str, Answer], destructive: Mapping[str, Answer]
) -> None:
    """Enter gives the first safe answer, or else cancels, as Escape does."""
    box = QMessageBox(QMessageBox.Icon.NoIcon, "Five Tribes", f"{question}\n\n{detail}", parent=window)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    answers = {box.addButton(text, Role.AcceptRole): answer for text, answer in safe.items()}
    cancel = box.addButton(tr("Cancel"), Role.RejectRole)
    box.setDefaultButton(default := next(iter(answers), cancel))
    default.setProperty("look", "primary")
    default.style().polish(default)
    box.setEscapeButton(cancel)
    answers |= {box.addButton(text, Role.DestructiveRole): answer for text, answer in destructive.items()}

    def answered() -> None:
        if (answer := answers.get(box.clickedButton())) is not None:  # type: ignore[call-overload]
            answer()

    box.finished.connect(answered)
    box.open()
