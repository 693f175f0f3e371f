"""The three ways to install, and a shared installation in the hands of ordinary users."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from zipfile import ZipFile

import pytest
from packaging.utils import parse_wheel_filename

from fivetribes.labs import own_wheel
from support.environments import ROOT, UV, Environment, call

pytestmark = pytest.mark.installs

NOBODY = 65534
TAUGHT = ("c45", "baseline", "perceptron")
PYTHON = f"{sys.version_info.major}.{sys.version_info.minor}"
PLUGIN = """
[project]
name = "acme"
version = "1"
dependencies = ["fivetribes", "six; sys_platform == 'win32'", "distro; sys_platform == 'linux'"]
[build-system]
requires = ["hatchling"]
build-backend = "hatchling.build"
"""


def learns(environment):
    said = environment.run("fivetribes", "run", "baseline", "sample:iris", "--json").stdout
    return json.loads(said)["scores"]["train"]["accuracy"] == pytest.approx(1 / 3)


def test_from_a_wheel(environment):
    assert learns(environment)


def test_from_a_git_url(tmp_path, locked_versions):
    """Of what git would take from this checkout, so that a needed file which it ignores is missed."""
    git = ["git", "--git-dir", tmp_path / "repository", "--work-tree", ROOT]
    call(*git, "init", "--quiet", cwd=ROOT)
    call(*git, "add", "--all", cwd=ROOT)
    call(*git, "-c", "user.name=a", "-c", "user.email=a@b", "commit", "--no-gpg-sign", "-m", "All", cwd=ROOT)
    environment = Environment.create(tmp_path, locked_versions)
    environment.install("--no-compile-bytecode", f"git+{(tmp_path / 'repository').as_uri()}")
    assert learns(environment)


def test_the_wheel_that_a_copy_packs_is_the_one_that_is_built(wheel, environment, tmp_path):
    def contents(path):
        with ZipFile(path) as archive:
            return {name: archive.read(name) for name in archive.namelist() if ".dist-info/" not in name}

    assert contents(own_wheel.pack(tmp_path)) == contents(wheel)
    code = "import pathlib, fivetribes.labs.own_wheel as w; w.pack(pathlib.Path())"
    environment.run("python", "-c", code, cwd=tmp_path)
    assert contents(tmp_path / wheel.name) == contents(wheel)


def assert_complete(folder, triple, python, *wanted):
    """Every wheel is needed, and nothing else is."""
    command = [UV, "pip", "compile", "-", "--no-index", "--no-cache", "--find-links", "wheels", "--no-header"]
    command += ["--python-platform", triple, "--python-version", python, "--no-annotate"]
    variables = os.environ | {"MACOSX_DEPLOYMENT_TARGET": "14.0"}
    pins = call(*command, input="\n".join(wanted), cwd=folder, env=variables).stdout.split()
    names = {parse_wheel_filename(path.name)[0] for path in (folder / "wheels").iterdir()}
    assert {pin.partition("==")[0] for pin in pins} == names
    return names


def test_a_windows_folder_with_a_plugin_and_the_cluster(tmp_path):
    (tmp_path / "acme" / "acme").mkdir(parents=True)
    (tmp_path / "acme" / "acme" / "__init__.py").touch()
    (tmp_path / "acme" / "pyproject.toml").write_text(PLUGIN)
    options = ["--platform", "windows", "--python", "3.13", "--cluster", "--plugin", "acme"]
    call(sys.executable, "-m", "fivetribes", "lab", "bundle", "机房 2", *options, cwd=tmp_path)
    folder = tmp_path / "机房 2"
    names = assert_complete(folder, "x86_64-pc-windows-msvc", "3.13", "fivetribes[cluster]", "acme")
    assert {"colorama", "tzdata", "pywin32", "distributed", "six"} <= names and "distro" not in names
    assert "py -3.13 install.py" in (folder / "README.txt").read_text("utf-8")
    if sys.platform != "win32":
        refusal = call(sys.executable, folder / "install.py", tmp_path / "here", status=2).stderr
        assert "is for 64-bit Windows" in refusal and not (tmp_path / "here").exists()


def test_a_macos_folder(tmp_path):
    options = ["--platform", "macos", "--python", "3.12"]
    call(sys.executable, "-m", "fivetribes", "lab", "bundle", tmp_path, *options)
    assert "pywin32" not in assert_complete(tmp_path, "aarch64-apple-darwin", "3.12", "fivetribes")


class Lab:
    """Installed by whoever runs the tests. Root's students are `nobody`; anyone else is their own."""

    def __init__(self, top):
        self.top, self.place = top, top / "五 tribes"
        self.user = {"user": NOBODY, "group": NOBODY, "extra_groups": []} if os.getuid() == 0 else {}

    def folder(self, mode=0o700):
        made = Path(tempfile.mkdtemp(dir=self.top))
        if self.user:
            os.chown(made, NOBODY, NOBODY)
        made.chmod(mode)
        return made

    def student(self, home, scratch, *arguments, status=0):
        variables = {"HOME": str(home), "TMPDIR": str(scratch), "QT_QPA_PLATFORM": "offscreen"}
        python = self.place / "bin" / "python"
        return call(python, "-m", *arguments, status=status, cwd=self.top, env=variables, **self.user)

    def lesson(self, home, scratch, *ids):
        report = json.loads(self.student(home, scratch, "support.lesson", *ids).stdout)
        assert report["views"] and report["autosaved"] and not report["banner"]
        assert "The lesson is over" in report["log"] and "Traceback" not in report["log"]
        assert not report["compiled"]
        packages = {file.parent.name for top in (home, scratch) for file in top.rglob("*.nb[ci]")}
        assert not [name for name in packages if name.startswith(("trees-", "neural-"))]  # nor did a child
        return report


