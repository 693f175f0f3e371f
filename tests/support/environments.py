"""Our wheel, and a clean environment with it installed. Both are made once, for tests marked `installs`."""

import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
UV = os.environ.get("UV", "uv")  # `uv run` says where it is


def call(*command, status=0, **options):
    """Runs a program, which must end with this status."""
    done = subprocess.run(list(map(str, command)), capture_output=True, encoding="utf-8", **options)
    assert done.returncode == status, done.stdout + done.stderr
    return done


@dataclass(frozen=True)
class Environment:
    """It sees nothing of the checkout, and has user folders of its own. As uv made it, it has no pip."""

    folder: Path
    versions: Path  # those in uv.lock, as constraints

    @classmethod
    def create(cls, folder, versions):
        call(UV, "venv", "--python", sys.executable, folder / "venv")
        (folder / "home").mkdir()
        return cls(folder, versions)

    def program(self, name):
        return self.folder / "venv" / ("Scripts" if os.name == "nt" else "bin") / name

    @property
    def variables(self):
        dropped = ("PYTHON", "PYTEST", "VIRTUAL_ENV", "XDG_", "FIVETRIBES_")
        kept = {name: value for name, value in os.environ.items() if not name.startswith(dropped)}
        homes = dict.fromkeys(("HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA"), str(self.folder / "home"))
        return kept | homes | {"QT_QPA_PLATFORM": "offscreen"}

    def install(self, *requirements):
        python = self.program("python")
        call(UV, "pip", "install", "--python", python, "-c", self.versions, *requirements, cwd=self.folder)

    def run(self, name, *arguments, status=0, cwd=None, **variables):
        """Runs one of its programs, such as "fivetribes" or "python"."""
        program, variables = self.program(name), self.variables | variables
        return call(program, *arguments, status=status, cwd=cwd or self.folder / "home", env=variables)


@pytest.fixture(scope="session")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    call(UV, "build", "--wheel", "--out-dir", folder, ROOT)
    (built,) = folder.glob("*.whl")
    return built


@pytest.fixture(scope="session")
def locked_versions(tmp_path_factory):
    """With these, uv finds everything in the cache that it filled for the checkout's own environment."""
    path = tmp_path_factory.mktemp("locked") / "versions.txt"
    call(UV, "export", "--frozen", "--no-hashes", "--no-emit-project", "--output-file", path, cwd=ROOT)
    return path


@pytest.fixture(scope="session")
def environment(tmp_path_factory, wheel, locked_versions):
    """Shared, so a test may add to it but must not depend on what others have added."""
    made = Environment.create(tmp_path_factory.mktemp("environment"), locked_versions)
    made.install(wheel)
    return made
