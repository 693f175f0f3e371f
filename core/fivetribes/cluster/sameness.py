"""Makes sure that a worker runs the same plugin code as this computer. Otherwise its scores would mislead."""

import hashlib
import io
import pickle
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from fivetribes.contract.algorithm import Algorithm
from fivetribes.contract.discovery import installed
from fivetribes.errors import InputError
from fivetribes.running.fit import algorithm_class
from fivetribes.running.inner import plugins_behind
from fivetribes.translation import tr

Code = tuple[str, str]  # a plugin's name and digest, in types that the scheduler knows


class _Packer(pickle.Pickler):
    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.modules: set[str] = set()

    def reducer_override(self, value: Any) -> Any:
        self.modules.add((value if isinstance(value, type) else type(value)).__module__.partition(".")[0])
        for plugin in plugins_behind(value) if isinstance(value, Algorithm) else ():
            self.modules.add(algorithm_class(plugin).__module__.partition(".")[0])
        return NotImplemented


def pack(job: Any) -> tuple[bytes, dict[str, Code]]:
    """The job, and the code of the third-party plugins that it uses."""
    packer = _Packer(file := io.BytesIO())
    packer.dump(job)
    return file.getvalue(), {module: code for module, code in _codes().items() if module in packer.modules}


def require_same(needed: dict[str, Code]) -> None:
    """One that is missing altogether fails as it is imported."""
    for module, (name, digest) in _codes().items():
        if module in needed and needed[module][1] != digest:
            raise InputError(
                tr(
                    "A worker of the cluster has another version of the plugin “{name}”. "
                    "Install the same one everywhere, and restart the workers.",
                    name=name,
                )
            )


@cache  # a process keeps the code that it imported, whatever becomes of the files
def _codes() -> dict[str, Code]:
    origins = (outcome.origin for outcome in installed().outcomes if outcome.state == "loaded")
    strangers = (origin for origin in origins if origin.kind != "built-in")
    return {module: (origin.name, _digest(module)) for origin in strangers for module in origin.modules}


def _digest(module: str) -> str:
    if (spec := find_spec(module)) is None:  # only part of its plugin loaded
        return ""
    files = [file for each in spec.submodule_search_locations or () for file in Path(each).rglob("*.py")]
    if not files and spec.origin:
        files = [Path(spec.origin)]
    # Line endings and the order of files differ between systems.
    sources = sorted(file.read_bytes().replace(b"\r\n", b"\n") for file in files)
    return hashlib.sha256(b"\0".join(sources)).hexdigest()
