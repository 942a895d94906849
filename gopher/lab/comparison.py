"""The planners and UCT on small worlds: how good a first action each finds, and at what cost."""

import random
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from gopher.lab import planners
from gopher.lab.grid_search import new_planner, new_tree, run_episode
from gopher.lab.planners import Simulator
from gopher.lab.world import new_world

type Chooser = Callable[[Simulator, int, int], int]


def _greedy(planner: Callable[[Simulator, int, int], list[float]]) -> Chooser:
    return lambda *problem: int(np.argmax(planner(*problem)))


def uct(simulator: Simulator, cell: int, steps: int, simulations: int) -> int:
    rng = np.random.default_rng(simulator.rng.randrange(2**32))
    planner = new_planner(simulator.world, "mean", 1, True, rng)
    action = run_episode(new_tree(simulations, 1), planner, cell, simulations, steps, 1)[1]
    simulator.calls += int(planner["calls"])
    return action


CHOOSERS: dict[str, Chooser] = {
    "full tree": _greedy(planners.full_tree),
    "branch and bound": _greedy(planners.branch_and_bound),
    "20 trajectory trees": _greedy(planners.trajectory_trees),
    "UCT, 100 simulations": partial(uct, simulations=100),
    "UCT, 2000 simulations": partial(uct, simulations=2000),
}


def compare(side: int, terminals: int, steps: int, trials: int, seed: int) -> Iterator[str]:
    """A planner's reward is the exact value of its first action, with the best play after it."""
    worlds = [new_world(side, terminals, np.random.default_rng([seed, n])) for n in range(trials)]
    exact = [planners.value_iteration(world, steps)[world.start] for world in worlds]
    yield f"| {'planner':22} | {'reward':>8} | {'simulator calls':>15} |"
    yield f"|{'-' * 24}|{'-' * 9}:|{'-' * 16}:|"
    yield f"| {'value iteration':22} | {np.mean(np.max(exact, axis=1)):8.2f} | {'':15} |"
    for name, choose in CHOOSERS.items():
        simulators = [Simulator(world, random.Random(seed + n)) for n, world in enumerate(worlds)]
        rewards = [
            q[choose(s, s.world.start, steps)] for q, s in zip(exact, simulators, strict=True)
        ]
        calls = np.mean([simulator.calls for simulator in simulators])
        yield f"| {name:22} | {np.mean(rewards):8.2f} | {calls:15,.0f} |"
