"""Finds the installed plugins. One that fails costs only itself."""

import logging
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from importlib.metadata import EntryPoint, entry_points

import pluggy

from fivetribes.contract import plugin as specification
from fivetribes.contract.plugin import API, FAMILIES, PROJECT, Plugin, ViewSpec
from fivetribes.errors import unknown_name

log = logging.getLogger(__name__)


@dataclass
class Catalogue:
    plugins: dict[str, Plugin] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)

    def find(self, plugin_id: str) -> Plugin:
        found = self.plugins.get(plugin_id) or self.plugins.get(plugin_id.lower())
        if found is None:
            raise unknown_name("algorithm", plugin_id, self.plugins)
        return found


@cache
def installed() -> Catalogue:
    return discover(entry_points(group=PROJECT))


def discover(points: Iterable[EntryPoint]) -> Catalogue:
    catalogue = Catalogue()
    # Our own come first, so that a stranger cannot take over a built-in id.
    for point in sorted(points, key=lambda point: not (point.dist and point.dist.name == PROJECT)):
        try:
            plugins = _plugins_of(point)
        except (Exception, SystemExit) as error:
            log.info("Plugin %s failed to load", point.name, exc_info=True)
            catalogue.problems.append(f"The plugin “{point.name}” could not be loaded: {error!r}")
            continue
        for plugin in plugins:
            if catalogue.plugins.setdefault(plugin.id, plugin) is not plugin:
                catalogue.problems.append(f"The plugin “{point.name}” repeats the id “{plugin.id}”.")
    rank = {family: position for position, family in enumerate(FAMILIES)}
    listed = sorted(catalogue.plugins.values(), key=lambda p: (rank.get(p.family, len(rank)), p.family))
    return Catalogue({plugin.id: plugin for plugin in listed}, catalogue.problems)


def _plugins_of(point: EntryPoint) -> list[Plugin]:
    # A manager per entry point: a shared hook call would stop at the first plugin that raises.
    manager = pluggy.PluginManager(PROJECT)
    manager.add_hookspecs(specification)
    manager.register(point.load(), point.name)
    answers = manager.hook.fivetribes_plugins()
    if not answers:
        raise TypeError("no fivetribes_plugins hook marked @hookimpl returned anything")
    plugins = [plugin for answer in answers for plugin in answer]
    for plugin in plugins:
        _check(plugin)
    return plugins


def _check(plugin: object) -> None:
    if not isinstance(plugin, Plugin):
        raise TypeError(f"the hook must return Plugin records, not {type(plugin).__name__}")
    if plugin.api != API:
        raise TypeError(f"it needs version {plugin.api} of the plugin API, and this is version {API}")
    if isinstance(plugin.tasks, str) or not plugin.tasks:
        raise TypeError("tasks must be a list of task names")
    texts = (plugin.id, plugin.title, plugin.family, plugin.summary, *plugin.tasks)
    if not all(isinstance(text, str) for text in texts):
        raise TypeError("id, title, family, summary and each task must be text")
    if not all(isinstance(view, ViewSpec) for view in plugin.views):
        raise TypeError("views must be ViewSpec records")
    code = (plugin.algorithm, plugin.panel, plugin.worker, *(view.widget for view in plugin.views))
    if not all(isinstance(each, str | type) for each in code):
        raise TypeError('algorithm, panel, worker and each widget must be a class or "module:Class"')
