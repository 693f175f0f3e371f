"""The user's own plugins load, and nothing that they do on import stops the app."""

import json
import os
import subprocess

import pytest

from fivetribes import InputError
from fivetribes.managing.choices import origin_named, remove, switch
from support.commands import PROGRAM
from support.own_plugins import CRASH, HANG, light, working

IMPATIENT = "from fivetribes.contract import trials; trials.SECONDS_AT_START = 2"


def command(*arguments):
    return subprocess.run([PROGRAM, *map(str, arguments)], capture_output=True, encoding="utf-8")


def counting(file):
    return f"open({str(file)!r}, 'a').write('x')\n"


def test_each_broken_plugin_costs_only_itself_and_says_why(home):
    broken = {
        "raises.py": ("1 / 0", "line 1"),
        "exits.py": ("import sys; sys.exit(0)", "SystemExit"),
        "leaves.py": ("import os; os._exit(0)", "ended early"),
        "interrupts.py": ("raise KeyboardInterrupt", "KeyboardInterrupt"),
        "base.py": ("raise BaseException('low')", "low"),
        "asks.py": ("input()", "EOFError"),
        "crashes.py": (CRASH, "crashes.py"),
        "later.py": (
            light("later", "'later:X'") + f"def __getattr__(n):\n  if n == 'X': {CRASH}",
            "stays off",
        ),
        "future.py": (light("future", api=2), "needs version 2"),
        "twin.py": (light("cart"), "repeats the id “cart”"),
        "two.dots.py": (light("dots"), "Rename the file"),
    }
    for name, (code, _) in broken.items():
        home.put(name, code)
    home.put("我的 plugin.py", "print('chatter')\n" + light("mine"))
    found = home.start()
    assert found["我的 plugin.py"]["ids"] == ["mine"]
    assert "cart" in found["fivetribes"]["ids"]
    for name, (_, said) in broken.items():
        assert (found[name]["status"], said in found[name]["errors"][0]) == ("failed", True), found[name]


def test_no_file_stands_in_for_a_module_that_the_app_uses_or_looks_for(home):
    for name in ("json", "numpy", "pyarrow"):
        home.put(f"{name}.py", light(name))
    ended = home.python(
        "print(*installed().problems, sep='\\n'); import numpy, importlib.util\n"
        "print(numpy.__file__, json.__file__, importlib.util.find_spec('pyarrow'))"
    )
    assert ended.stdout.count("Rename the file") == 3
    assert str(home.path) not in ended.stdout


def test_one_that_hangs_is_waited_for_once_and_again_when_enabled_or_changed(home, tmp_path):
    hangs = (
        counting(tries := tmp_path / "tries")
        + f"import os\nif not os.path.exists({str(tmp_path / 'well')!r}):\n"
    )
    home.put("slow.py", f"{hangs}    {HANG}{light('slow')}")
    assert "had not finished after 2 seconds" in home.start(IMPATIENT)["slow.py"]["errors"][0]
    (tmp_path / "well").touch()
    assert home.start()["slow.py"]["status"] == "failed"
    assert tries.read_text() == "x"
    switch(origin_named("slow"), True)
    assert home.start()["slow.py"]["status"] == "loaded"
    home.put("slow.py", CRASH)
    assert home.start()["slow.py"]["status"] == "failed"
    home.put("slow.py", light("slow"))
    assert home.start()["slow.py"]["status"] == "loaded"


def test_one_that_goes_bad_after_its_trial_is_left_off_at_the_next_start(home, tmp_path):
    bad = f"import os\nif os.path.exists({str(tmp_path / 'bad')!r}):\n    {CRASH}"
    home.put("fickle.py", counting(tmp_path / "tries") + bad + light("fickle"))
    assert home.start()["fickle.py"]["status"] == home.start()["fickle.py"]["status"] == "loaded"
    assert (tmp_path / "tries").read_text() == "xxx"  # one trial, two starts
    (tmp_path / "bad").touch()
    assert home.python("installed()").returncode != 0
    assert "stays off" in home.start()["fickle.py"]["errors"][0]


def test_one_that_passes_trials_but_ends_the_app_is_left_off_after_two_starts(home):
    home.put("sly.py", f"import sys\nif sys.argv[0] == '-c':\n    {CRASH}{light('sly')}")
    assert all(home.python("installed()").returncode for _ in range(2))
    for mark in home.path.rglob("*.loading"):
        os.utime(mark, (0, 0))  # or they might be those of starts that are under way
    assert "twice" in home.start()["sly.py"]["errors"][0]


