"""The five ways to carry a simulation's result up its path. Go and the grid world both use them.

From Khandelwal, Liebman, Niekum and Stone, "On the Analysis of Complex Backup Strategies in Monte
Carlo Tree Search". Each step in the tree gets one sample, and an action's Q is the mean of its
samples. All but `mean` let a sample lean on the *bootstraps* of later steps: the Q of the action
taken there or, in the `max` forms, the best Q on offer.

A step's return is its reward plus `discount` times the next step's. In Go a result of x for one
player is 1 - x for the other, so each reward is 1 and the discount is -1.
"""

from typing import Annotated, Any

import numpy as np

from gopher.board.layout import MAX_AREA
from gopher.jit.intrinsics import atomic_add
from gopher.jit.kernel import Float64s, Int32s, inline, kernel
from gopher.policy.rollout import MAX_DEPTH, MOVES_PER_POINT
from gopher.search import BACKUPS

MEAN, LAMBDA, MAX_LAMBDA, GAMMA, MAX_GAMMA = range(len(BACKUPS))
MAX_STEPS = MAX_DEPTH + MOVES_PER_POINT * MAX_AREA + 1

RULE = np.dtype(
    [
        ("kind", "i8"),
        ("lambda", "f8"),
        ("discount", "f8"),
        ("min_visits", "i8"),  # before an action may be the best
        ("weight_sums", "f8", MAX_STEPS + 1),  # of the first n weights of the gamma-return
    ],
    align=True,
)
Rule = Annotated[Any, RULE]

# The steps of one simulation that lie in the tree, by level.
PATH = np.dtype(
    [
        ("node", "i4", MAX_DEPTH + 1),  # the action taken
        ("first", "i4", MAX_DEPTH + 1),  # the actions on offer, itself among them
        ("count", "i4", MAX_DEPTH + 1),
        ("reward", "f8", MAX_DEPTH + 1),
        ("bootstrapped", "f8", MAX_DEPTH + 1),  # scratch: the return that ends in this bootstrap
    ],
    align=True,
)
Path = Annotated[Any, PATH]


def set_rule(rule: Rule, name: str, lambda_: float, discount: float, min_visits: int) -> None:
    rule["kind"], rule["lambda"] = BACKUPS.index(name), lambda_
    rule["discount"], rule["min_visits"] = discount, min_visits
    rule["weight_sums"][1:] = np.cumsum(1 / np.cumsum((discount**2) ** np.arange(MAX_STEPS)))


@inline
def bootstrap(visits: Int32s, values: Float64s, rule: Rule, path: Path, level: int) -> float:
    best = -np.inf
    if rule["kind"] == MAX_LAMBDA or rule["kind"] == MAX_GAMMA:
        for action in range(path["first"][level], path["first"][level] + path["count"][level]):
            if visits[action] >= rule["min_visits"]:
                best = max(best, values[action] / visits[action])
    taken = path["node"][level]
    return best if best > -np.inf else values[taken] / visits[taken]


@inline
def gamma_return(
    rule: Rule, path: Path, level: int, depth: int, beyond: int, plain: float
) -> float:
    """The weighted mean of the n-step returns; those that end beyond the tree are all `plain`."""
    sums, steps = rule["weight_sums"], depth - level
    total = sums[steps + 1 + beyond]
    sample = (total - sums[steps]) * plain
    for n in range(1, steps + 1):
        n_step = path["reward"][level] + rule["discount"] * path["bootstrapped"][level + n]
        path["bootstrapped"][level + n] = n_step
        sample += (sums[n] - sums[n - 1]) * n_step
    return sample / total


@kernel
def backup(
    visits: Int32s, values: Float64s, rule: Rule, path: Path, depth: int, beyond: int, result: float
) -> None:
    """Give each step down to level `depth` one sample.

    `result` is that last step's return, which took in `beyond` more steps outside the tree.
    """
    by_gamma = rule["kind"] == GAMMA or rule["kind"] == MAX_GAMMA
    for level in range(depth, -1, -1):
        if level < depth:
            result = path["reward"][level] + rule["discount"] * result
        sample = gamma_return(rule, path, level, depth, beyond, result) if by_gamma else result
        atomic_add(values, path["node"][level], sample)
        atomic_add(visits, path["node"][level], 1)
        if rule["kind"] != MEAN and level > 0:
            estimate = bootstrap(visits, values, rule, path, level)
            if by_gamma:
                path["bootstrapped"][level] = estimate
            else:
                result = rule["lambda"] * result + (1 - rule["lambda"]) * estimate
