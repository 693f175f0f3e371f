"""Our wheel, the generated package and the example, installed for real in a clean environment."""

import json
import shutil

import pytest

from support.environments import ROOT, Environment

TESTS = ROOT / "tests"
IDS = ("My.line-线", "acme.lasso", "acme.extra-trees")


@pytest.mark.installs
def test_installed_plugins_appear_in_the_window_and_pass_the_checks(tmp_path, wheel, locked_versions):
    environment = Environment.create(tmp_path, locked_versions)  # its own, since these plugins stay in it
    environment.install(wheel, "pytest", "pytest-qt")
    environment.run("fivetribes", "plugins", "new", IDS[0], cwd=tmp_path)
    environment.install(tmp_path / IDS[0], shutil.copytree(TESTS / "example_plugin", tmp_path / "example"))

    for plugin_id in IDS:
        report = json.loads(environment.run("fivetribes", "plugins", "check", plugin_id, "--json").stdout)
        assert {check["status"] for check in report["checks"]} == {"passed"}
    assert "2 passed" in environment.run("pytest", cwd=tmp_path / IDS[0]).stdout

    clicking = shutil.copy(TESTS / "support" / "clicking_through.py", tmp_path)  # away from our conftest
    said = environment.run("pytest", clicking, PYTHONPATH=str(TESTS), PLUGIN_IDS=" ".join(IDS))
    assert "1 passed" in said.stdout
