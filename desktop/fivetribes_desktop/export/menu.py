"""What can be done with a card's content: its table or its picture, saved or copied."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, Qt
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QMenu, QWidget

from fivetribes.translation import tr
from fivetribes.words import counted
from fivetribes_desktop.export.button import Subject
from fivetribes_desktop.export.destination import PICTURE_FORMATS, TABLE_FORMATS, ask_where
from fivetribes_desktop.export.notices import Teller
from fivetribes_desktop.export.pictures import Picture
from fivetribes_desktop.export.tables import copying, saving, table_in, table_of

_LEAST_PLOT = (720, 420)  # pixels, so that a small card's plot is still fit for a page

Act = Callable[[QWidget, str, Teller], None]  # given what is on show, and its title


class ExportMenu(QMenu):
    def __init__(self, button: QWidget, subject: Callable[[], Subject]) -> None:
        super().__init__(button)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._subject, self._teller = subject, Teller.under(button)
        if (shown := subject()) is None:
            self.addAction(tr("There is nothing to export yet")).setEnabled(False)
            return
        for text, act in getattr(shown[0], "exports", dict)().items():  # a view's own
            self._add(text, act)
        if table_in(shown[0]):
            self._add(tr("Save the &table as Excel or CSV…"), _save_table)
            self._add(tr("Copy the t&able"), _copy_table)
            self.addSeparator()
        self._add(tr("Save a &picture as PNG, SVG or PDF…"), _save_picture)
        self._add(tr("&Copy a picture"), _copy_picture)

    def _add(self, text: str, act: Act) -> None:
        self.addAction(text).triggered.connect(partial(_act, act, self._subject, self._teller))


def _act(act: Act, subject: Callable[[], Subject], teller: Teller) -> None:
    """It takes what is on show now, though a run may go on while the user picks a folder."""
    try:
        if (shown := subject()) is not None:
            act(*shown, teller)
    except Exception as error:  # it may be a plugin's
        teller.refuse(error)


def _save_table(widget: QWidget, title: str, teller: Teller) -> None:
    job = table_of(widget)

    def save(path: str) -> None:
        name, writing = Path(path).name, partial(saving, job, path, title)
        teller.notice().run(
            tr("Saving {name}…", name=name),
            writing,
            lambda rows: tr("Saved {rows} as {name}", rows=counted(rows, "row"), name=name),
        )

    ask_where(widget, tr("Save the table"), title, TABLE_FORMATS, save, teller.refuse)


def _save_picture(widget: QWidget, title: str, teller: Teller) -> None:
    picture = Picture.of(widget, title, _LEAST_PLOT)

    def save(path: str) -> None:
        name = Path(path).name
        teller.notice().run(
            tr("Saving {name}…", name=name),
            partial(picture.saving, path),
            lambda _: tr("Saved {name}", name=name),
        )

    ask_where(widget, tr("Save a picture"), title, PICTURE_FORMATS, save, teller.refuse)


def _copy_table(widget: QWidget, title: str, teller: Teller) -> None:
    job = table_of(widget)
    teller.notice().run(tr("Copying…"), partial(copying, job), _put_table)


def _copy_picture(widget: QWidget, title: str, teller: Teller) -> None:
    picture = Picture.of(widget, title, _LEAST_PLOT)
    teller.notice().run(tr("Copying…"), picture.bitmap, _put_picture)


def _put_table(copied: tuple[int, str, str]) -> str:
    (rows, plain, marked_up), data = copied, QMimeData()
    data.setText(plain)
    data.setHtml(marked_up)
    QGuiApplication.clipboard().setMimeData(data)
    return tr("Copied {rows}", rows=counted(rows, "row"))


def _put_picture(image: QImage) -> str:
    QGuiApplication.clipboard().setImage(image)
    return tr("Copied the picture")
