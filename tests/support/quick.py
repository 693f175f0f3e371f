"""Settings that keep the tests of every algorithm short. They shorten a run without changing its kind."""

from fivetribes.contract.discovery import installed
from fivetribes.running.fit import algorithm_class
from support.samples import SAMPLE_FOR, sample_for

EVERY_JOB = [
    (plugin.id, sample_for(plugin.id, SAMPLE_FOR[task]))
    for plugin in installed().plugins.values()
    for task in plugin.tasks
]
_ENSEMBLES = {
    "random-forest": {"n_estimators": 5},
    "gradient-boosting": {"max_iter": 6, "learning_rate": 0.4},
}


def quick(plugin_id):
    return dict(algorithm_class(installed().find(plugin_id)).quick_settings) | _ENSEMBLES.get(plugin_id, {})
