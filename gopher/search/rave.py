"""Rapid action value estimation: a move's results when it is played at any later time."""

import numpy as np
from numpy import float32

from gopher.board.notation import PASS
from gopher.jit.intrinsics import acquire
from gopher.jit.kernel import inline, kernel
from gopher.search.state import Worker
from gopher.search.tree import LEAF, Tree

FIRST_WEIGHT, LAST_WEIGHT = 3.0, 1.0  # a move tells more, the sooner it was played
MAX_WEIGHT = np.float32(2**18)  # older samples fade from here on, before float32 would stall
TINY = np.float32(1e-9)


@inline
def credit_children(tree: Tree, worker: Worker, node: int, sign: float, reward: float) -> None:
    """Give `reward` to the children whose point was first played by their own side."""
    first, count = acquire(tree.first_child, node), tree.child_count[node]
    if first <= LEAF:
        return
    weights = worker["weights"]
    # The look-ups have a loop to themselves, so that the arithmetic can be vectorised.
    for index in range(count):
        weights[index] = worker["amaf"][tree.move[first + index]]
    for index in range(count):
        child = first + index
        weight = max(weights[index] * float32(sign), float32(0))
        total = tree.rave_weight[child] + weight
        tree.rave_value[child] += (
            (float32(reward) - tree.rave_value[child]) * weight / (total + TINY)
        )
        tree.rave_weight[child] = min(total, MAX_WEIGHT)


@kernel
def update_rave(tree: Tree, worker: Worker, depth: int, reward: float) -> None:
    """Update the children of each node on the path. `reward` is for the root's side to move."""
    moves, length, amaf = worker["rollout"]["moves"], worker["rollout"]["length"], worker["amaf"]
    amaf[:] = 0
    weight, step = LAST_WEIGHT, (FIRST_WEIGHT - LAST_WEIGHT) / length
    # Backwards, so that the first move on a point is the one that stays.
    for ply in range(length - 1, -1, -1):
        sign = 1.0 - 2 * (ply & 1)
        weight += step
        amaf[moves[ply]] = sign * weight
        if ply <= depth:
            amaf[PASS] = 0
            credit_children(
                tree, worker, worker["path"]["node"][ply], sign, 0.5 + sign * (reward - 0.5)
            )
