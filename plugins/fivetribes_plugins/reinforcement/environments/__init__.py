"""Environments to learn in."""

from fivetribes.contract.challenge import EnvironmentSpec
from fivetribes.contract.plugin import ViewSpec
from fivetribes.translation import tr

_MAP = ViewSpec("Grid map", f"{__name__}.board_view:BoardView")


def _spec(
    id: str, title: str, code: str, summary: str, view: ViewSpec = _MAP, panel: str = "BoardPanel"
) -> EnvironmentSpec:
    return EnvironmentSpec(
        id,
        title,
        f"fivetribes.algorithms.reinforcement.environments.{code}",
        summary,
        views=[view],
        panel=panel and f"{__name__}.panels:{panel}",
        icon=f"fivetribes_resources:icons/{id}.svg",
    )


PLUGINS = [
    _spec(
        "grid-world",
        tr("Grid world"),
        "grid_world:GridWorld",
        tr("Paint a maze to be solved."),
        panel="GridPanel",
    ),
    _spec("cliff-walking", tr("Cliff walking"), "classics:CliffWalking", tr("Short way or safe way?")),
    _spec("frozen-lake", tr("Frozen lake"), "classics:FrozenLake", tr("Cross the slippery ice.")),
    _spec(
        "cart-pole",
        tr("Cart and pole"),
        "cart_pole:CartPole",
        tr("Keep the pole upright."),
        ViewSpec("Cart", f"{__name__}.cart_view:CartView"),
        panel="",
    ),
    _spec("random-walk", tr("Random walk"), "classics:RandomWalk", tr("What is each square worth?")),
    _spec(
        "gymnasium",
        "Gymnasium",
        "from_gymnasium:Gymnasium",
        tr("Taxi, Blackjack and others."),
        ViewSpec("Heat map", f"{__name__}.states_view:StatesView"),
        panel="",
    ),
]
