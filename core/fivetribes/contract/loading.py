"""From a plugin's record to its algorithm."""

from fivetribes.contract.algorithm import Algorithm
from fivetribes.contract.plugin import Plugin
from fivetribes.errors import NoPlugin
from fivetribes.lazy import load
from fivetribes.translation import tr


def algorithm_class(plugin: Plugin) -> type[Algorithm]:
    """Import a plugin's algorithm. If that fails, it is the plugin's problem alone."""
    try:
        found = load(plugin.algorithm)
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        why = f"{type(error).__name__}: {error}"
        raise _not_loaded(plugin, why) from error
    if not (isinstance(found, type) and issubclass(found, Algorithm)):
        raise _not_loaded(plugin, tr("{name} is no Algorithm.", name=plugin.algorithm))
    return found


def _not_loaded(plugin: Plugin, why: str) -> NoPlugin:
    absence = tr("could not be loaded: {why}", why=why)
    said = tr("The plugin “{plugin_id}” {absence}", plugin_id=plugin.id, absence=absence)
    return NoPlugin(said).because(plugin.id, absence.rstrip(".。"))
