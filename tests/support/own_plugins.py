"""Plugins as users get them: files, wheels and source folders, and a home of one's own to put them in."""

import json
import subprocess
import sys
import zipfile

import pytest

from fivetribes.contract.algorithm import finish

_HOOK = """
from fivetribes import Plugin, hookimpl

@hookimpl
def fivetribes_plugins():
    return [Plugin({id!r}, "Mean of mine", ["regression"], {algorithm}, api={api})]
"""
_MEAN = """
import numpy as np
from fivetribes import Model, Progress, Regressor

class Level(Model):
    level: float
    def predict(self, X):
        return np.full(len(X), self.level)

class Mean(Regressor):
    def fit(self, data, rng):
        yield Progress()
        return Level(level=float(data.y.mean()))
"""
CRASH = "import ctypes; ctypes.string_at(0)\n"
HANG = "import time; time.sleep(600)\n"


def light(plugin_id, algorithm="'builtins:object'", api=1):
    """Quick to import, for tests that never run it."""
    return _HOOK.format(id=plugin_id, algorithm=algorithm, api=api)


def working(plugin_id):
    return _MEAN + light(plugin_id, "Mean")


def wheel_of(folder, name, version="1.0", code=None, needs=(), plugin=True, module=None):
    module, about = module or name, f"{name}-{version}.dist-info"
    lines = [f"Name: {name}", f"Version: {version}", *(f"Requires-Dist: {need}" for need in needs)]
    members = {
        f"{module}/__init__.py": light(name) if code is None else code,
        f"{about}/METADATA": "\n".join(["Metadata-Version: 2.1", *lines, ""]),
        f"{about}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        f"{about}/entry_points.txt": f"[fivetribes]\n{name} = {module}\n" * plugin,
        f"{about}/RECORD": "",
    }
    with zipfile.ZipFile(path := folder / f"{name}-{version}-py3-none-any.whl", "w") as archive:
        for member, text in members.items():
            archive.writestr(member, text)
    return path


def source_of(folder, name, backend):
    (folder / name / name).mkdir(parents=True)
    (folder / name / name / "__init__.py").write_text(light(name))
    (folder / name / "pyproject.toml").write_text(
        f'[build-system]\nrequires = []\nbuild-backend = "{backend}"\n'
        f'[project]\nname = "{name}"\nversion = "0.3"\ndescription = "x"\ndependencies = ["fivetribes"]\n'
        f'[project.entry-points.fivetribes]\n{name} = "{name}"\n'
    )
    return folder / name


def files_under(folder):
    paths = (path for path in folder.rglob("*") if path.is_file() and path.name != ".lock")
    return {path: path.read_bytes() for path in paths}


class Home:
    def __init__(self, path):
        self.path = path

    def put(self, name, code):
        (self.path / "plugins").mkdir(parents=True, exist_ok=True)
        (file := self.path / "plugins" / name).write_text(code, "utf-8")
        return file

    def install(self, path):
        from fivetribes.managing.installing import installing

        return finish(installing(path))

    def python(self, code):
        """In a new process, since loading plugins changes one for good."""
        program = f"import json, os, sys\nfrom fivetribes.contract.discovery import installed\n{code}"
        return subprocess.run([sys.executable, "-P", "-c", program], capture_output=True, encoding="utf-8")

    def start(self, first=""):
        """What `fivetribes plugins --json` would say, by name."""
        ended = self.python(
            f"{first}\nfrom fivetribes.managing.overview import overview\n"
            "print(json.dumps([entry.as_json() for entry in overview(installed())]))"
        )
        assert ended.returncode == 0, ended.stderr
        return {entry["name"]: entry for entry in json.loads(ended.stdout)}


@pytest.fixture
def home(tmp_path, monkeypatch):
    from fivetribes.contract.discovery import installed

    installed()  # so that this process keeps the plugins that other tests expect
    monkeypatch.setenv("FIVETRIBES_HOME", str(tmp_path / "家 home"))
    return Home(tmp_path / "家 home")
