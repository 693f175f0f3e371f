"""RIPPER: an ordered list of rules, by sequential covering."""

from fivetribes.contract.plugin import Plugin, ViewSpec

PLUGINS = [
    Plugin(
        "ripper",
        "RIPPER",
        tasks=["classification"],
        algorithm="fivetribes.algorithms.rules.ripper.ripper:Ripper",
        family="Trees and rules",
        summary="Learns a short list of if-then rules, setting aside the rows that each one covers.",
        help="fivetribes_resources:help/ripper.md",
        views=(
            ViewSpec("Rules", f"{__name__}.listing:ListView"),
            ViewSpec("Covering", f"{__name__}.covering:CoveringView"),
            ViewSpec("Rows of the rule", f"{__name__}.rows:RowsView", reported=False),
            ViewSpec("Grow and prune", f"{__name__}.growth:GrowthView", "left"),
            ViewSpec("Description length", f"{__name__}.progress:LengthView", "left"),
            ViewSpec("Rows plotted", f"{__name__}.covering:SmallCoveringView", "right", reported=False),
            ViewSpec("Rows left", f"{__name__}.progress:LeftView", "right"),
        ),
    )
]
