"""A plugin's widget, laid out and painted as if it were on show."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QApplication, QWidget

from fivetribes.conformance.exam import Flaw
from fivetribes_desktop.report.camera import raising_from_slots
from fivetribes_desktop.workers.background import Background

Widget = TypeVar("Widget", bound=QWidget)


@contextmanager
def showing(kind: Any, base: type[Widget], argument: Any, size: tuple[int, int]) -> Iterator[Widget]:
    if not (isinstance(kind, type) and issubclass(kind, base)):
        name = f"{base.__module__}.{base.__name__}"
        raise Flaw(f"{getattr(kind, '__name__', kind)} is no {base.__name__}", f"Subclass `{name}`.")
    card = QWidget()
    card.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    card.resize(*size)
    with raising_from_slots():
        try:
            widget = kind(argument)
            widget.setParent(card)
            widget.resize(*size)
            card.show()
            yield widget
        finally:
            Background.finish_all()
            card.deleteLater()
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
