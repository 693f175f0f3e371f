"""The pole on a cart of Barto, Sutton and Anderson (1983), seen through their 162 boxes.

The functions are plain Python that Numba can compile too, so the learners' kernel runs the same physics.
"""

from math import cos, radians, sin

import numpy as np

from fivetribes.contract.algorithm import Field
from fivetribes.contract.environment import Environment

Cart = tuple[float, float, float, float]  # position, speed, the pole's angle and its spin; metres and radians

TRACK_END, STEEPEST, TICK_SECONDS, HALF_POLE = 2.4, radians(12), 0.02, 0.5
WOBBLE = 0.05  # each of the four begins within this of zero
BOXES = (3, 3, 6, 3)
_GRAVITY, _FORCE, _POLE_MASS, _ALL_MASS = 9.8, 10.0, 0.1, 1.1
_DEGREE = radians(1)


def pushed(cart: Cart, action: int) -> tuple[Cart, bool]:
    """The cart a tick later, and whether that is the end. Action 0 pushes left, and 1 right."""
    position, speed, angle, spin = cart
    sine, cosine = sin(angle), cos(angle)
    thrust = ((_FORCE if action else -_FORCE) + _POLE_MASS * HALF_POLE * spin * spin * sine) / _ALL_MASS
    inertia = HALF_POLE * (4 / 3 - _POLE_MASS * cosine * cosine / _ALL_MASS)
    turning = (_GRAVITY * sine - cosine * thrust) / inertia
    speeding = thrust - _POLE_MASS * HALF_POLE * turning * cosine / _ALL_MASS
    position, angle = position + TICK_SECONDS * speed, angle + TICK_SECONDS * spin
    after = position, speed + TICK_SECONDS * speeding, angle, spin + TICK_SECONDS * turning
    return after, abs(position) > TRACK_END or abs(angle) > STEEPEST


def box_of(cart: Cart) -> int:
    position, speed, angle, spin = cart
    degrees, turning = angle / _DEGREE, spin / _DEGREE
    place = (position > -0.8) + (position > 0.8)
    pace = (speed > -0.5) + (speed > 0.5)
    lean = (degrees > -6) + (degrees > -1) + (degrees > 0) + (degrees > 1) + (degrees > 6)
    return ((place * 3 + pace) * 6 + lean) * 3 + (turning > -50) + (turning > 50)


class CartPole(Environment):
    step_limit: int = Field(
        500, ge=1, le=100_000, title="Step limit", description="Balancing for this long is a full success."
    )

    def counts(self) -> tuple[int, int]:
        return int(np.prod(BOXES)), 2

    def reset(self, rng: np.random.Generator) -> Cart:
        return tuple(rng.uniform(-WOBBLE, WOBBLE, 4).tolist())

    def step(self, state: Cart, action: int, rng: np.random.Generator) -> tuple[Cart, float, bool]:
        cart, fallen = pushed(state, action)
        return cart, 1.0, fallen

    def action_name(self, action: int) -> str:
        return "←→"[action]

    def observe(self, state: Cart) -> int:
        return box_of(state)
