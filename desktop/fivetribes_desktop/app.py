"""Opens the window."""

import logging
import os
import signal
import sys
from pathlib import Path
from types import TracebackType
from typing import NoReturn

from fivetribes.contract.home import SAFE_MODE
from fivetribes.language import VARIABLE
from fivetribes_desktop import screen


def main(path: str | None = None) -> int:
    if problem := screen.obstacle():
        print(problem, file=sys.stderr)
        return 1

    # Imported only now: without its system libraries, importing Qt fails too.
    from fivetribes_desktop.language import settle

    settle()

    from fivetribes.contract.discovery import installed
    from fivetribes.contract.folders import writable
    from fivetribes_desktop.log import describe_fault, start_logging

    start_logging()
    catalogue = installed()  # before Qt starts, as in the trial that each plugin has passed

    from PySide6.QtCore import QSettings
    from PySide6.QtWidgets import QApplication

    from fivetribes_desktop.runtime import Collector, use_plain_imports

    use_plain_imports()

    from fivetribes_desktop.window.main_window import MainWindow
    from fivetribes_desktop.window.project.recovery import recovery_root

    application = QApplication.instance() or QApplication(sys.argv[:1])  # a plugin may have made one
    application.setApplicationName("Five Tribes")
    QApplication.setDesktopFileName("fivetribes")  # where Wayland finds the icon
    Collector(application)
    usual = QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "fivetribes", "window")
    folder = writable(Path(usual.fileName()).parent, "settings")
    settings = QSettings(str(folder / "window.ini"), QSettings.Format.IniFormat)
    window = MainWindow(catalogue, settings, recovery_root())

    def report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        logging.getLogger(__name__).error("Unexpected fault", exc_info=error)
        window.banner.say(describe_fault("Five Tribes", error))

    sys.excepthook = report
    signal.signal(signal.SIGINT, lambda *_: window.close())
    window.show()
    window.prepare_in_background()
    if path is not None:
        window.open_file(path)
    leave, sys.exit = sys.exit, _stay
    try:
        status = application.exec()
    finally:
        sys.exit = leave
    if window.wants_restart:
        if window.commands.languages.switched:
            del os.environ[VARIABLE]
        workspace = window.keeper.workspace
        data = workspace.history.current.origin if workspace else None
        _start_again(window.keeper.path or (data if isinstance(data, str) else None))
    return status


def _stay(status: object = None, /) -> NoReturn:
    """In a slot or a paint event, SystemExit would skip `excepthook` and end the app with work unsaved."""
    raise RuntimeError(f"a plugin called sys.exit({status!r})")


def _start_again(file: Path | str | None) -> None:
    from PySide6.QtCore import QProcess

    os.environ.pop(SAFE_MODE, None)
    QProcess.startDetached(sys.executable, ["-P", "-m", "fivetribes", *([str(file)] if file else [])])
