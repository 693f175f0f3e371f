"""Each check can fail, and fails alone."""

import json
import os
import sys
from contextlib import closing
from pathlib import Path

import pytest

from fivetribes.conformance.checker import Checker
from fivetribes.contract.discovery import installed
from support.commands import PROGRAM
from support.environments import call

TESTS = Path(__file__).parents[2]


def announce(folder, name, *modules):
    about = folder / f"{name}-1.dist-info"
    about.mkdir()
    (about / "METADATA").write_text(f"Name: {name}\nVersion: 1\n")
    points = "".join(f"{module} = {module}\n" for module in modules)
    (about / "entry_points.txt").write_text(f"[fivetribes]\n{points}")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    announce(folder, "broken", "support.broken")
    announce(folder, "fivetribes_never_loads", "no_such_module")
    return folder


@pytest.fixture(scope="module")
def variables(site):
    return {"PYTHONPATH": os.pathsep.join(map(str, [site, TESTS])), "FIVETRIBES_HOME": str(site / "home")}


@pytest.fixture(scope="module")
def checker(site, variables):
    with pytest.MonkeyPatch.context() as patch, closing(Checker()) as made:
        patch.syspath_prepend(site)
        for name, value in variables.items():
            patch.setenv(name, value)
        installed.cache_clear()
        yield made
    installed.cache_clear()


@pytest.mark.parametrize("plugin_id", ["SoundPanel", "Choosy", "Compiling", "Sampler", "Counter"])
def test_a_sound_plugin_passes(checker, plugin_id):
    report = checker.check(plugin_id)
    assert len(report.named("passed")) == 8, str(report)
    assert ("two rows" in str(report)) == (plugin_id == "Choosy")  # refusals are listed


@pytest.mark.parametrize(
    ("plugin_id", "check", "words"),
    [
        ("Unseeded", "repeatable", "`model.level` was different the second time"),
        ("Shy", "repeatable", "different when it was watched"),
        ("ThreadBound", "repeatable", "different on 4 threads"),
        ("Sharing", "repeatable", "different with another run going on"),
        ("Reusing", "repeatable", "changed after `Progress` had handed the model over"),
        ("Scribbling", "inputs", "it changed `data.X`"),
        ("Dividing", "awkward", "With a constant target: The model's predictions are not finite"),
        ("Indexing", "awkward", "with size 1, at " + str(TESTS / "support" / "broken.py")),
        ("Fragile", "awkward", "With one row: its process ended early, with exit status 9"),
        ("Straying", "awkward", "With equal bounds: The optimiser gave the candidate"),
        ("Stubborn", "stop", "on 4,000 rows: Stop would have had to wait"),
        ("Unsavable", "saving", "`Level.extra` holds a value of type object"),
        ("Forgetful", "saving", "`predictions` was different after loading"),
        ("Deaf", "panel", "“rate”, which the algorithm never reads"),
        ("Patchy", "panel", "Running with “Way” changed: KeyError: 'sideways'"),
        ("LoosePanel", "panel", "Operating “Turbo”: no parameter changed"),
        ("SilentPanel", "panel", "did not say that it had changed"),
        ("OneWayPanel", "panel", "`set_values` did not bring its value back"),
        ("HastyView", "views", "before the first step: AttributeError"),
        ("LiveView", "views", "live: KeyError"),
        ("NostalgicView", "views", "loaded: LookupError"),
        ("BlankView", "views", "it shows nothing"),
        ("SmearingView", "views", "RuntimeError: no paint"),
        ("MisnamedView", "views", "no stock view “curve”. Did you mean “curves”?"),
        ("MisnamedWorker", "views", "“Wroker”"),
        ("CrashingView", "views", "Drawing “Own”, before the first step: its process"),
        ("Crashing", "learns", "With the default settings: "),
        ("Exiting", "learns", "SystemExit: 3"),
        ("Yieldless", "learns", "Yieldless.fit never yields"),
        ("Bare", "learns", "Bare.fit yielded nothing"),
        ("Stepless", "learns", "Write `Progress(step, total, metrics)`"),
        ("Eager", "learns", "Write `model=lambda: …`"),
        ("Wordy", "learns", "gave an array as “error”"),
        ("Fitless", "learns", "needs a method `fit(self, data, rng)`"),
        ("Modelless", "learns", "Modelless.fit returned nothing"),
        ("Mute", "learns", "needs a method `predict(self, X)`"),
        ("Columnar", "learns", "gave the shape (90, 1) and must give (90,)"),
        ("Narrow", "learns", "gave the shape (90, 2) and must give (90, 3)"),
        ("Fractional", "learns", "must give class codes"),
        ("Unnormalised", "learns", "do not add up to 1"),
        ("Defaultless", "learns", "“depth” has no default"),
        ("Misnamed", "learns", "“Suond”. Did you mean “Sound”?"),
        ("Dotted", "learns", "needs a colon"),
        ("Mistasked", "learns", "Did you mean “regression”?"),
        ("never-loads", "learns", "no_such_module"),
    ],
)
def test_a_broken_plugin_fails_one_check_and_is_told_why(checker, plugin_id, check, words):
    report = checker.check(plugin_id)
    assert report.named("failed") == [check], str(report)
    assert len(report.named("skipped")) == (7 if check == "learns" else 0)
    problems = [problem for result in report.results for problem in result.problems]
    assert any(words in problem.what for problem in problems), str(report)
    assert "To mend it: " in str(report)


def test_the_command_outlasts_a_plugin_that_hangs(variables):
    command = PROGRAM, "plugins", "check", "Hanging", "--timeout", 2, "--json"
    report = json.loads(call(*command, status=1, env=os.environ | variables).stdout)
    assert not report["passed"] and report["id"] == "Hanging"
    assert [check["status"] for check in report["checks"]] == ["failed", *["skipped"] * 7]
    assert "had not finished after 2 s" in report["checks"][0]["problems"][0]["what"]


def test_an_unknown_id_is_bad_input():
    assert "Did you mean “cart”?" in call(PROGRAM, "plugins", "check", "carts", status=2).stderr


def test_the_fixture_fails_a_test_with_the_report_and_costs_others_nothing(tmp_path, variables):
    (tmp_path / "test_it.py").write_text(
        "import sys\n"
        "def test_other():\n"
        "    ours = {name for name in sys.modules if name.startswith('fivetribes')}\n"
        "    assert len(ours) <= 4 and not {'numpy', 'pydantic'} & set(sys.modules)\n"
        "def test_it(check_plugin):\n"
        "    check_plugin('Yieldless')\n"
    )
    command = sys.executable, "-m", "pytest", "-p", "no:pytest-qt", "-p", "no:hypothesispytest"
    said = call(*command, status=1, cwd=tmp_path, env=os.environ | variables).stdout
    assert "1 failed, 1 passed" in said and "Yieldless.fit never yields" in said
