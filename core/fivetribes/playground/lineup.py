"""Which algorithms stand side by side at first, judged by their records alone."""

from collections.abc import Iterable

from fivetribes.contract.plugin import Plugin

MOST_PANELS = 5
SCHOOLS = ("Trees and rules", "Neural networks", "Evolution", "Bayesian", "Similarity")


def ranked(plugins: Iterable[Plugin], task: str) -> list[Plugin]:
    """All that can do the task. Each school's most versatile leads, then those made for this task alone."""
    able = [plugin for plugin in plugins if task in plugin.tasks]
    leaders = [
        max(members, key=lambda plugin: (plugin.recommended, len(plugin.tasks)))
        for school in SCHOOLS
        if (members := [plugin for plugin in able if plugin.family == school])
    ]
    others = [plugin for plugin in able if plugin not in leaders]
    return leaders + sorted(others, key=lambda plugin: (plugin.baseline, len(plugin.tasks)))