def test_a_plugin_in_the_environment_is_guarded_and_switched_too(home, tmp_path, monkeypatch):
    (about := tmp_path / "acme-2.dist-info").mkdir()
    (about / "METADATA").write_text("Name: Acme_Tools\nVersion: 2\n")
    (about / "entry_points.txt").write_text("[fivetribes]\nacme = acme\n")
    (tmp_path / "acme.py").write_text(CRASH)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.syspath_prepend(tmp_path)
    found = home.start()["Acme_Tools"]
    assert (found["source"], found["version"], found["status"]) == ("environment", "2", "failed")
    (tmp_path / "acme.py").write_text(light("acme.mean"))
    assert home.start()["Acme_Tools"]["status"] == "loaded"
    switch(origin_named("acme-tools"), False)
    assert home.start()["Acme_Tools"]["status"] == "disabled"
    with pytest.raises(InputError, match="never changes"):
        remove(origin_named("acme.mean"))


def test_children_see_what_their_parent_saw(home):
    home.put("early.py", light("early"))
    home.put("broken.py", CRASH)
    ended = home.python(
        "import subprocess, pathlib\nfrom fivetribes.contract import discovery, home\n"
        "from fivetribes.managing.choices import origin_named, switch\n"
        "print(list(installed().plugins), flush=True)\nswitch(origin_named('early'), False)\n"
        f"(home.plugin_folder() / 'late.py').write_text({light('late')!r})\n"
        "code = 'from fivetribes.contract.discovery import *; print([*installed().plugins]); import early'\n"
        "subprocess.run([sys.executable, '-c', code], env=discovery.child_environment(), check=True)"
    )
    parent, child = ended.stdout.splitlines()
    assert ended.returncode == 0 and parent == child and "early" in child


def test_a_one_file_wrapper_is_found_by_its_child_process(home):
    home.put(
        "wraps.py",
        "from fivetribes import Wrapper\n"
        "class Half:\n    def fit(self, X, y): return self\n    def predict(self, X): return [0.5] * len(X)\n"
        "class Wrapped(Wrapper):\n    regressor = 'wraps:Half'\n" + light("half", "Wrapped"),
    )
    ended = home.python(
        "import fivetribes\ntable = fivetribes.read('sample:diabetes')\n"
        "print(set(map(float, fivetribes.fit('half', table).predict(table))))"
    )
    assert ended.stdout.strip() == "{0.5}", ended.stderr


def test_switching_off_and_safe_mode_run_no_code_and_keep_saved_runs_listed(home, tmp_path):
    home.put("mine.py", counting(tries := tmp_path / "tries") + working("my-mean"))
    assert command("run", "my-mean", "sample:diabetes", "--save", tmp_path / "work.tribes").returncode == 0
    tries.unlink()
    refused = command("run", "my-mean", "sample:diabetes", "--safe-mode")
    assert (refused.returncode, "safe mode" in refused.stderr) == (2, True)
    assert "switched off" in command("plugins", "disable", "my-mean").stdout
    listed = json.loads(command("plugins", "--json").stdout)[-1]
    assert (listed["name"], listed["enabled"], listed["ids"]) == ("mine.py", False, ["my-mean"])
    reason = home.python(
        f"import fivetribes; print(fivetribes.load({str(tmp_path / 'work.tribes')!r}).runs[0].reason)"
    )
    assert "is switched off" in reason.stdout
    assert not tries.exists()
    assert command("plugins", "enable", "mine").returncode == 0
    shown = command("plugins").stdout
    assert "Loaded" in shown.splitlines()[2] and "trust" in shown


def test_the_install_command_warns_and_keeps_tracebacks_for_those_who_ask(home, tmp_path):
    (file := tmp_path / "mine.py").write_text("1 / 0")
    ended = command("plugins", "install", file)
    assert (ended.returncode, "trust" in ended.stderr, "Traceback" in ended.stderr) == (2, True, False)
    assert "line 1" in command("plugins", "install", file, "--details").stderr


def test_a_home_that_cannot_be_used_stops_only_changes(home, tmp_path):
    home.path.write_text("not a folder")
    assert home.start()["fivetribes"]["status"] == "loaded"
    (tmp_path / "mine.py").write_text(light("mine"))
    with pytest.raises(InputError, match="FIVETRIBES_HOME"):
        home.install(tmp_path / "mine.py")


@pytest.mark.parametrize(("name", "said"), [("cart", "built in"), ("mien.py", "Did you mean “mine.py”")])
def test_only_a_third_party_plugin_can_be_named(home, name, said):
    home.put("mine.py", "")
    with pytest.raises(InputError, match=said):
        origin_named(name)
