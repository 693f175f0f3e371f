"""Our own wheel, packed from the copy that is running. No index is ever asked for it by name."""

import csv
import hashlib
import io
from base64 import urlsafe_b64encode
from importlib.metadata import distribution
from importlib.util import find_spec
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from fivetribes.contract.plugin import PROJECT

_PACKAGES = ("fivetribes", "fivetribes_desktop", "fivetribes_plugins", "fivetribes_resources")


def pack(folder: Path) -> Path:
    """The same from a checkout as from an installed wheel."""
    ours = distribution(PROJECT)
    stem = f"{PROJECT}-{ours.version}"
    members = {name: path.read_bytes() for name, path in sorted(_files().items())}
    for name in ("METADATA", "WHEEL", "entry_points.txt"):
        members[f"{stem}.dist-info/{name}"] = (ours.read_text(name) or "").encode()
    record = f"{stem}.dist-info/RECORD"
    members[record] = _record(members, record)
    wheel = folder / f"{stem}-py3-none-any.whl"
    with ZipFile(wheel, "w") as archive:
        for name, content in members.items():
            member = ZipInfo(name)
            member.external_attr = 0o100644 << 16
            archive.writestr(member, content, ZIP_DEFLATED)
    return wheel


def _files() -> dict[str, Path]:
    found = {}
    for package in _PACKAGES:
        spec = find_spec(package)
        assert spec is not None and spec.origin is not None
        top = Path(spec.origin).parent
        for path in top.rglob("*"):
            name = path.relative_to(top.parent)
            if path.is_file() and "__pycache__" not in name.parts:
                found[name.as_posix()] = path
    return found


def _record(members: dict[str, bytes], own_name: str) -> bytes:
    rows = csv.writer(text := io.StringIO(), lineterminator="\n")
    for name, content in members.items():
        digest = urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
        rows.writerow([name, f"sha256={digest}", len(content)])
    rows.writerow([own_name, "", ""])
    return text.getvalue().encode()
