"""A rollout's working memory and its random numbers."""

from typing import Annotated, Any

import numpy as np

from gopher.board.layout import MAX_AREA, POINTS
from gopher.jit.kernel import inline
from gopher.policy import POLICIES

LIGHT, TACTICAL, LEARNED = range(len(POLICIES))

MAX_DEPTH = 200  # of the tree moves that come before a rollout's own
MOVES_PER_POINT = 3  # rollouts ignore superko, so their length needs a limit

ROLLOUT = np.dtype(
    [
        ("random", "u8"),  # the generator's state
        ("policy", "i8"),
        ("length", "i8"),
        ("limit", "i8"),  # on the length
        ("moves", "i2", MAX_DEPTH + MOVES_PER_POINT * MAX_AREA),  # colours alternate
        ("candidates", "i2", 32),
        ("proposals", "i2", POINTS),  # points, for the learned policy
        ("features", "i4", POINTS),  # by proposal, like the next two
        ("weights", "f4", POINTS),
        ("sums", "f4", POINTS),
        ("region", "i2", POINTS),  # scratch for flood fills
        ("owners", "i1", POINTS),  # of the final position: +1 Black, -1 White
    ],
    align=True,
)
Rollout = Annotated[Any, ROLLOUT]

# Knuth's 64-bit linear congruential generator, whose high half is sound.
MULTIPLIER, INCREMENT = np.uint64(6364136223846793005), np.uint64(1442695040888963407)


@inline
def random_below(rollout: Rollout, limit: int) -> int:
    rollout["random"] = rollout["random"] * MULTIPLIER + INCREMENT
    return int(np.int64(rollout["random"] >> np.uint64(32))) * limit >> 32


@inline
def random_fraction(rollout: Rollout) -> float:
    """At least 0, and less than 1."""
    return random_below(rollout, 2**24) / 2**24


@inline
def chance(rollout: Rollout, percent: int) -> bool:
    return random_below(rollout, 100) < percent
