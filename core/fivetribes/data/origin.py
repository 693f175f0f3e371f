"""Where some data came from and how it was read, so that it can be read again."""

from dataclasses import dataclass, field
from pathlib import Path
from stat import S_ISDIR
from typing import Any

Stamp = tuple[int, int]


@dataclass(frozen=True)
class Origin:
    path: str = ""  # absolute; empty for pasted cells
    pasted: tuple[str, ...] = ()  # their lines
    options: dict[str, Any] = field(default_factory=dict)  # the ReadOptions that were given
    stamp: Stamp | None = None  # of the file when it was read
    unused: tuple[str, ...] = ()  # the columns that the reader made neither inputs nor the target
    guess: str = ""  # the one that it made the target
    where: tuple[str, ...] = ()  # the conditions that rows have had to meet since
    picked: bool = False  # whether rows have been picked or weighed by hand since
    weights: str | None = None  # the column that has weighed the rows since

    @property
    def unchanged(self) -> bool:
        """Whether reading it again would give the same."""
        return not self.path or (self.stamp is not None and stamp_of(self.path) == self.stamp)


def stamp_of(path: str | Path) -> Stamp | None:
    """What changes when a file does; None if there is no such file."""
    try:
        status = Path(path).stat()
        if S_ISDIR(status.st_mode):  # a subfolder's time changes when it gains or loses a file
            times = [entry.lstat().st_mtime_ns for entry in Path(path).iterdir() if entry.is_dir()]
            return len(times), max(times, default=status.st_mtime_ns)
    except (OSError, ValueError):
        return None
    return status.st_size, status.st_mtime_ns
