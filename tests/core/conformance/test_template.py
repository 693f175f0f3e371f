"""`fivetribes plugins new`. The guide's test installs and checks what it writes."""

import runpy
import tomllib
from importlib.util import find_spec

import pytest
from flit_core.buildapi import build_wheel

from fivetribes.cli.commands import execute


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    "name",
    ["ridge", "my-ridge", "acme.Ridge_2", "岭回归", "class", "numpy", "json", "3d", "plugins", "fivetribes"],
)
def test_any_name_gives_a_package_that_builds_and_hides_nothing(name, tmp_path, monkeypatch):
    assert execute(["plugins", "new", name]) == 0
    monkeypatch.chdir(name)
    project = tomllib.loads((tmp_path / name / "pyproject.toml").read_text("utf-8"))["project"]
    module = project["entry-points"]["fivetribes"][name]
    assert find_spec(module) is None and not project["dependencies"]
    (plugin,) = runpy.run_path(f"{module}/__init__.py")["fivetribes_plugins"]()
    assert plugin.id == name and plugin.algorithm.startswith(f"{module}.algorithm:")
    assert build_wheel(str(tmp_path)).startswith(f"{module}-0.1.0")


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("CART", "already the id"),
        ("my ridge", "letters and digits"),
        ("../up", "letters and digits"),
        ('a"b', "letters and digits"),
        ("end.", "letters and digits"),
        ("", "letters and digits"),
        ("x" * 41, "up to 40"),
        ("nul", "Windows"),
    ],
)
def test_a_name_that_cannot_work_is_refused(name, words, tmp_path, capsys):
    assert execute(["plugins", "new", name]) == 2
    assert words in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_what_is_there_already_is_left_alone(tmp_path, capsys):
    (kept := tmp_path / "ridge" / "README.md").parent.mkdir()
    kept.write_text("mine")
    assert execute(["plugins", "new", "ridge"]) == 2
    assert "exists already" in capsys.readouterr().err
    assert list(kept.parent.iterdir()) == [kept] and kept.read_text() == "mine"
