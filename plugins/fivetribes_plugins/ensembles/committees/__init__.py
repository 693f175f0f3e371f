"""Bagging, AdaBoost and stacking, around any learner."""

from fivetribes.contract.plugin import Plugin, ViewSpec

_CORE = "fivetribes.algorithms.ensembles.committees"
_TASKS = ["classification", "regression"]
_TREES = ViewSpec("Trees", f"{__name__}.members:MemberBrowser")

PLUGINS = [
    Plugin(
        "bagging",
        "Bagging",
        tasks=_TASKS,
        algorithm=f"{_CORE}.bagging:Bagging",
        family="Ensembles",
        summary="Runs one learner on many random samples of the rows, and averages the answers.",
        views=[
            ViewSpec("Decision surface", "surface", tasks=["classification"]),
            ViewSpec("Fitted curve", "surface", tasks=["regression"]),
            _TREES,
            ViewSpec("Out-of-bag error", f"{__name__}.errors:OutOfBagView", "left"),
            ViewSpec("Each member alone", f"{__name__}.errors:AloneView", "right"),
        ],
        help="fivetribes_resources:help/bagging.md",
    ),
    Plugin(
        "adaboost",
        "AdaBoost",
        tasks=_TASKS,
        algorithm=f"{_CORE}.adaboost:AdaBoost",
        family="Ensembles",
        summary="Runs one learner again and again, each time with more weight on the rows it got wrong.",
        views=[
            ViewSpec("Row weights", f"{__name__}.weights:WeightsView"),
            _TREES,
            ViewSpec("Error by round", f"{__name__}.errors:RoundsView", "left"),
            ViewSpec("Hardest rows", f"{__name__}.weights:HardestView", "right", reported=False),
        ],
        help="fivetribes_resources:help/adaboost.md",
    ),
    Plugin(
        "stacking",
        "Stacking",
        tasks=_TASKS,
        algorithm=f"{_CORE}.stacking:Stacking",
        family="Ensembles",
        summary="Runs several learners, and learns how far to trust each from rows that they did not see.",
        views=[
            ViewSpec("Learners", f"{__name__}.members:LearnersView"),
            ViewSpec("Error as learners join", f"{__name__}.errors:JoiningView", "left"),
            ViewSpec("Decision surface", "small-surface", "right", tasks=["classification"]),
            ViewSpec("Fitted curve", "small-surface", "right", tasks=["regression"]),
        ],
        help="fivetribes_resources:help/stacking.md",
    ),
]
