"""Rule learning: propositional and first-order."""

from fivetribes.contract.plugin import Plugin, hookimpl
from fivetribes_plugins.rules import foil, ripper


@hookimpl
def fivetribes_plugins() -> list[Plugin]:
    return [*ripper.PLUGINS, *foil.PLUGINS]
