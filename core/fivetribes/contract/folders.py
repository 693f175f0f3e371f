"""Folders on a computer that many people share, where a home may be read-only or missing."""

import os
import stat
import sys
import tempfile
from collections.abc import Collection
from contextlib import suppress
from functools import cache
from pathlib import Path

READABLE_UMASK = 0o022  # for what all users read: an administrator's own may hide files from everyone


def writable(wanted: Path, name: str) -> Path:
    """`wanted` if this user can write there, otherwise the folder `name` in `refuge()`. Neither is made."""
    with suppress(OSError):  # with no temporary folder either, the write itself says what is wrong
        return wanted if can_write(wanted) else refuge() / name
    return wanted


def can_write(folder: Path) -> bool:
    nearest = next((each for each in (folder, *folder.parents) if os.access(each, os.F_OK)), folder)
    return os.access(nearest, os.W_OK | os.X_OK) and nearest.is_dir()


@cache
def refuge() -> Path:
    """A private temporary folder that each launch finds again. Nobody can take its name beforehand."""
    user = "user" if sys.platform == "win32" else os.getuid()  # Windows gives each their own temporary folder
    prefix = f"fivetribes-{user}-"
    for folder in sorted(Path(tempfile.gettempdir()).glob(f"{prefix}*")):
        if _is_private(folder):
            return folder
    return Path(tempfile.mkdtemp(prefix=prefix))


def _is_private(folder: Path) -> bool:
    if sys.platform == "win32":
        return folder.is_dir()
    try:
        status = folder.lstat()
    except OSError:
        return False
    return status.st_uid == os.getuid() and stat.S_ISDIR(status.st_mode) and status.st_mode & 0o777 == 0o700


def make_private(folder: Path) -> None:
    """Make it and any missing parents so that only this user can enter them, whatever the umask."""
    for each in (*reversed(folder.parents), folder):
        if not each.is_dir():
            each.mkdir(0o700, exist_ok=True)


def open_to_others(folder: Path, for_everyone: bool = False) -> Path | None:
    """The path, if any, through which another ordinary user could change the files in a resolved `folder`.

    Whoever owns the installation is no ordinary user: they can change the program itself. `for_everyone`
    judges as the other users will, who do not trust this one.
    """
    if sys.platform == "win32":
        # Access lists are inherited, so these two are as safe as the user's files and the program's code.
        inside = any(folder.is_relative_to(each.resolve()) for each in (Path.home(), Path(sys.prefix)))
        return None if inside else folder
    owners = {0, Path(__file__).stat().st_uid} | (set() if for_everyone else {os.getuid()})
    try:
        return _first_open(folder, owners)
    except OSError:
        return folder


def _first_open(folder: Path, owners: Collection[int]) -> Path | None:
    chain = [each for each in (*reversed(folder.parents), folder) if each.exists()]
    for each in chain:
        status = each.lstat()
        # In a sticky folder such as /tmp others may add entries, but not replace those that are there.
        sticky = status.st_mode & stat.S_ISVTX and each != chain[-1]
        if status.st_uid not in owners or (_others_write(status) and not sticky):
            return each
    if chain[-1] == folder and folder.stat().st_mode & 0o011:
        for file in folder.iterdir():
            try:
                status = file.lstat()
            except FileNotFoundError:  # it was being written under a passing name
                continue
            if status.st_uid not in owners or _others_write(status):
                return file
    return None


def _others_write(status: os.stat_result) -> bool:
    group_writes = status.st_mode & stat.S_IWGRP and not _is_close_group(status.st_gid, status.st_uid)
    return bool(status.st_mode & stat.S_IWOTH or group_writes)


@cache
def _is_close_group(group_id: int, owner: int) -> bool:
    """That of the administrators, or the one that Linux gives each user to themselves."""
    assert sys.platform != "win32"
    import grp
    import pwd

    try:
        group, user = grp.getgrgid(group_id), pwd.getpwuid(owner).pw_name
    except KeyError:
        return False
    return group.gr_name == "admin" or (group.gr_name == user and set(group.gr_mem) <= {user})
