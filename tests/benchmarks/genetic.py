"""The genetic algorithm beside DEAP. Our time includes the random search that it is compared with."""

import math
import random
from functools import partial

import numpy as np

from benchmarks.harness import OURS, Job

PEER = "DEAP"


def ours(problem, size, population, generations, **more):
    import fivetribes

    parameters = {"problem.size": size, "population_size": population, "generations": generations, "tol": 0}
    return (
        lambda: fivetribes.fit("ga", problem=problem, parameters=parameters | more),
        lambda run: f"best value {run.summary['best_value']:.6g}",
    )


def rastrigin(box, tools, size):
    box.register("mate", tools.cxTwoPoint)  # of its operators, the quickest and the best here
    box.register("mutate", tools.mutGaussian, mu=0, sigma=0.5, indpb=1 / size)
    return (
        lambda: [random.uniform(-5.12, 5.12) for _ in range(size)],
        lambda x: sum(10 + each * each - 10 * math.cos(2 * math.pi * each) for each in x),
    )


def onemax(box, tools, size):
    box.register("mate", tools.cxTwoPoint)
    box.register("mutate", tools.mutFlipBit, indpb=1 / size)
    return lambda: random.choices((0, 1), k=size), sum


def tsp(box, tools, size):
    places = np.random.default_rng(0).uniform(0, 1000, (size, 2))
    between = np.linalg.norm(places[:, None] - places, axis=2).tolist()
    box.register("mate", tools.cxOrdered)
    box.register("mutate", tools.mutInversion)
    return (
        lambda: random.sample(range(size), size),
        lambda tour: sum(between[tour[at - 1]][tour[at]] for at in range(size)),
    )


def peer(problem, size, population, generations, **_):
    from deap import algorithms, base, creator, tools

    creator.create("Fitness", base.Fitness, weights=(1.0 if problem is onemax else -1.0,))
    creator.create("Member", list, fitness=creator.Fitness)
    box = base.Toolbox()
    founder, score = problem(box, tools, size)
    box.register("evaluate", lambda member: (score(member),))
    box.register("select", tools.selTournament, tournsize=3)

    def work():
        random.seed(0)
        members, best = [creator.Member(founder()) for _ in range(population)], tools.HallOfFame(1)
        algorithms.eaSimple(members, box, 0.7, 0.3, generations, halloffame=best, verbose=False)
        return best[0]

    return work, lambda best: f"best value {score(best):.6g}"


def job(name, problem, size, population=200, generations=200, floor=None, **more):
    contenders = {
        OURS: partial(ours, problem.__name__, size, population, generations, **more),
        PEER: partial(peer, problem, size, population, generations),
    }
    return Job(f"GA, {name}", contenders, {PEER: floor} if floor else {})


JOBS = [
    job("Rastrigin-30, 200 x 200", rastrigin, 30, floor=20),
    job("with an elite of 20", rastrigin, 30, elitism=20),
    job("small: 20 x 50", rastrigin, 2, 20, 50),
    job("wide: 300 numbers", rastrigin, 300),
    job("ten times the population", rastrigin, 30, 2000),
    job("200 bits", onemax, 200),
    job("a tour of 100 cities", tsp, 100),
]
