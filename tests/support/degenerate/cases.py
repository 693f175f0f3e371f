"""The degenerate cases of each topic of the conformance checks."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np

from fivetribes import read
from fivetribes.conformance import corpora, networks
from fivetribes.conformance.challenges import Corridor, DarkCorridor, Valley
from fivetribes.data.readers import Pasted, read_table
from support.degenerate.tables import LARGEST, SPOILINGS, Spoiling, measurements, pictures, same, series


@dataclass(frozen=True)
class Case:
    make: Callable[[], Any]
    harmless: bool = False  # it must be learnt as well as the case named `ORDINARY`
    parameters: Mapping[str, Any] = field(default_factory=dict)


ORDINARY = "ordinary data"
# What is harmless to all others. Copies, weights and the number of columns are part of what density means.
CHANGED_BY = {
    "dbscan": ("duplicated rows", "weights times 3e+14"),
    "clique": ("duplicated columns", "some weights of zero"),
    "autoencoder": ("some weights of zero",),  # its quick settings leave too few steps for fewer rows
}


def _spoilt(make, target, wanted=lambda spoiling: True):
    return {
        name: Case(partial(make, spoiling, target != "numbers"), spoiling.harmless)
        for name, spoiling in {ORDINARY: Spoiling(), **SPOILINGS}.items()
        if spoiling.of in ("", target) and wanted(spoiling)
    }


def _few_labels(spoiling, classes):
    def target(y):
        return np.where(np.arange(len(y)) < 18, spoiling.target(y), np.nan)

    return measurements(replace(spoiling, target=target), classes)


def _sequences(*sequences):
    return Case(partial(read_table, [list(each) for each in sequences], sequences="lines"))


def _weighed_corpus(weight):
    return Case(lambda: corpora.corpus().with_weights(np.full(120, weight)))


def _facts(text):
    return Case(partial(read, Pasted(text, "facts.pl")))


def _network(smallest, **parameters):
    """A chain in which every first state is this rare."""

    def make():
        network = networks.random_network(6, parents=1, widths=[2])
        tables = np.resize([smallest, 1 - smallest], len(network.probabilities))
        return replace(network, probabilities=tables)

    return Case(make, parameters=parameters)


def _problems(form):
    settings = {f"scores times {scale}": {"scale": scale} for scale in (1e30, 1e306, -1e306, 1e-308)}
    settings |= {"two genes": {"size": 2}}
    if form == "reals":
        settings |= {f"bounds of {bound}": {"bound": bound} for bound in (1e30, 1e300, 1e-308)}
        settings |= {"the widest bounds": {"bound": LARGEST, "scale": 0}}
    return {name: Case(partial(Valley.configured, {"form": form, **each})) for name, each in settings.items()}


def _environments(kind):
    settings = {
        f"a reward of {size}": {"reward": size} for size in (1e30, 1e120, -1e120, 1e-308, 1e308, -1e308)
    }
    settings |= {"endless rewards of 1e120": {"reward": 1e120, "ends": False}, "one step": {"step_limit": 1}}
    return {
        name: Case(partial(kind.configured, {"step_limit": 20, **each})) for name, each in settings.items()
    }


_NO_TARGET = _spoilt(measurements, "classes", lambda spoiling: spoiling.target is same)
_SEQUENCES = {
    "two tokens": _sequences([("a", "A"), ("b", "B")]),
    "an empty sequence": _sequences([], [("a", "A"), ("b", "B")], [("b", "B")]),
    "only empty sequences": _sequences([], []),
    "copies with conflicting tags": _sequences(*[[("a", "A"), ("b", "B")], [("a", "B"), ("b", "A")]] * 3),
    "a tag with one token": _sequences(*[[("a", "A")] * 3] * 4, [("b", "B")]),
    "no symbol twice": _sequences(*([(f"{s}{t}", f"T{s}{t}") for t in range(3)] for s in range(4))),
    "nothing but gaps": Case(partial(corpora.corpus, gaps=1)),
    "weights of 1e308": _weighed_corpus(1e308),
}
_RARE = {f"v{n}": "s0" for n in range(5)}

DEGENERATE = {
    "classification": _spoilt(measurements, "classes"),
    "regression": _spoilt(measurements, "numbers"),
    "pictures": _spoilt(
        pictures, "classes", lambda spoiling: spoiling.inputs is same or not spoiling.harmless
    ),
    "semi-supervised classification": _spoilt(_few_labels, "classes"),
    "semi-supervised regression": _spoilt(_few_labels, "numbers"),
    "clustering": _NO_TARGET,
    "representation": _NO_TARGET,
    "labelling": _SEQUENCES,
    "forecasting": _SEQUENCES,
    "a numeric series": _spoilt(
        series, "numbers", lambda each: each.inputs is each.telling is same and each.weights is None
    ),
    "itemsets": {
        "no baskets": Case(list),
        "only empty baskets": Case(lambda: [[], []]),
        "two baskets": Case(lambda: [["a"], ["b"]]),
        "an item many times over": Case(lambda: [["a"] * 50] * 2),
        **{f"a table, {name}": replace(case, harmless=False) for name, case in _NO_TARGET.items()},
    },
    "relational": {
        "no background": _facts("+t(a). -t(b)."),
        "no examples": _facts("p(a)."),
        "conflicting examples": _facts("p(a). +t(a). -t(a)."),
        "copies": _facts("p(a). p(a). q(b). +t(a). +t(a). -t(b). -t(b)."),
        "extreme numbers": _facts(
            "v(a, 1e308). v(b, -1e308). v(c, 1e-308). v(d, 1e999). v(e, 1.7e308). +t(a). +t(e). -t(b). -t(c)."
        ),
        "no arguments": _facts("p. q(a). +t."),
    },
    "inference": {
        f"{way}, with evidence of chance {chance}": _network(chance, evidence=_RARE, inference=way)
        for way in ("exact", "loopy", "gibbs", "mean-field")
        for chance in (0, 1e-30, 1e-308)
    },
    "a network from a table": {name: replace(case, harmless=False) for name, case in _NO_TARGET.items()},
    "bits": _problems("bits"),
    "real numbers": _problems("reals"),
    "permutations": _problems("permutation"),
    "a state that is seen": _environments(Corridor),
    "a hidden state": _environments(DarkCorridor),
}
