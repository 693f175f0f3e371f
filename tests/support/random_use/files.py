"""The files that are opened and written, all in one temporary folder, and the dialogs that ask for them."""

import shutil
from contextlib import ExitStack, contextmanager
from pathlib import Path
from unittest.mock import patch

from PySide6.QtCore import QCoreApplication, Qt
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QFileDialog, QLineEdit

from support.image_folders import bars
from support.samples import SAMPLE

_FIXTURES = Path(__file__).parents[2] / "fixtures"
_SLOW_SAMPLES = {"digits", "breast-cancer"}
_OWN_DIALOGS = Qt.ApplicationAttribute.AA_DontUseNativeDialogs
_ODD_FILES = {
    "empty.csv": b"",
    "one-row.csv": b"a,b,c\n1,2,x\n",
    "one-class.csv": b"a,b,c\n" + b"".join(b"%d,7,x\n" % row for row in range(20)),
    "noise.csv": bytes(range(256)) * 4,
    "damaged.tribes": b"PK\x03\x04 and no more",
    "damaged.bif": b"network {",
    "damaged.toml": b"[[step",
    "cities.tsp": b"NAME: five\nTYPE: TSP\nDIMENSION: 5\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n"
    b"1 0 0\n2 4 1\n3 5 6\n4 1 5\n5 2 2\nEOF\n",
}


class Files:
    def __init__(self, folder, chance):
        self._chance, self._written = chance, folder / "written"
        inputs = shutil.copytree(_FIXTURES / "inputs", folder / "inputs")
        for name, content in _ODD_FILES.items():
            (inputs / name).write_bytes(content)
        shutil.copy(_FIXTURES / "projects" / "version-1.tribes", inputs)
        self._written.mkdir()
        self.pictures = bars(inputs / "bars")
        self.samples = [path for name, path in SAMPLE.items() if name not in _SLOW_SAMPLES]
        self.others = [*sorted(inputs.glob("[!.]*")), inputs / "gone.csv"]

    def any_input(self):
        return str(self._chance.choice(self._chance.choice([self.samples, self.others])))

    def any_project(self):
        return str(self._written / f"project {self._chance.randrange(4)}.tribes")

    def answer(self, dialog):
        """One that asks where an export goes."""
        if self._chance.random() < 0.2:
            return dialog.reject()
        dialog.selectNameFilter(self._chance.choice(dialog.nameFilters()))
        dialog.setDirectory(str(self._written))
        dialog.findChild(QLineEdit, "fileNameEdit").setText(f"export {self._chance.randrange(4)}")
        dialog.accept()

    @contextmanager
    def answering(self):
        """Dialogs that would block answer at once, and no other program is opened."""

        def or_cancelled(path):
            return path if self._chance.random() < 0.9 else ""

        with ExitStack() as stack:
            for owner, name, answer in (
                (QFileDialog, "getOpenFileName", lambda *_: (or_cancelled(self.any_input()), "")),
                (QFileDialog, "getSaveFileName", lambda *_: (self.any_project(), "")),
                (QFileDialog, "getExistingDirectory", lambda *_: or_cancelled(str(self.pictures))),
                (QDesktopServices, "openUrl", lambda _: True),
            ):
                stack.enter_context(patch.object(owner, name, answer))
            stack.callback(
                QCoreApplication.setAttribute, _OWN_DIALOGS, QCoreApplication.testAttribute(_OWN_DIALOGS)
            )
            QCoreApplication.setAttribute(_OWN_DIALOGS)
            yield
