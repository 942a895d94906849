"""Monte Carlo tree search in the grid world, on the same backups as the Go search."""

import math
from typing import Annotated, Any, NamedTuple

import numpy as np

from gopher.jit.kernel import Float64s, Int32s, entry, inline, kernel, new_record
from gopher.lab.world import ACTIONS, SLIP, World
from gopher.policy.rollout import ROLLOUT, Rollout, random_below
from gopher.search.backup import PATH, RULE, backup, set_rule

MAX_CELLS = 81
SLIP_IN = round(ACTIONS / SLIP)  # one step in so many slips in each direction
UCB_EXPLORATION = 100.0  # about the range of the returns

PLANNER = np.dtype(
    [
        ("moves", "i1", MAX_CELLS * ACTIONS),
        ("rewards", "f8", MAX_CELLS),
        ("ends", "i1", MAX_CELLS),
        ("exploration", "f8"),  # UCB1's constant, or 0 for uniform selection
        ("used", "i8"),  # actions in the tree
        ("calls", "i8"),  # to the simulator
        ("rule", RULE),
        ("path", PATH),
        ("dice", ROLLOUT),
    ],
    align=True,
)
Planner = Annotated[Any, PLANNER]


class GridTree(NamedTuple):
    """A state is the index of the first of its four actions. The first root is 0."""

    visits: Int32s
    values: Float64s
    outcomes: Int32s  # by action and direction, the state reached, or 0 if it is not in the tree


@inline
def slip(dice: Rollout, action: int) -> int:
    draw = random_below(dice, SLIP_IN)
    return draw if draw < ACTIONS else action


@inline
def select_action(tree: GridTree, planner: Planner, state: int) -> int:
    """The least tried action or, once all are tried, UCB1's; ties go at random."""
    least, total = tree.visits[state], 0
    for action in range(ACTIONS):
        least = min(least, tree.visits[state + action])
        total += tree.visits[state + action]
    if least > 0 and planner["exploration"] > 0:
        return best_action(tree, state, planner["exploration"] * math.sqrt(math.log(total)))
    ties = 0
    for action in range(ACTIONS):
        ties += tree.visits[state + action] == least
    pick, chosen = random_below(planner["dice"], ties), 0
    for action in range(ACTIONS):
        pick -= tree.visits[state + action] == least
        chosen += pick >= 0
    return chosen


@kernel
def best_action(tree: GridTree, state: int, optimism: float) -> int:
    chosen, best = 0, -np.inf
    for action in range(ACTIONS):
        visits = tree.visits[state + action]
        if visits:
            score = tree.values[state + action] / visits + optimism / math.sqrt(visits)
            if score > best:
                chosen, best = action, score
    return chosen


@inline
def find_outcome(tree: GridTree, planner: Planner, cell: int, action: int, direction: int) -> int:
    """The index in `outcomes`. In a corner, two directions have the one outcome of staying put."""
    for earlier in range(direction):
        if (
            planner["moves"][cell * ACTIONS + earlier]
            == planner["moves"][cell * ACTIONS + direction]
        ):
            return action * ACTIONS + earlier
    return action * ACTIONS + direction


@inline
def add_state(tree: GridTree, planner: Planner) -> int:
    state = planner["used"]
    planner["used"] += ACTIONS
    for action in range(state, state + ACTIONS):
        tree.visits[action], tree.values[action] = 0, 0
        for direction in range(ACTIONS):
            tree.outcomes[action * ACTIONS + direction] = 0
    return state


@inline
def random_walk(planner: Planner, cell: int, limit: int) -> tuple[float, int]:
    """A rollout's return and steps. A random action that slips is just another random action."""
    total, steps, bits = 0.0, 0, 0
    while steps < limit and not planner["ends"][cell]:
        bits = bits >> 2 if steps & 7 else random_below(planner["dice"], 1 << 16)
        cell = planner["moves"][cell * ACTIONS + (bits & 3)]
        total += planner["rewards"][cell]
        steps += 1
    return total, steps


@kernel
def simulate(tree: GridTree, planner: Planner, state: int, cell: int, horizon: int) -> None:
    """The state that is added is in the tree at once, so the step from it gets a sample too."""
    path, depth, added = planner["path"], 0, False
    while True:
        action = select_action(tree, planner, state)
        direction = slip(planner["dice"], action)
        outcome = find_outcome(tree, planner, cell, state + action, direction)
        cell = planner["moves"][cell * ACTIONS + direction]
        path["node"][depth], path["first"][depth] = state + action, state
        path["count"][depth], path["reward"][depth] = ACTIONS, planner["rewards"][cell]
        state = tree.outcomes[outcome]
        if added or planner["ends"][cell] or depth + 1 == horizon:
            break
        if state == 0:
            state, added = add_state(tree, planner), True
            tree.outcomes[outcome] = state
        depth += 1
    rest, steps = random_walk(planner, cell, horizon - depth - 1)
    planner["calls"] += depth + 1 + steps
    backup(
        tree.visits, tree.values, planner["rule"], path, depth, steps, path["reward"][depth] + rest
    )


@entry
def run_episode(
    tree: GridTree, planner: Planner, cell: int, simulations: int, horizon: int, steps: int
) -> tuple[float, int]:
    """Plan and act for up to so many steps. Returns the reward and the first action."""
    planner["used"] = 0
    state, total, first = add_state(tree, planner), 0.0, 0
    for step in range(steps):
        for _ in range(simulations):
            simulate(tree, planner, state, cell, horizon)
        action = best_action(tree, state, 0.0)
        first = first if step else action
        direction = slip(planner["dice"], action)
        state = tree.outcomes[find_outcome(tree, planner, cell, state + action, direction)]
        cell = planner["moves"][cell * ACTIONS + direction]
        total += planner["rewards"][cell]
        if planner["ends"][cell]:
            break
        if state == 0:
            state = add_state(tree, planner)
    return total, first


def new_tree(simulations: int, steps: int) -> GridTree:
    actions = ACTIONS * ((simulations + 1) * steps + 1)
    return GridTree(
        np.empty(actions, np.int32), np.empty(actions), np.empty(actions * ACTIONS, np.int32)
    )


def new_planner(
    world: World, name: str, lambda_: float, ucb: bool, rng: np.random.Generator
) -> Planner:
    planner, cells = new_record(PLANNER), len(world.ends)
    planner["moves"][: cells * ACTIONS] = world.moves.ravel()
    planner["rewards"][:cells], planner["ends"][:cells] = world.rewards, world.ends
    planner["exploration"] = UCB_EXPLORATION if ucb else 0
    planner["dice"]["random"] = rng.integers(2**63)
    set_rule(planner["rule"], name, lambda_, discount=1, min_visits=1)
    return planner