@pytest.fixture(scope="module")
def lab():
    if sys.platform != "linux":
        pytest.skip("it relies on Linux's users and permissions")
    with tempfile.TemporaryDirectory() as top:  # others cannot enter pytest's own
        Path(top).chmod(0o755)
        lab = Lab(Path(top))
        python = _python_for_all(lab.user)
        call(sys.executable, "-m", "fivetribes", "lab", "bundle", lab.top / "folder")
        call(python, lab.top / "folder" / "install.py", lab.place, env={}, umask=0o077)
        home = {"HOME": str(lab.folder())}
        call(
            lab.place / "bin" / "fivetribes", "lab", "compile", "--all-users", *TAUGHT, env=home, umask=0o077
        )
        shutil.copytree(ROOT / "tests" / "support", lab.top / "support")
        call("chmod", "-R", "a+rX", lab.top / "support")
        call("chmod", "-R", "a-w", lab.place)
        yield lab
        call("chmod", "-R", "u+w", lab.top)


def _python_for_all(user):
    for python in (Path(sys.executable).resolve(), f"/usr/bin/python{PYTHON}"):
        try:
            subprocess.run([python, "-c", "import venv"], check=True, cwd="/", **user)
        except (OSError, subprocess.CalledProcessError):
            continue
        return python
    pytest.skip(f"no Python {PYTHON} here is open to other users")


def test_from_the_folder_a_student_compiles_nothing_in_a_whole_lesson(lab):
    home = lab.folder()
    report = lab.lesson(home, lab.folder(), *TAUGHT)
    assert Path(report["autosaved"][0]).is_relative_to(home)


@pytest.mark.parametrize("kind", ["read-only", "missing"])
def test_a_home_that_cannot_be_written(lab, kind):
    home, scratch = lab.folder(0o500) / ("gone" if kind == "missing" else ""), lab.folder()
    assert lab.lesson(home, scratch, "c45")["theme"] is None
    assert lab.lesson(home, scratch, "baseline")["theme"] == "dark"
    (refuge,) = scratch.glob("fivetribes-*-*")
    assert refuge.stat().st_mode & 0o777 == 0o700


def test_a_student_cannot_do_the_administrators_part(lab):
    said = lab.student(lab.folder(), lab.folder(), "fivetribes", "lab", "compile", "--all-users", status=2)
    assert "with sudo" in said.stderr


def test_a_user_with_neither_a_home_nor_an_account(lab):
    if not lab.user:
        pytest.skip("only root can become another user")
    scratch = lab.folder(0o1777)
    command = [lab.place / "bin" / "fivetribes", "run", "c45", "sample:iris", "--save", "iris.tribes"]
    call(*command, cwd=scratch, env={"TMPDIR": str(scratch)}, user=54321, group=54321, extra_groups=[])
    assert (scratch / "iris.tribes").exists()
