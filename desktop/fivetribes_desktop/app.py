"""Opens the window."""

import logging
import signal
import sys
from types import TracebackType

from fivetribes_desktop import screen


def main(path: str | None = None) -> int:
    if problem := screen.obstacle():
        print(problem, file=sys.stderr)
        return 1

    # Imported only now: without its system libraries, importing Qt fails too.
    from PySide6.QtCore import QSettings
    from PySide6.QtWidgets import QApplication

    from fivetribes.contract.discovery import installed
    from fivetribes_desktop.log import describe_fault, start_logging
    from fivetribes_desktop.runtime import Collector
    from fivetribes_desktop.window.main_window import MainWindow
    from fivetribes_desktop.window.project.recovery import recovery_root

    start_logging()
    application = QApplication(sys.argv[:1])
    application.setApplicationName("Five Tribes")
    Collector(application)
    settings = QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "fivetribes", "window")
    window = MainWindow(installed(), settings, recovery_root())

    def report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        logging.getLogger(__name__).error("Unexpected fault", exc_info=error)
        window.banner.say(describe_fault("Five Tribes", error))

    sys.excepthook = report
    signal.signal(signal.SIGINT, lambda *_: window.close())
    window.show()
    window.prepare_in_background()
    if path is not None:
        window.open_file(path)
    return application.exec()
