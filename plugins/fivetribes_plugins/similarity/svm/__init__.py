"""Support vector machines."""

from fivetribes.contract.plugin import Plugin, ViewSpec

_CORE = "fivetribes.algorithms.similarity.svm"
_SPREADING = "fivetribes_plugins.similarity.spreading"
_MARGIN, _CURVES = f"{__name__}.margin:MarginView", f"{__name__}.convergence"

PLUGINS = [
    Plugin(
        "svm",
        "Support vector machine",
        tasks=["classification", "regression"],
        algorithm=f"{_CORE}.svm:SupportVectorMachine",
        family="Similarity",
        summary="Finds the boundary with the widest margin, or the flattest curve that stays near the rows.",
        views=[
            ViewSpec("Margin", _MARGIN, tasks=["classification"]),
            ViewSpec("Tube", _MARGIN, tasks=["regression"]),
            ViewSpec("Support vectors", f"{__name__}.vectors:VectorsView", reported=False),
            ViewSpec("Objective", f"{_CURVES}:ObjectiveView", "left"),
            ViewSpec("Optimality gap", f"{_CURVES}:GapView", "right"),
        ],
        help="fivetribes_resources:help/svm.md",
    ),
    Plugin(
        "s3vm",
        "Transductive SVM",
        tasks=["classification"],
        algorithm=f"{_CORE}.s3vm:TransductiveSVM",
        family="Similarity",
        summary="Learns from a few labels by steering the boundary clear of the rows that have none.",
        views=[
            ViewSpec("Labels spreading", f"{_SPREADING}:SpreadingView"),
            ViewSpec("Margin", _MARGIN),
            ViewSpec("Guessed labels", f"{_SPREADING}:GuessesView", reported=False),
            ViewSpec("Objective", f"{_CURVES}:TransductiveObjectiveView", "left"),
            ViewSpec("Labels switched", f"{_CURVES}:SwitchesView", "right"),
        ],
        help="fivetribes_resources:help/s3vm.md",
    ),
]
