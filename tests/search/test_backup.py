import numpy as np
import pytest

from gopher import Engine, Game
from gopher.jit.kernel import new_record
from gopher.search import BACKUPS
from gopher.search.backup import PATH, RULE, backup, set_rule


def back_up(visits, values, name, lambda_, taken, rewards, discount=1, min_visits=1):
    """`visits` and `values` have a row for each step in the tree; later rewards are a rollout's."""
    rule, path, (steps, width) = new_record(RULE), new_record(PATH), visits.shape
    set_rule(rule, name, lambda_, discount, min_visits)
    path["first"][:steps], path["count"] = width * np.arange(steps), width
    path["node"][:steps], path["reward"][:steps] = path["first"][:steps] + taken, rewards[:steps]
    last = sum(reward * discount**n for n, reward in enumerate(rewards[steps - 1 :]))
    backup(
        visits.reshape(-1), values.reshape(-1), rule, path, steps - 1, len(rewards) - steps, last
    )


@pytest.mark.parametrize(
    ("name", "expected"), list(zip(BACKUPS, [5, 4.5, 8, 13 / 3, 9], strict=True))
)
def test_the_worked_example(name, expected):
    visits, values = np.array([[0, 0], [1, 1]], np.int32), np.array([[0.0, 0], [2, 10]])
    back_up(visits, values, name, 0.5, [0, 0], [1, 4])
    assert (values[0, 0], values[1, 0] / visits[1, 0]) == pytest.approx((expected, 3))


def by_definition(visits, values, name, lambda_, taken, rewards, discount, min_visits):
    bootstraps = {}
    for step in reversed(range(len(taken))):
        left = len(rewards) - step
        n = np.arange(1, left + 1)
        discounted = np.cumsum(rewards[step:] * discount ** (n - 1))
        returns = [
            discounted[k - 1] + discount**k * bootstraps[step + k]
            if step + k in bootstraps
            else discounted[-1]
            for k in n
        ]
        if "gamma" in name:
            weights = 1 / np.cumsum(discount ** (2 * (n - 1)))
        else:
            decay = 1 if name == "mean" else lambda_
            weights = np.where(n < left, 1 - decay, 1) * decay ** (n - 1)
        visits[step, taken[step]] += 1
        values[step, taken[step]] += np.average(returns, weights=weights)
        q, trusted = values[step] / np.maximum(visits[step], 1), visits[step] >= min_visits
        bootstraps[step] = q[trusted].max() if "max" in name and trusted.any() else q[taken[step]]


@pytest.mark.parametrize("name", BACKUPS)
@pytest.mark.parametrize("discount", [1.0, 0.9, -1.0])
def test_random_trajectories_agree_with_explicit_n_step_returns(name, discount):
    rng = np.random.default_rng(1)
    for _ in range(50):
        steps = rng.integers(1, 8)
        visits = rng.integers(0, 5, (steps, 3)).astype(np.int32)
        values = visits * rng.normal(size=visits.shape)
        trajectory = rng.integers(0, 3, steps), rng.normal(size=steps + rng.integers(0, 9))
        arguments = (name, rng.choice([0, 0.3, 0.8, 1]), *trajectory, discount, rng.integers(1, 5))
        expected = visits.copy(), values.copy()
        by_definition(*expected, *arguments)
        back_up(visits, values, *arguments)
        assert (visits == expected[0]).all()
        assert values == pytest.approx(expected[1])


def visits_with(threads=1, **options):
    engine = Engine(game=Game(5), threads=threads, memory=8, seed=1, **options)
    return [candidate[:2] for candidate in engine.analyze(playouts=3000).candidates]


def test_in_go_lambda_one_is_mean_and_the_rest_are_not():
    mean = visits_with(backup="mean")
    assert all(visits_with(backup=name, lambda_=1) == mean for name in ("lambda", "max-lambda"))
    assert all(visits_with(backup=name, lambda_=0.5) != mean for name in BACKUPS[1:])


@pytest.mark.parametrize("name", BACKUPS)
def test_every_backup_opens_5x5_near_the_centre_on_four_threads(name):
    found = visits_with(threads=4, backup=name)
    assert sum(visits for _, visits in found) == 3000
    assert found[0][0] in [column + row for column in "BCD" for row in "234"]
