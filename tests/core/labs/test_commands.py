"""What the lab commands do without an index."""

import pytest

from fivetribes import Plugin
from fivetribes.cli.commands import execute
from fivetribes.contract.discovery import installed
from fivetribes.errors import PluginFault
from fivetribes.labs import own_wheel
from fivetribes.labs.compiling import compile_ahead
from fivetribes.running.compiling import ready_mark


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["new", "--platform", "window"], "Did you mean “windows”"),
        (["new", "--python", "3.9"], "from 3.11 up"),
        (["new", "--plugin", "nowhere"], "neither a wheel nor a folder"),
        (["new", "--plugin", "used/my.whl"], "not named as a wheel"),
        (["used"], "already in use"),
        (["used/my.whl/new"], "could not be written"),
        (["new", "--index-url", "EMPTY"], "No set of wheels was found"),
    ],
)
def test_a_folder_that_cannot_be_made_leaves_nothing(tmp_path, monkeypatch, capsys, arguments, message):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("UV_OFFLINE", "1")
    (tmp_path / "used").mkdir()
    (tmp_path / "used" / "my.whl").touch()
    arguments = [each.replace("EMPTY", (tmp_path / "used").as_uri()) for each in arguments]
    assert execute(["lab", "bundle", *arguments]) == 2
    said = capsys.readouterr().err
    assert message in said or ("--index-url" in arguments and "needs uv" in said)
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["my.whl", "used"]


def test_no_plugin_can_stand_in_for_the_program(tmp_path, capsys):
    other = own_wheel.pack(tmp_path).rename(tmp_path / "fivetribes-99-py3-none-any.whl")
    assert execute(["lab", "bundle", str(tmp_path / "new"), "--plugin", str(other)]) == 2
    assert "Five Tribes itself" in capsys.readouterr().err


def test_compiling_for_all_is_refused_where_nobody_would_trust_it(tmp_path, monkeypatch, capsys):
    tmp_path.chmod(0o777)
    monkeypatch.setattr("fivetribes.labs.compiling.shared_root", lambda: tmp_path)
    assert execute(["lab", "compile", "--all-users"]) == 2
    assert "Ordinary users can change" in capsys.readouterr().err


def test_compiling_names_a_plugin_that_fails_and_does_the_rest(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "cracked").mkdir()
    (tmp_path / "cracked" / "__init__.py").write_text("import fivetribes.contract.kernels")
    monkeypatch.setattr("fivetribes.labs.compiling.own_folder", lambda package: tmp_path)
    good = installed().find("perceptron")
    work = compile_ahead([Plugin("cracked", "Cracked", ["regression"], "cracked:Nothing"), good], False)
    assert next(work) == [good] and ready_mark(good).exists()
    with pytest.raises(PluginFault, match="Cracked could not be compiled"):
        next(work)
