"""The conformance checks that need Qt. They run in the checker's child process, with no screen."""

from collections.abc import Callable
from functools import cache

from fivetribes.conformance.exam import Exam, Skipped
from fivetribes_desktop import screen


@cache
def window_checks() -> dict[str, Callable[[Exam], None]]:
    screen.leave()
    if problem := screen.obstacle():
        raise Skipped(problem)

    from PySide6.QtWidgets import QApplication

    from fivetribes_desktop import theme
    from fivetribes_desktop.conformance.panels import reaches
    from fivetribes_desktop.conformance.views import draws
    from fivetribes_desktop.runtime import Collector
    from fivetribes_desktop.style import apply_theme

    Collector(QApplication([]))
    apply_theme(theme.LIGHT)
    return {"panel": reaches, "views": draws}
