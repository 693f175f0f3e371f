"""Which algorithms stand side by side at first, judged by their records alone."""

from collections.abc import Iterable
from contextlib import suppress

from fivetribes.contract.plugin import Plugin
from fivetribes.errors import InputError
from fivetribes.playground.sketch import Sketch
from fivetribes.running.tasks import task_for
from fivetribes.translation import marked

MOST_PANELS = 5
SCHOOLS = (
    marked("Trees and rules"),
    marked("Neural networks"),
    marked("Evolution"),
    marked("Bayesian"),
    marked("Similarity"),
)


def suited(plugins: Iterable[Plugin], task: str) -> list[Plugin]:
    """Those that can do the task on plain points."""
    table, able = Sketch(task).dealt().points.table(task), []
    for plugin in plugins:
        with suppress(InputError):
            task_for(plugin, table, task)
            able.append(plugin)
    return able


def ranked(plugins: Iterable[Plugin], task: str) -> list[Plugin]:
    """All that can do the task. Each school's most versatile leads, then those made for this task alone."""
    able = suited(plugins, task)
    leaders = [
        max(members, key=lambda plugin: (plugin.recommended, len(plugin.tasks)))
        for school in SCHOOLS
        if (members := [plugin for plugin in able if plugin.family == school])
    ]
    others = [plugin for plugin in able if plugin not in leaders]
    return leaders + sorted(others, key=lambda plugin: (plugin.baseline, len(plugin.tasks)))
