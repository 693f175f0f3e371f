"""Shifting, turning and stretching the training pictures a little, afresh in each epoch."""

from typing import NamedTuple

import numpy as np

from fivetribes.algorithms.neural.activations import ONE, ZERO
from fivetribes.contract.kernels import kernel

_SHARE_MOVED = 0.5  # the rest stay as they are, in case the exact pixel matters
_BENDING = 2  # an edge is half the picture from the centre, so this moves it about as far as a shift does


class Jitter(NamedTuple):
    height: int
    width: int
    moves: np.ndarray  # for each row, an affine map from a pixel's place to how far away its value is read


def no_jitter(height: int, width: int, rows: int) -> Jitter:
    return Jitter(height, width, np.zeros((rows, 2, 3), np.float32))


def shake(jitter: Jitter, amount: float, rng: np.random.Generator) -> None:
    """New moves, of up to about this share of the picture's size."""
    moves, side = jitter.moves, min(jitter.height, jitter.width)
    moves[:] = 2 * rng.random(moves.shape, np.float32) - 1
    moves[rng.random(len(moves)) >= _SHARE_MOVED] = 0
    moves *= np.float32(amount) * np.array([_BENDING, _BENDING, side], np.float32)


@kernel(fastmath={"contract"})
def warp(jitter: Jitter, row: int, inputs: np.ndarray, picture: np.ndarray) -> None:
    """Each value is blended from the four nearest. Beyond the edge, the edge goes on."""
    move, source, height, width = jitter.moves[row], inputs[row], jitter.height, jitter.width
    if not move.any():
        return
    channels = len(source) // (height * width)
    last_y, last_x = np.float32(height - 1), np.float32(width - 1)
    for y in range(height):
        for x in range(width):
            down, across = np.float32(y - last_y / 2), np.float32(x - last_x / 2)
            from_y = np.float32(y) + move[0, 0] * down + move[0, 1] * across + move[0, 2]
            from_x = np.float32(x) + move[1, 0] * down + move[1, 1] * across + move[1, 2]
            from_y, from_x = min(max(from_y, ZERO), last_y), min(max(from_x, ZERO), last_x)
            top, left = int(from_y), int(from_x)
            lower, further = from_y - np.float32(top), from_x - np.float32(left)
            below, right = np.uint64(width * channels * (lower > 0)), np.uint64(channels * (further > 0))
            for channel in range(channels):
                at = np.uint64((top * width + left) * channels + channel)
                upper = (ONE - further) * source[at] + further * source[at + right]
                under = (ONE - further) * source[at + below] + further * source[at + below + right]
                picture[np.uint64((y * width + x) * channels + channel)] = upper + lower * (under - upper)
