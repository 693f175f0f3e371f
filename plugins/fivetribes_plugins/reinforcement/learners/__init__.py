"""Q-learning, SARSA and TD(λ)."""

from fivetribes.contract.plugin import Plugin, ViewSpec

_CODE = "fivetribes.algorithms.reinforcement.learners"
_ERROR = ViewSpec("Distance from the exact values", f"{__name__}.curves:ErrorView", "right")
_CONTROL_VIEWS = [
    ViewSpec("State values", f"{__name__}.values:ValuesView"),
    ViewSpec("Policy", "policy", reported=False),
    ViewSpec("Return per episode", f"{__name__}.curves:ReturnView", "left"),
    _ERROR,
]

PLUGINS = [
    Plugin(
        "q-learning",
        "Q-learning",
        tasks=["reinforcement"],
        algorithm=f"{_CODE}.control:QLearning",
        family="Reinforcement",
        summary="Learns the best way to act by trial and error, even while it explores.",
        help="fivetribes_resources:help/q-learning.md",
        views=_CONTROL_VIEWS,
    ),
    Plugin(
        "sarsa",
        "SARSA",
        tasks=["reinforcement"],
        algorithm=f"{_CODE}.control:Sarsa",
        family="Reinforcement",
        summary="Learns by trial and error, and allows for its own slips, so it keeps clear of danger.",
        help="fivetribes_resources:help/sarsa.md",
        views=_CONTROL_VIEWS,
    ),
    Plugin(
        "td-lambda",
        "TD(λ)",
        tasks=["reinforcement"],
        algorithm=f"{_CODE}.prediction:TDLambda",
        family="Reinforcement",
        summary="Learns what each state is worth under a given policy, from one guess to the next.",
        help="fivetribes_resources:help/td-lambda.md",
        views=[ViewSpec("Estimates and true values", f"{__name__}.values:ValuesView", "left"), _ERROR],
    ),
]
