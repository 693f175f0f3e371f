"""Where compiled kernels are kept between launches."""

import hashlib
import os
import sys
from functools import cache
from pathlib import Path

import platformdirs


@cache
def cache_folder(package: Path) -> Path:
    """A per-user folder named after the package's sources.

    Numba notices only edits to a kernel's own file, and would run stale code when a helper changes.
    """
    digest = hashlib.sha256(f"{sys.prefix} {sys.version} {package}".encode())
    for source in sorted(package.glob("*.py")):
        digest.update(source.read_bytes())
    root = os.environ.get("FIVETRIBES_CACHE") or platformdirs.user_cache_dir("fivetribes", appauthor=False)
    return Path(root) / "kernels" / f"{package.name}-{digest.hexdigest()[:16]}"
