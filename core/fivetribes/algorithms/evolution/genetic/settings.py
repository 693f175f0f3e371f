"""The genetic algorithm's parameters."""

from typing import Literal

from fivetribes.contract.algorithm import Field
from fivetribes.contract.problem import Optimiser
from fivetribes.translation import tr_in


class GeneticSettings(Optimiser):
    population_size: int | None = Field(
        None,
        ge=2,
        le=100_000,
        title="Population",
        description="How many candidates live at once. Automatic is 200, or fewer where scoring is slow.",
    )
    generations: int | None = Field(
        None,
        ge=1,
        title="Generations",
        description="It ends after this many at most. Automatic is 500, more for long permutations, and "
        "fewer where scoring is slow.",
    )
    encoding: Literal["automatic", "binary", "gray", "real", "permutation"] = Field(
        "automatic",
        title="Encoding",
        description="How a candidate is written as genes. Numbers can be real, binary or Gray.",
        labels={
            "automatic": "Automatic",
            "binary": tr_in("encoding", "Binary"),
            "gray": "Gray code",
            "real": "Real",
            "permutation": "Permutation",
        },
    )
    selection: Literal["tournament", "rank", "roulette"] = Field(
        "tournament",
        title="Selection",
        description="How parents are chosen: the best of a few, by rank, or in proportion to fitness.",
        labels={"tournament": "Tournament", "rank": tr_in("selection", "Rank"), "roulette": "Roulette"},
    )
    tournament_size: int | None = Field(
        None,
        ge=1,
        le=1000,
        title="Tournament size",
        description="Larger ones favour the best more, and lose variety sooner.",
        if_none="Automatic",
        shown_when={"selection": ["tournament"]},
        advanced=True,
    )
    crossover: Literal[
        "automatic",
        "one-point",
        "two-point",
        "uniform",
        "mixed",
        "simulated-binary",
        "blend",
        "line",
        "differential",
        "order",
        "partially-mapped",
        "edge-assembly",
    ] = Field(
        "automatic",
        title="Crossover",
        description="How two parents make a child.",
        labels={
            "automatic": "Automatic",
            "one-point": "One-point",
            "two-point": "Two-point",
            "uniform": "Uniform",
            "mixed": "Mixed (numbers)",
            "simulated-binary": "Simulated binary (numbers)",
            "blend": "Blend (numbers)",
            "line": "Line (numbers)",
            "differential": "Differential (numbers)",
            "order": "Order (permutations)",
            "partially-mapped": "Partially mapped (permutations)",
            "edge-assembly": "Edge assembly (tours)",
        },
        advanced=True,
    )
    crossover_rate: float = Field(
        0.9,
        ge=0,
        le=1,
        title="Crossover rate",
        description="The chance that a child has two parents. Otherwise it begins as a copy of one.",
        advanced=True,
    )
    mutation: Literal["automatic", "flip", "gaussian", "reset", "inversion", "swap", "insertion"] = Field(
        "automatic",
        title="Mutation",
        description="How a child is changed at random.",
        labels={
            "automatic": "Automatic",
            "flip": "Flip (bits)",
            "gaussian": "Gaussian (numbers)",
            "reset": "Reset (numbers)",
            "inversion": "Inversion (permutations)",
            "swap": "Swap (permutations)",
            "insertion": "Insertion (permutations)",
        },
        advanced=True,
    )
    mutation_rate: float | None = Field(
        None,
        ge=0,
        le=1,
        title="Mutation rate",
        description="The chance that a gene changes, or for permutations that a child does.",
        advanced=True,
    )
    elitism: int | None = Field(
        None,
        ge=0,
        title="Elite",
        description="Children replace all but this many of the best. Left empty, each member lives until it "
        "has a child that is as good (crowding), which keeps more variety.",
        if_none="Each until its child is as good",
        advanced=True,
    )
    bits: int = Field(
        20,
        ge=1,
        le=52,
        title="Bits for each number",
        description="More bits give finer steps between the bounds.",
        shown_when={"encoding": ["binary", "gray"]},
        advanced=True,
    )
    tol: float | None = Field(
        None,
        ge=0,
        title="Tolerance",
        description="It ends once the best and the mean score differ by less than this. 0 never ends it.",
        advanced=True,
    )
