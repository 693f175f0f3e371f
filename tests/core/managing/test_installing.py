"""Installing is offline, leaves the app's own packages alone, and changes nothing unless it all works."""

from contextlib import closing
from importlib.metadata import version

import pytest

from fivetribes import InputError
from fivetribes.managing.choices import origin_named, remove
from fivetribes.managing.installing import installing
from support.own_plugins import CRASH, HANG, files_under, light, source_of, wheel_of


def refused(home, path, said):
    before = files_under(home.path)
    with pytest.raises(InputError, match=said) as caught:
        home.install(path)
    assert files_under(home.path) == before
    return caught.value


def test_a_file_is_installed_upgraded_and_removed_without_losing_a_copy(home, tmp_path):
    (file := tmp_path / "mine.py").write_text(light("first"))
    assert str(home.install(file)) == "Installed “mine.py”, which supplies first."
    file.write_text("1 / 0")
    assert "line 1" in refused(home, file, "ZeroDivisionError").details
    file.write_text(light("second"))
    home.install(file)
    assert home.start()["mine.py"]["ids"] == ["second"]
    (other := tmp_path / "other.py").write_text(light("second"))
    refused(home, other, "“second”, which “mine.py” has")
    remove(origin_named("mine"))
    assert "mine.py" not in home.start()
    kept = {path.read_text() for path in files_under(home.path)}
    assert kept == {light("first"), light("second")}


@pytest.mark.parametrize(
    ("name", "code", "said"),
    [
        ("mine.py", CRASH, "its process"),
        ("mine.py", light("cart"), "repeats the id"),
        ("mine.py", light("mine", "'absent:Thing'"), "absent"),
        ("json.py", light("mine"), "Rename"),
        ("mine.zip", "", "not a wheel"),
        ("mine (1).whl", "", "not named as wheels are"),
        ("mine-1-py3-none-any.whl", "half a download", "cannot be read"),
    ],
)
def test_a_file_that_cannot_work_is_refused(home, tmp_path, name, code, said):
    (tmp_path / name).write_text(code)
    refused(home, tmp_path / name, said)


@pytest.mark.parametrize(
    ("made", "said"),
    [
        ({"needs": ["numpy<1"]}, f"numpy<1, but Five Tribes runs on numpy {version('numpy')}"),
        ({"needs": ["left-pad"]}, "left-pad, which is not installed"),
        ({"needs": ["remote @ file:///nowhere/remote.whl"]}, "never uses the network"),
        ({"plugin": False}, "not a Five Tribes plugin"),
        ({"name": "numpy"}, "already part of the Python environment"),
    ],
)
def test_a_wheel_that_cannot_work_is_refused_by_name(home, tmp_path, made, said):
    refused(home, wheel_of(tmp_path, **{"name": "acme"} | made), said)


def test_a_folder_that_cannot_be_built_here_is_refused(home, tmp_path):
    refused(home, tmp_path / "absent", "no file or folder")
    refused(home, tmp_path, "no pyproject.toml")
    refused(home, source_of(tmp_path, "acme", "unheard_of.api"), "Build a wheel")


def test_cancelling_changes_nothing_and_installs_take_turns(home, tmp_path):
    (file := tmp_path / "mine.py").write_text(HANG)
    with closing(installing(file)) as steps:
        assert [next(steps).stage for _ in range(3)] == ["Trying it"] * 3
        refused(home, file, "Another plugin is being installed")
    assert not files_under(home.path)


@pytest.mark.installs
def test_a_wheel_brings_only_what_is_missing_and_a_failed_upgrade_keeps_it(home, tmp_path, monkeypatch):
    monkeypatch.setenv("PIP_REQUIRE_HASHES", "1")  # the user's own settings play no part
    (shelf := tmp_path / "轮子 #1").mkdir()
    for number in ("1.0", "2.0+cpu", "3.0"):
        wheel_of(shelf, "helper", number, f"NUMBER = {number!r}", ["deeper"], plugin=False)
    wheel_of(shelf, "deeper", code="raise SystemExit", plugin=False, module="pandas")
    wheel_of(shelf, "numpy", "99", "raise SystemExit", plugin=False)
    code = "import helper, pandas\n" + light("acme").replace("'acme'", "'acme' + helper.NUMBER")
    needs = ["fivetribes", "numpy>=2", "helper<3", "absent; extra == 'more'"]
    folder = home.install(wheel_of(shelf, "acme", "1.0", code, needs)).origin.path
    assert not list(home.path.rglob("numpy*"))
    assert home.start()["acme"]["ids"] == ["acme2.0+cpu"]

    refused(home, wheel_of(shelf, "acme", "1.1", CRASH), "its process")
    refused(home, wheel_of(shelf, "rival", needs=["helper==1.0"]), "helper==1.0; another plugin uses helper")
    wheel_of(shelf, "greedy", needs=["numpy>90"], plugin=False)
    refused(home, wheel_of(shelf, "indirect", needs=["greedy"]), "numpy>90")
    refused(home, wheel_of(shelf, "shadow", module="scipy"), "“scipy” belongs to another")

    monkeypatch.syspath_prepend(folder)  # as in a window that has the old version loaded
    assert home.install(wheel_of(shelf, "acme", "2.0")).ids == ["acme"]
    assert list(home.path.rglob("acme-1.0.dist-info"))
    assert home.start()["acme"]["version"] == "2.0"


@pytest.mark.installs
@pytest.mark.parametrize("backend", ["flit_core.buildapi", "hatchling.build", "setuptools.build_meta"])
def test_a_source_folder_is_built_untouched_and_removed_whole(home, tmp_path, backend):
    before = files_under(source := source_of(tmp_path, "acme", backend))
    home.install(source)
    assert files_under(source) == before
    found = home.start()["acme"]
    assert (found["source"], found["version"], found["status"]) == ("package", "0.3", "loaded")
    remove(origin_named("acme"))
    assert not files_under(home.path)
