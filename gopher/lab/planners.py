"""The textbook planners that tree search improves on, written to be read.

Each values the four actions from a cell with so many steps left. The exhaustive ones take time
exponential in that number, so they suit a 3x3 or 4x4 world.
"""

import math
import random
from collections.abc import Callable, Iterator, Sequence
from itertools import product

import numpy as np

from gopher.lab.world import ACTIONS, GOAL_PAYS, STEP_COST, World

type Trajectories = list[tuple[int, Trajectories]]  # by action: the cell reached, and the rest


class Simulator:
    """A world that counts how often a planner asks it for a step."""

    def __init__(self, world: World, rng: random.Random) -> None:
        self.world, self.rng, self.calls = world, rng, 0

    def outcomes(self, cell: int, action: int) -> list[tuple[float, int]]:
        self.calls += ACTIONS
        return self.world.outcomes(cell, action)

    def sample(self, cell: int, action: int) -> int:
        self.calls += 1
        chances, cells = zip(*self.world.outcomes(cell, action), strict=True)
        return self.rng.choices(cells, chances)[0]


def value_iteration(world: World, steps: int) -> np.ndarray:
    """The exact answer, by cell and action."""
    chances = np.array([[chance for chance, _ in world.outcomes(0, a)] for a in range(ACTIONS)])
    q = np.zeros((len(world.ends), ACTIONS))
    for _ in range(steps):
        arriving = world.rewards + np.where(world.ends, 0, q.max(axis=1))
        q = arriving[world.moves] @ chances.T
    return q


def full_tree(simulator: Simulator, cell: int, steps: int) -> list[float]:
    """Every action and every outcome, solved from the leaves up."""
    world = simulator.world

    def arriving(reached: int) -> float:
        over = world.ends[reached] or steps == 1
        return world.rewards[reached] + (
            0 if over else max(full_tree(simulator, reached, steps - 1))
        )

    return [
        sum(chance * arriving(reached) for chance, reached in simulator.outcomes(cell, action))
        for action in range(ACTIONS)
    ]


def branch_and_bound(simulator: Simulator, cell: int, steps: int) -> list[float]:
    """The full tree, less the actions that cannot beat one already solved; those get -inf."""
    world = simulator.world
    side = math.isqrt(len(world.ends))
    goal = divmod(int(world.rewards.argmax()), side)

    def at_best(reached: int) -> float:
        """The return with a step less to go, if no step slipped and no pit were in the way."""
        if world.ends[reached] or steps == 1:
            return world.rewards[reached]
        distance = sum(abs(a - b) for a, b in zip(divmod(reached, side), goal, strict=True))
        return GOAL_PAYS - STEP_COST * (distance + 1) if distance < steps else -2 * STEP_COST

    def exactly(reached: int) -> float:
        over = world.ends[reached] or steps == 1
        rest = 0 if over else max(branch_and_bound(simulator, reached, steps - 1))
        return world.rewards[reached] + rest

    outcomes = [simulator.outcomes(cell, action) for action in range(ACTIONS)]
    bounds = [sum(chance * at_best(reached) for chance, reached in each) for each in outcomes]
    values = [-math.inf] * ACTIONS
    for action in sorted(range(ACTIONS), key=lambda action: -bounds[action]):
        if bounds[action] > max(values):
            values[action] = sum(chance * exactly(reached) for chance, reached in outcomes[action])
    return values


def trajectory_tree(simulator: Simulator, cell: int, steps: int) -> Trajectories:
    """Every action, but one sampled outcome of each (Kearns, Mansour and Ng)."""
    if steps == 0 or simulator.world.ends[cell]:
        return []
    cells = [simulator.sample(cell, action) for action in range(ACTIONS)]
    return [(reached, trajectory_tree(simulator, reached, steps - 1)) for reached in cells]


def policy_value(
    world: World, trees: Sequence[Trajectories], cell: int, policy: Callable[[int, int], int]
) -> float:
    """The mean return over the trees of a policy, which maps a cell and a step to an action."""
    total = 0.0
    for tree in trees:
        here, step = cell, 0
        while tree:
            here, tree = tree[policy(here, step)]
            total, step = total + world.rewards[here], step + 1
    return total / len(trees)


def trajectory_trees(simulator: Simulator, cell: int, steps: int, count: int = 20) -> list[float]:
    """The same few trees value any number of policies: here, every fixed sequence of actions."""
    trees = [trajectory_tree(simulator, cell, steps) for _ in range(count)]

    def value(plan: tuple[int, ...]) -> float:
        return policy_value(simulator.world, trees, cell, lambda _, step: plan[step])

    rests = list(product(range(ACTIONS), repeat=steps - 1))
    return [max(value((action, *rest)) for rest in rests) for action in range(ACTIONS)]


def ucb1(pull: Callable[[int], float], arms: int) -> Iterator[int]:
    """Play a bandit whose rewards lie from 0 to 1, without end, and yield each arm pulled."""
    pulls, totals = [0] * arms, [0.0] * arms

    def urgency(arm: int) -> float:
        if not pulls[arm]:
            return math.inf
        return totals[arm] / pulls[arm] + math.sqrt(2 * math.log(sum(pulls)) / pulls[arm])

    while True:
        arm = max(range(arms), key=urgency)
        pulls[arm] += 1
        totals[arm] += pull(arm)
        yield arm
