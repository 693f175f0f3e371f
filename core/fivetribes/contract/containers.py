"""The memory limits of Linux's control groups. A container is killed at its own, however much is free."""

import math
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

MEMBERSHIPS, GROUPS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")
_NO_LIMIT = 2**62  # version 1 writes a number above this
# By controller, which version 2 leaves blank: the limit, the use, and what begins the totals in memory.stat.
_FILES = {
    "": ("memory.max", "memory.current", ""),
    "memory": ("memory.limit_in_bytes", "memory.usage_in_bytes", "total_"),
}


def room_in_container() -> float:
    """The bytes left under the tightest limit; infinity where there is none."""
    room = math.inf
    for folder, (limit, use, total) in _groups():
        with suppress(OSError, ValueError):  # no such group here, or a limit of "max"
            unused = int((folder / limit).read_text()) - int((folder / use).read_text())
            if unused > _NO_LIMIT:
                continue
            figures = dict(map(str.split, (folder / "memory.stat").read_text().splitlines()))
            cached = sum(int(figures.get(total + name, 0)) for name in ("active_file", "inactive_file"))
            room = min(room, max(0, unused + cached))  # cached files give way
    return room


def _groups() -> Iterator[tuple[Path, tuple[str, str, str]]]:
    """This process's groups and those around them. Inside a container, its own may be the outermost."""
    with suppress(OSError):
        for line in MEMBERSHIPS.read_text().splitlines():
            _, controller, path = line.split(":", 2)
            if controller in _FILES:
                own = Path(path.lstrip("/"))
                yield from ((GROUPS / controller / each, _FILES[controller]) for each in (own, *own.parents))
