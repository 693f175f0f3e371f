"""FOIL: first-order Horn clauses from facts and examples."""

from fivetribes.contract.plugin import Plugin, ViewSpec

PLUGINS = [
    Plugin(
        "foil",
        "FOIL",
        tasks=["relational"],
        algorithm="fivetribes.algorithms.rules.foil.foil:Foil",
        family="Trees and rules",
        summary="Learns a logic program that defines one relation by the others.",
        help="fivetribes_resources:help/foil.md",
        views=(
            ViewSpec("Program", f"{__name__}.program:ProgramView"),
            ViewSpec("Growth", f"{__name__}.growth:GrowthView"),
            ViewSpec("Graph", f"{__name__}.graph:GraphView"),
            ViewSpec("Derived facts", f"{__name__}.derived:DerivedView", reported=False),
            ViewSpec("Candidates for a literal", f"{__name__}.growth:CandidatesView", "left"),
            ViewSpec("Positive examples", f"{__name__}.coverage:CoverageView", "right"),
        ),
        recommended=True,
    )
]
