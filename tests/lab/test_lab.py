import json
import math
import random
from itertools import islice

import numpy as np
import pytest

from gopher.lab import planners, waits
from gopher.lab.comparison import uct
from gopher.lab.planners import Simulator, value_iteration
from gopher.lab.world import new_world
from tests.helpers import run_gopher


@pytest.fixture(params=[(3, 0), (3, 1), (3, 2), (4, 3)], ids=str)
def simulator(request):
    return Simulator(new_world(*request.param, np.random.default_rng(1)), random.Random(1))


def test_value_iteration_by_hand():
    world = new_world(3, 0, np.random.default_rng(0))
    # Two steps straight ahead, each made with probability 0.925.
    assert value_iteration(world, 2)[world.start, 0] == pytest.approx(100 * 0.925**2 - 2)


def test_the_exhaustive_planners_are_exact_and_bounds_save_calls(simulator):
    exact = value_iteration(simulator.world, 4)[simulator.world.start]
    assert planners.full_tree(simulator, simulator.world.start, 4) == pytest.approx(exact)
    full, simulator.calls = simulator.calls, 0
    assert max(planners.branch_and_bound(simulator, simulator.world.start, 4)) == pytest.approx(
        max(exact)
    )
    assert simulator.calls < full / 2


def test_trajectory_trees_value_the_best_policy(simulator):
    world = simulator.world
    q = [value_iteration(world, left) for left in (3, 2, 1)]
    trees = [planners.trajectory_tree(simulator, world.start, 3) for _ in range(600)]
    value = planners.policy_value(
        world, trees, world.start, lambda cell, step: q[step][cell].argmax()
    )
    assert value == pytest.approx(q[0][world.start].max(), abs=5)


def test_uct_finds_a_best_action(simulator):
    exact = value_iteration(simulator.world, 4)[simulator.world.start]
    assert exact[uct(simulator, simulator.world.start, 4, 20_000)] == pytest.approx(
        max(exact), abs=1
    )


def test_the_regret_of_ucb1_is_logarithmic():
    rng, means = random.Random(1), [0.8, 0.5, 0.3]
    arms = islice(planners.ucb1(lambda arm: rng.random() < means[arm], 3), 40_000)
    regret = np.cumsum([means[0] - means[arm] for arm in arms])
    for pulls in (400, 4000, 40_000):  # the bound of Auer, Cesa-Bianchi and Fischer
        assert (
            0 < regret[pulls - 1] < sum(8 * math.log(pulls) / gap + 4.3 * gap for gap in (0.3, 0.5))
        )
    assert regret[-1] < 2 * regret[3999]


def test_bootstrapping_gets_past_the_pits_where_monte_carlo_does_not():
    options = ["--lambda", 1, "--lambda", 0.4, "--terminals", 6, "--trials", 12, "--json"]
    plain, bootstrapped = json.loads(run_gopher("lab", "gridworld", *options).stdout)
    assert (plain["published"], bootstrapped["lambda"]) == (0.9, 0.4)
    assert plain["mean"] + plain["stderr"] < 30 < 50 < bootstrapped["mean"]


def test_the_tables_and_the_plot(tmp_path):
    assert run_gopher("lab", "planners", "--steps", 2).stdout.count("\n") == 8
    assert (
        "lambda must be a number from 0 to 1"
        in run_gopher("lab", "gridworld", "--lambda", 2).stderr
    )
    pytest.importorskip("matplotlib")
    options = ["--backup", "max-gamma", "--selection", "ucb1", "--simulations", 50, "--trials", 2]
    options += ["--backup", "mean", "--plot", tmp_path / "plot.png"]
    done = run_gopher("lab", "gridworld", *options)
    assert done.stdout.count("+/-") == 8
    assert "In no case is max-gamma worse than mean" in done.stdout
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("interface", [waits.Piped, waits.Direct])
def test_waits_are_measured_through_either_interface(interface, tmp_path):
    for measure, count in ((waits.play_and_undo, 20), (waits.first_analysis, 20)):
        assert 0 < measure(interface, tmp_path, count) < 120
