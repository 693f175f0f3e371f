"""Regression: linear models, adaptive splines and local fits."""

from fivetribes.contract.plugin import Plugin, hookimpl
from fivetribes_plugins.regression import linear, loess, mars


@hookimpl
def fivetribes_plugins() -> list[Plugin]:
    return [*linear.PLUGINS, *mars.PLUGINS, *loess.PLUGINS]
