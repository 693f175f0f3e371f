"""Similarity: nearest neighbours and support vector machines."""

from fivetribes.contract.plugin import Plugin, hookimpl
from fivetribes_plugins.similarity import neighbours, self_training, svm


@hookimpl
def fivetribes_plugins() -> list[Plugin]:
    return [*neighbours.PLUGINS, *svm.PLUGINS, *self_training.PLUGINS]
