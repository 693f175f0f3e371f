"""The genetic algorithm, and the standard problems that show it at work."""

from fivetribes.contract.challenge import ProblemSpec
from fivetribes.contract.plugin import Plugin, ViewSpec
from fivetribes.translation import marked, tr

_CORE = "fivetribes.algorithms.evolution"
_FUNCTIONS = {
    "Sphere": tr("A smooth bowl: the easiest test."),
    "Rastrigin": tr("A bowl covered in regular pits."),
    "Rosenbrock": tr("A narrow, curving valley."),
    "Ackley": tr("A rippled plain with one deep hole."),
    "Griewank": tr("A wide bowl with fine ripples."),
    "Schwefel": tr("The best pit lies far from the next best."),
    "OneMax": tr("Set as many bits as possible."),
}

PLUGINS: list[object] = [
    Plugin(
        "ga",
        "Genetic algorithm",
        ["optimisation"],
        f"{_CORE}.genetic.ga:GeneticAlgorithm",
        family="Evolution",
        summary="Breeds a population of candidates, so that each generation is fitter than the last.",
        views=[
            ViewSpec("Population", f"{__name__}.population:PopulationView"),
            ViewSpec("Best solution", "solution"),
            ViewSpec("Best and mean fitness", f"{__name__}.curves:FitnessView", "left"),
            ViewSpec("Diversity", f"{__name__}.curves:DiversityView", "right"),
        ],
        recommended=True,
        help="fivetribes_resources:help/ga.md",
        tuning_method="genetic",
    ),
    ProblemSpec(
        "tsp",
        "Travelling salesman",
        f"{_CORE}.problems.tsp:TravellingSalesman",
        tr("The shortest round trip through all the cities."),
        views=[
            ViewSpec("Tour", f"{__name__}.tour:TourView"),
            ViewSpec("Stops", f"{__name__}.tour:StopsView"),
        ],
        panel=f"{__name__}.tour_panel:TourPanel",
        files=[".tsp"],
        table=marked("a table of coordinates"),
    ),
    *(
        ProblemSpec(name.lower(), name, f"{_CORE}.problems.functions:{name}", summary)
        for name, summary in _FUNCTIONS.items()
    ),
]
