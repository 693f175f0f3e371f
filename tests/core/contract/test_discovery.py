import subprocess
import sys
from importlib.metadata import EntryPoint, entry_points

import pytest

from fivetribes import InputError
from fivetribes.contract.discovery import discover, installed

BUILT_IN = {"id3", "c45", "cart", "perceptron", "mlp", "apriori", "fp-growth"}
HOOK = "from fivetribes import Plugin, hookimpl\n@hookimpl\ndef fivetribes_plugins():\n    "


def test_built_ins_come_through_entry_points_in_family_order():
    catalogue = installed()
    assert set(catalogue.plugins) >= BUILT_IN
    assert catalogue.problems == []
    assert next(iter(catalogue.plugins.values())).family == "Trees and rules"


def test_discovery_imports_nothing_heavy():
    code = "import sys; from fivetribes.contract.discovery import installed; installed(); print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "fivetribes_plugins.trees" in loaded
    assert not loaded & {"PySide6", "numba", "numpy", "scipy", "sklearn", "pandas", "pydantic"}


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("import no_such_module", "no_such_module"),
        ("raise SystemExit(3)", "SystemExit"),
        ("def broken(:", "SyntaxError"),
        ("x = 1", "hookimpl"),
        (HOOK + "raise RuntimeError('boom')", "boom"),
        (HOOK + "return Plugin('x', 'X', ['regression'], 'a:b')", "must return a list"),
        (HOOK + "return ['cart']", "Plugin records"),
        (HOOK + "return [Plugin('x', 'X', 'regression', 'a:b')]", "list of task names"),
        (HOOK + "return [Plugin('cart', 'Mine', ['regression'], 'a:b')]", "repeats the id"),
    ],
)
def test_a_broken_plugin_costs_only_itself(tmp_path, monkeypatch, source, said):
    (tmp_path / "faulty.py").write_text(source)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "faulty", raising=False)
    catalogue = discover([EntryPoint("faulty", "faulty", "fivetribes"), *entry_points(group="fivetribes")])
    sys.modules.pop("faulty", None)
    assert catalogue.plugins == installed().plugins
    assert len(catalogue.problems) == 1
    assert said in catalogue.problems[0]


def test_a_mistyped_id_gets_a_suggestion():
    with pytest.raises(InputError, match="Did you mean “fp-growth”"):
        installed().find("fpgrowth")
