"""The cheap record through which a plugin announces an algorithm."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import pluggy

from fivetribes.translation import marked

PROJECT = "fivetribes"
API = 1  # raised when a change to the contract would break plugins written for the one before
hookspec = pluggy.HookspecMarker(PROJECT)
hookimpl = pluggy.HookimplMarker(PROJECT)

PICTURES = "pictures"  # in `Plugin.suits`: it classifies tables of pixels, and no others

# In the order that lists show them. A plugin may name a family of its own, which then follows these.
FAMILIES = (
    marked("Trees and rules"),
    marked("Ensembles"),
    marked("Neural networks"),
    marked("Evolution"),
    marked("Bayesian"),
    marked("Similarity"),
    marked("Regression"),
    marked("Clustering"),
    marked("Frequent itemsets"),
    marked("Reinforcement"),
)


@dataclass(frozen=True)
class ViewSpec:
    """A live view. `widget` is a stock view's name, a `"module:Class"` reference or the class.

    Views placed in "main" are tabs of the large card; "left" and "right" are the two small cards below.
    """

    title: str
    widget: str | type
    place: Literal["main", "left", "right"] = "main"
    tasks: Sequence[str] = ()  # empty: shown for every task
    reported: bool = True  # False keeps it out of reports, as suits a list of the data's own rows
    sources: Sequence[str] = ()  # kinds of data, such as "table"; empty: shown for every kind


@dataclass(frozen=True)
class Plugin:
    """One algorithm. Code is named by `"module:Class"` strings, so listing plugins imports none of it.

    A one-file plugin may give the classes themselves. `api` is the version of the contract that it was
    written for.

    Left empty, `panel` is a form made from the parameters, `worker` is a thread that steps the algorithm
    and `views` are the task's defaults. The window starts on a `recommended` one that suits the data.
    """

    id: str
    title: str
    tasks: Sequence[str]
    algorithm: str | type
    family: str = marked("Other")
    summary: str = ""
    views: Sequence[ViewSpec] = ()
    panel: str | type = ""
    worker: str | type = ""
    recommended: bool = False
    baseline: bool = False  # it is the naive guess, which comparisons show anyway
    api: int = 1
    # Which problems ("bits", "reals", "permutation") or environments ("tables") it can use, or `PICTURES`.
    # Empty: all.
    # A forecaster takes "symbols", unless it names "series" for numbers, or both.
    suits: Sequence[str] = ()
    help: str = ""  # Markdown, or a file of it named as "package:folder/page.md"
    order: int = 0  # within its family, higher numbers are listed later
    tuning_method: str = ""  # the method of tuning that this optimiser carries out, such as "genetic"
    aliases: Sequence[str] = ()  # other names that a search finds it by
    interpretable: bool = False  # its kernels also run as plain Python, so small data need not wait


@hookspec
def fivetribes_plugins() -> Sequence[object]:
    """Return a `Plugin` for each algorithm, and any `ProblemSpec` and `EnvironmentSpec` records."""
    return ()
