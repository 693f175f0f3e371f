"""The kinds of computer that a folder of wheels can be made for, as uv, pip and Python each name them."""

import platform
import re
import sys
from dataclasses import dataclass

from fivetribes.errors import InputError, unknown_name
from fivetribes.translation import tr

MACOS = "14.0"  # the oldest that Qt's wheels run on


@dataclass(frozen=True)
class Target:
    title: str
    triple: str  # for uv
    tags: tuple[str, ...]  # for pip, best first
    system: str  # `sys.platform`
    machine: str  # `platform.machine()`, in lower case


def _linux(machine: str, glibc: int) -> Target:
    # pip does not take one glibc version to cover the older ones, except by the early names.
    tags = (*(f"manylinux_2_{n}_{machine}" for n in range(glibc, 4, -1)), f"manylinux2014_{machine}")
    title = tr("Linux on {machine} (glibc 2.{glibc} or later)", machine=machine, glibc=glibc)
    return Target(title, f"{machine}-manylinux_2_{glibc}", tags, "linux", machine)


TARGETS = {
    "windows": Target(tr("64-bit Windows"), "x86_64-pc-windows-msvc", ("win_amd64",), "win32", "amd64"),
    "macos": Target(
        tr("macOS {macos} or later on Apple silicon", macos=MACOS),
        "aarch64-apple-darwin",
        (f"macosx_{MACOS.replace('.', '_')}_arm64",),
        "darwin",
        "arm64",
    ),
    "linux": _linux("x86_64", 34),
    "linux-arm": _linux("aarch64", 39),
}


def target_named(name: str | None) -> Target:
    """This computer's kind, where none is named."""
    if name is not None:
        if name.lower() not in TARGETS:
            raise unknown_name("platform", name, TARGETS)
        return TARGETS[name.lower()]
    for target in TARGETS.values():
        if target.system == sys.platform and platform.machine().lower() == target.machine:
            return target
    raise InputError(
        tr("Say what the lab runs, with --platform and one of: {targets}.", targets=", ".join(TARGETS))
    )


def python_named(version: str | None) -> str:
    """Such as "3.12": all its patch releases take the same wheels."""
    if version is None:
        return f"{sys.version_info.major}.{sys.version_info.minor}"
    if not (parts := re.fullmatch(r"3\.([0-9]{1,2})(\.[0-9]+)?", version)) or int(parts[1]) < 11:
        raise InputError(
            tr("--python takes a version from 3.11 up, such as 3.12, not “{version}”.", version=version)
        )
    return f"3.{int(parts[1])}"
