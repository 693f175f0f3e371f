"""Where compiled kernels are kept between launches.

Loading one runs whatever its file says, so no folder is used that another ordinary user could write to.
"""

import hashlib
import os
import re
import sys
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path

import platformdirs

from fivetribes.contract.folders import can_write, make_private, open_to_others, refuge
from fivetribes.contract.processor import processor

_PRIMITIVES = Path(__file__).parent / "primitives"
_BORROWING = re.compile(rb'^KERNELS_FROM = "(.+)"', re.MULTILINE)


def shared_root() -> Path:
    """Inside the installation, so that it has the same owner and goes when that goes."""
    return Path(sys.prefix, "share", "fivetribes")


@cache
def folder_name(package: Path) -> Path:
    """Named after the package's sources, and all else that the machine code depends on.

    Numba notices only edits to a kernel's own file, and would run stale code when a helper changes. A package
    that calls another's kernels gives the way there in its `__init__.py`, as `KERNELS_FROM = "../other"`.
    """
    digest = hashlib.sha256(repr((package, _toolchain())).encode())
    if package != _PRIMITIVES:
        digest.update(folder_name(_PRIMITIVES).name.encode())
    for source in sorted(package.glob("*.py")):
        digest.update(text := source.read_bytes())
        for way in _BORROWING.findall(text) if source.stem == "__init__" else ():
            digest.update(folder_name((package / way.decode()).resolve()).name.encode())
    return Path("kernels", f"{package.name}-{digest.hexdigest()[:16]}")


@cache
def _toolchain() -> tuple[str | None, ...]:
    pretended = map(os.environ.get, ("NUMBA_CPU_NAME", "NUMBA_CPU_FEATURES", "NUMBA_ENABLE_AVX"))
    return sys.prefix, sys.version, version("numba"), processor(), *pretended


@cache
def shared_folder(package: Path) -> Path | None:
    """What an administrator compiled for this processor, if anything."""
    folder = (shared_root() / folder_name(package)).resolve()
    return folder if os.access(folder, os.R_OK | os.X_OK) and not open_to_others(folder) else None


@cache
def own_folder(package: Path) -> Path | None:
    """Where this user's kernels are written. None if there is nowhere, so that each launch compiles them."""
    moved = os.environ.get("FIVETRIBES_CACHE")
    usual = Path(moved).absolute() if moved else platformdirs.user_cache_path("fivetribes", appauthor=False)
    with suppress(OSError):
        return _claimed(usual / folder_name(package)) or _claimed(refuge() / folder_name(package))
    return None


def _claimed(folder: Path) -> Path | None:
    if not can_write(folder):
        return None
    folder = folder.resolve()
    with suppress(OSError):
        make_private(folder)
        return None if open_to_others(folder) else folder
    return None
