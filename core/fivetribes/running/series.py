"""When a run takes a table as a numeric series."""

from typing import Any

from fivetribes.contract.plugin import Plugin
from fivetribes.data.ordering import threads_of
from fivetribes.data.readers.python_series import series_frame
from fivetribes.data.series_columns import series_columns
from fivetribes.data.table import Table
from fivetribes.errors import InputError
from fivetribes.running import sequencing

FORM = "series"  # as `Plugin.suits` and `ViewSpec.sources` name it


def misfit(plugin: Plugin, table: Table) -> str:
    try:
        series_columns(table)
    except InputError as error:
        return str(error)
    return ""


def target_of(table: Table) -> str:
    return series_columns(table).value.name


def framed(plugin: Plugin, data: Any) -> Any:
    """Python's own forms of a series as a table, for an algorithm that forecasts numbers."""
    return series_frame(data) if FORM in plugin.suits else data


def framed_like(rows: Any, source: object) -> Any:
    """The same, for values that go with a run's series."""
    assert isinstance(source, Table)
    return series_frame(rows, target_of(source))


def is_for(plugin: Plugin, source: object) -> bool:
    """Whether, in forecasting, this algorithm would take the data as numbers and not as symbols."""
    return FORM in plugin.suits and ("symbols" not in plugin.suits or comes_first(plugin, source))


def comes_first(plugin: Plugin, source: object) -> bool:
    """Whether that is a likelier wish than tags or symbols, which a few whole numbers may also be."""
    if FORM not in plugin.suits or not isinstance(source, Table) or misfit(plugin, source):
        return False
    value = series_columns(source).value
    tagged = not sequencing.misfit(True, plugin, source) and not sequencing.lacks_tags(source)
    if tagged and (value is not source.target or sequencing.holds_sequences(source)):
        return False
    several = "symbols" in plugin.suits and threads_of(source)[0] is not None
    return not (value.looks_like_classes and (tagged or several))


def likeliest_first(plugins: list[Plugin], source: object) -> list[Plugin]:
    """Forecasters lead where a table holds only one column of numbers, with or without its dates."""
    forecasters = [plugin for plugin in plugins if comes_first(plugin, source)]
    if not (forecasters and isinstance(source, Table)):
        return sequencing.likeliest_first(plugins, source)
    found = series_columns(source)
    plain = found.are_all_of(source) and (len(found.timing) != 1 or found.timing[0].kind != "number")
    return sorted(plugins, key=lambda plugin: plugin not in forecasters) if plain else plugins
