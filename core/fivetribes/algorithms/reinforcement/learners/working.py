"""The latest update of a Q-value, from the numbers that the kernel noted as it made it."""

from fivetribes.algorithms.reinforcement.learners.mind import SARSA, Mind, latest_states
from fivetribes.contract.working import Working, figure, term
from fivetribes.contract.world import World
from fivetribes.translation import tr


def update_working(world: World, mind: Mind) -> Working:
    now = mind.now[0]
    state, following = latest_states(mind)[-2:].tolist()
    action, before, reward, ahead = int(now["taken"]), now["before"], now["reward"], now["ahead"]
    actions = [*map(world.environment.action_name, range(world.actions))]
    places = [*map(world.environment.state_name, (state, following))]
    sentence = tr(
        "Move {number:,}, the last of this round: from {state} it took action {action}, "
        "earned {reward} and came to {following}.",
        number=int(now["steps"]),
        state=places[0],
        action=actions[action],
        reward=figure(reward),
        following=places[1],
    )
    if now["done"]:
        rule, target = "Q ← Q + α (r − Q)", figure(reward)
    else:
        rule = (
            "Q ← Q + α (r + γ Q(s′, a′) − Q)"
            if now["rule"] == SARSA
            else "Q ← Q + α (r + γ max Q(s′, ·) − Q)"
        )
        target = f"{figure(reward)} + {figure(now['discount'])} × {term(ahead)}"
    after = mind.learnt[state, action]
    numbers = f"{figure(before)} + {figure(now['learning_rate'])} × ({target} − {term(before)})"
    earlier = mind.learnt[[state, following]]
    earlier[: 1 + (state == following), action] = before
    rows = list(zip(actions, earlier[0], mind.learnt[state], earlier[1], strict=True))
    columns = (tr("Action"), tr("Q before"), tr("Q after"), tr("Next state's Q"))
    return Working(sentence, [rule, f"{numbers} = {figure(after)}"], columns, rows, action)
