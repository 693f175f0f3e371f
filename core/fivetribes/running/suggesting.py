"""Which algorithms a table most likely calls for."""

from fivetribes.contract.plugin import Plugin
from fivetribes.data.table import Table
from fivetribes.data.table_items import holds_orders
from fivetribes.running import series


def likeliest_first(plugins: list[Plugin], source: object) -> list[Plugin]:
    """Unless a target was named, miners lead for order lines. With no target at all, clustering does."""
    if isinstance(source, Table):
        if (source.target is None or source.target_guessed) and holds_orders(source):
            return sorted(plugins, key=lambda plugin: "itemsets" not in plugin.tasks)
        if source.target is None:
            plugins = sorted(plugins, key=lambda plugin: plugin.tasks[0] != "clustering")
    return series.likeliest_first(plugins, source)
