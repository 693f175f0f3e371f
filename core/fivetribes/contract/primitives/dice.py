"""Random numbers inside kernels, where NumPy's generator costs more to pass in than the work takes."""

from typing import Any

import numpy as np

from fivetribes.contract.kernels import inlined


def seed_from(rng: np.random.Generator) -> int:
    """For one call of a kernel."""
    return int(rng.bit_generator.random_raw()) >> 1


def stream_from(rng: np.random.Generator) -> np.ndarray:
    """For `roll`: a seed, and how many numbers have been drawn."""
    return np.array([seed_from(rng), 0])


@inlined
def random_bits(seed: Any, draw: Any) -> np.uint64:
    """SplitMix64's number at this place in the seed's stream."""
    bits = np.uint64(seed) + np.uint64(draw) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ bits >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return bits ^ bits >> np.uint64(31)


@inlined
def chance(seed: int, draw: int) -> float:
    """The same, from 0 up to but not including 1."""
    return float(np.int64(random_bits(seed, draw) >> np.uint64(11))) * 2.0**-53


@inlined
def roll(stream: np.ndarray) -> float:
    """The stream's next chance."""
    stream[1] += 1
    return chance(stream[0], stream[1])


@inlined
def below(stream: np.ndarray, end: int) -> int:
    return int(roll(stream) * end)
