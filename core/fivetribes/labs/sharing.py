"""Writing what every user of the computer will read."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from fivetribes.contract.folders import READABLE_UMASK
from fivetribes.errors import InputError
from fivetribes.translation import tr


@contextmanager
def for_all_users(place: Path) -> Iterator[None]:
    usual = os.umask(READABLE_UMASK)
    try:
        yield
    except OSError as error:
        how = (
            tr("in a terminal opened with “Run as administrator”")
            if sys.platform == "win32"
            else tr("with sudo")
        )
        raise InputError(
            tr(
                "{place} could not be written: {strerror}. Run this {how}, or leave out --all-users.",
                place=place,
                strerror=error.strerror or error,
                how=how,
            )
        ) from None
    finally:
        os.umask(usual)


def refuse_private_installation() -> None:
    if sys.platform == "win32":
        return
    for needed in (Path(sys.prefix), Path(sys.executable).parent, Path(sys.executable).resolve().parent):
        for folder in (*reversed(needed.parents), needed):
            if not folder.stat().st_mode & 0o011:
                raise InputError(
                    tr(
                        "Other users cannot enter {folder}, so they could not start this copy. "
                        "Install both Python and Five Tribes in a shared place, such as /opt.",
                        folder=folder,
                    )
                )
