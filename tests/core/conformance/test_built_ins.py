"""Every built-in algorithm keeps the contract. A new one is found through its entry point."""

import pytest

from fivetribes.contract.discovery import discover_built_ins
from fivetribes_desktop import screen


@pytest.mark.parametrize("plugin_id", discover_built_ins().plugins)
def test_it_passes_every_check(check_plugin, plugin_id):
    assert check_plugin(plugin_id).named("skipped") == (["panel", "views"] if screen.obstacle() else [])
