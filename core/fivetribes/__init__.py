"""Five Tribes: open a data file, pick an algorithm and watch it learn.

The functions are for scripts; see docs/scripting.md. The classes are the plugin contract.
"""

from typing import TYPE_CHECKING

from fivetribes.lazy import lazy_exports

if TYPE_CHECKING:
    from fivetribes.cluster.settings import Cluster
    from fivetribes.contract.algorithm import (
        Accepts,
        Algorithm,
        Classifier,
        Field,
        Parameters,
        Progress,
        Regressor,
        Steps,
        Supervised,
    )
    from fivetribes.contract.beliefs import Beliefs
    from fivetribes.contract.candidates import Candidate, Traits
    from fivetribes.contract.challenge import EnvironmentSpec, ProblemSpec
    from fivetribes.contract.clustering import Clusterer, Clustering, Criterion
    from fivetribes.contract.environment import Agent, Environment, Policy
    from fivetribes.contract.model import Feature, Model
    from fivetribes.contract.plugin import Plugin, ViewSpec, hookimpl
    from fivetribes.contract.problem import Objective, Optimiser, Problem, Solution
    from fivetribes.contract.representation import Representation, Representer
    from fivetribes.contract.sequential import Forecaster, Tagger
    from fivetribes.contract.series import Series, SeriesForecaster
    from fivetribes.contract.spaces import Bits, Permutation, Reals
    from fivetribes.contract.theory import Theory
    from fivetribes.contract.transitions import Tables, Transitions
    from fivetribes.contract.working import Working
    from fivetribes.contract.world import World
    from fivetribes.data.baskets import Baskets
    from fivetribes.data.dataset import Dataset
    from fivetribes.data.facts import Facts
    from fivetribes.data.network import Network
    from fivetribes.data.readers import read
    from fivetribes.data.sequences import Sequences
    from fivetribes.data.table import Table
    from fivetribes.errors import InputError
    from fivetribes.running.comparing import compare
    from fivetribes.running.curves import learning_curve, validation_curve
    from fivetribes.running.fit import fit, tune
    from fivetribes.running.inner import Inner, Member
    from fivetribes.running.run import Run
    from fivetribes.running.sweep import sweep
    from fivetribes.storage.project import Project, load, save
    from fivetribes.translation import add_translations, marked, tr
    from fivetribes.wrapping.wrapper import Wrapper

_EXPORTS = {
    "cluster.settings": "Cluster",
    "contract.algorithm": "Accepts Algorithm Classifier Field Parameters Progress Regressor Steps Supervised",
    "contract.beliefs": "Beliefs",
    "contract.candidates": "Candidate Traits",
    "contract.challenge": "EnvironmentSpec ProblemSpec",
    "contract.clustering": "Clusterer Clustering Criterion",
    "contract.environment": "Agent Environment Policy",
    "contract.model": "Feature Model",
    "contract.plugin": "Plugin ViewSpec hookimpl",
    "contract.problem": "Objective Optimiser Problem Solution",
    "contract.representation": "Representation Representer",
    "contract.sequential": "Forecaster Tagger",
    "contract.series": "Series SeriesForecaster",
    "contract.spaces": "Bits Permutation Reals",
    "contract.theory": "Theory",
    "contract.transitions": "Tables Transitions",
    "contract.working": "Working",
    "contract.world": "World",
    "data.baskets": "Baskets",
    "data.dataset": "Dataset",
    "data.facts": "Facts",
    "data.network": "Network",
    "data.readers": "read",
    "data.sequences": "Sequences",
    "data.table": "Table",
    "errors": "InputError",
    "translation": "add_translations marked tr",
    "running.comparing": "compare",
    "running.curves": "learning_curve validation_curve",
    "running.fit": "fit tune",
    "running.inner": "Inner Member",
    "running.run": "Run",
    "running.sweep": "sweep",
    "storage.project": "Project load save",
    "wrapping.wrapper": "Wrapper",
}
_MODULES = {name: module for module, names in _EXPORTS.items() for name in names.split()}
__all__ = [*_MODULES]
__getattr__ = lazy_exports(__name__, _MODULES)


def __dir__() -> list[str]:
    """For completion in notebooks, which would otherwise see only what has been used."""
    return __all__
