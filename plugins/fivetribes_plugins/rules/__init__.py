"""Rule learning: propositional and first-order."""

from dataclasses import replace

from fivetribes.contract.plugin import Plugin, hookimpl
from fivetribes_plugins.rules import foil, ripper


@hookimpl
def fivetribes_plugins() -> list[Plugin]:
    return [replace(plugin, order=1) for plugin in (*ripper.PLUGINS, *foil.PLUGINS)]  # after the trees
