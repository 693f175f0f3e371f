"""FOIL on generated facts. No other relational learner installs with pip alone, so there is no peer."""

import random
from functools import partial

from benchmarks.harness import OURS, Job
from support.families import facts_of, graph, kinship, numbers, prolog


def kin(target, generations, couples, noise=0.0):
    world, rng = kinship(0, generations, couples), random.Random(0)
    listed = [pair for pair in sorted(world[target]) if rng.random() >= noise]
    return facts_of(world, target, positives=listed), facts_of(kinship(1, 6, 5), target)


def reach(nodes, edges):
    return facts_of(graph(0, nodes, edges), "reach", ["edge"]), facts_of(graph(1, 40, 50), "reach", ["edge"])


def even(count):
    return tuple(facts_of(numbers(each), "even", ["zero", "succ"]) for each in (count, 41))


def learning(make):
    import fivetribes

    facts, test = make()

    def quality(run):
        return f"{len(facts):,} facts, {run.model.caption()}, unseen F1 {run.scores['test']['f1']:.3f}"

    return partial(fivetribes.fit, "foil", facts, test=test), quality


def reading():
    from fivetribes.data.readers import Pasted, read

    text = prolog("edge", graph(0, 3, 3)["edge"] | {(f"n{n}", f"n{n // 2}") for n in range(100_000)})
    return partial(read, Pasted(text)), lambda facts: f"{len(facts):,} facts"


def job(name, make):
    return Job(f"FOIL, {name}", {OURS: partial(learning, make)})


JOBS = [
    job("ancestor in a large family", partial(kin, "ancestor", 7, 60)),
    job("uncle in a large family", partial(kin, "uncle", 7, 60)),
    job("reachability among 600 nodes", partial(reach, 600, 1000)),
    job("ancestor in a small family", partial(kin, "ancestor", 4, 2)),
    job("ancestor in a family ten times as large", partial(kin, "ancestor", 7, 600)),
    job("ancestor with 5% of the examples missing", partial(kin, "ancestor", 7, 60, 0.05)),
    job("even numbers to 4,000", partial(even, 4000)),
    Job("FOIL, reading Prolog", {OURS: reading}),
]
