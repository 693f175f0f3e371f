import subprocess
import sys

from fivetribes import Plugin, Run
from fivetribes.contract.algorithm import finish
from fivetribes.contract.discovery import installed
from fivetribes.running.compiling import Compiler, ready_mark
from fivetribes.running.fit import algorithm_class
from fivetribes.running.tasks import TASKS
from support.samples import sample_for

PLUGINS = list(installed().plugins.values())

# Fails if a default run on real data has to compile anything that the rehearsal did not.
RUN_WITHOUT_COMPILING = """
import sys, fivetribes
from numba.core import event
from support.samples import source_of
with event.install_recorder("numba:compile") as compiled:
    for algorithm, sample in map(str.split, sys.argv[1:]):
        fivetribes.fit(algorithm, source_of(sample))
assert not compiled.buffer, {e.data["dispatcher"] for _, e in compiled.buffer}
"""
SAMPLES = {
    "classification": ["loans", "digits"],
    "regression": ["diabetes"],
    "labelling": ["sentences", "skies"],
    "forecasting": ["sentences", "skies"],
    "inference": ["bakery"],
    "relational": ["family", "streets"],
    "optimisation": ["sphere", "rastrigin", "onemax", "tsp"],
    "reinforcement": ["cliff-walking", "frozen-lake"],
    "clustering": ["iris", "loans"],
    "representation": ["iris", "loans"],
    "itemsets": ["shopping", "loans"],
}


def test_a_child_process_compiles_each_built_in(request):
    compiler = Compiler(PLUGINS)
    for plugin in PLUGINS:
        finish(compiler.waiting(Run(plugin, algorithm_class(plugin)(), TASKS[plugin.tasks[0]], None)))
        assert ready_mark(plugin) is None or ready_mark(plugin).exists()
    compiler.close()
    learners = [plugin for plugin in PLUGINS if ready_mark(plugin)]
    jobs = [
        f"{each.id} {sample_for(each.id, sample)}"
        for each in learners
        for task in each.tasks
        for sample in SAMPLES[task]
    ]
    command = [sys.executable, "-c", RUN_WITHOUT_COMPILING, *jobs]
    subprocess.run(command, cwd=request.config.rootpath / "tests", check=True)


def test_a_plugin_without_kernels_needs_no_child():
    plain = Plugin("acme.lms", "Least mean squares", ["regression"], "json.decoder:LMS")
    assert not Compiler([plain]).start(plain)
