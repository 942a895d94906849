"""The intervals and the test, checked on simulated matches whose true difference is known."""

import math
from itertools import combinations

import numpy as np
import pytest

from gopher.arena.ratings import fit_ratings
from gopher.arena.statistics import Sprt, elo_of, estimate, score_of


def pair_chances(elo, bias, draws):
    """Each pair's opening favours one colour by `bias` Elo; the mean score is that of `elo`."""

    def chances(shift):
        games = [
            (1 - draws) * np.array([1 - p, 0, p]) + [0, draws, 0]
            for p in (score_of(shift + bias), score_of(shift - bias))
        ]
        return np.convolve(*games)

    shifts = np.linspace(-1000, 1000, 2001)
    return chances(
        np.interp(score_of(elo), [chances(s) @ np.linspace(0, 1, 5) for s in shifts], shifts)
    )


def coverage(pairs, elo, bias, draws, trials):
    samples = np.random.default_rng(1).multinomial(pairs, pair_chances(elo, bias, draws), trials)
    return np.mean([e.low <= elo <= e.high for e in map(estimate, samples.tolist())])


def h1_rate(elo, high, bias, draws, trials):
    rng, chances, accepted = np.random.default_rng(2), pair_chances(elo, bias, draws), 0
    for _ in range(trials):
        test = Sprt(0, high)
        while not test.verdict:
            for quarter in rng.choice(5, 50, p=chances).tolist():
                test.add(quarter / 4)
        accepted += test.verdict == "H1"
    return accepted / trials


@pytest.mark.parametrize(
    ("pairs", "elo", "bias", "draws"),
    [(10, 0, 0, 0), (10, 300, 0, 0), (50, 0, 300, 0), (50, 100, 0, 0.2), (500, 35, 200, 0.1)],
)
def test_intervals_cover(pairs, elo, bias, draws):
    covered = coverage(pairs, elo, bias, draws, 1000)
    print(f"{pairs} pairs, {elo} Elo, bias {bias}, draws {draws}: {covered:.1%}")
    assert 0.93 <= covered <= (0.995 if pairs == 10 else 0.975)


def test_the_sprt_errs_about_as_often_as_it_says():
    assert h1_rate(0, 100, 100, 0.1, 200) < 0.09
    assert h1_rate(100, 100, 100, 0.1, 200) > 0.91


@pytest.mark.slow
@pytest.mark.parametrize(
    ("elo", "bias", "draws"), [(0, 0, 0), (35, 0, 0), (0, 200, 0.1), (35, 200, 0.1)]
)
def test_the_default_sprts_error_rates(elo, bias, draws):
    errors = abs(h1_rate(elo, 35, bias, draws, 1000) - (elo > 0))
    print(f"true {elo} Elo, bias {bias}, draws {draws}: {errors:.1%} wrong")
    assert 0.025 < errors < 0.07


def test_known_values():
    even = estimate([50, 0, 100, 0, 50])
    assert (even.elo, even.high) == pytest.approx((0, 680 / math.sqrt(400)), abs=1)
    assert estimate([0, 0, 2, 0, 2]).elo == pytest.approx(elo_of(0.75))
    sweep, level = estimate([0, 0, 0, 0, 10]), estimate([0, 0, 10, 0, 0])
    assert 0 < sweep.low < sweep.elo < sweep.high == math.inf
    assert level.low < -50 < 50 < level.high


def test_joint_ratings_cover_the_truth():
    rng, truth, covered = np.random.default_rng(3), [0, 80, 200, -150], []
    chances = {
        (a, b): pair_chances(truth[a] - truth[b], 100, 0.05) for a, b in combinations(range(4), 2)
    }
    for _ in range(500):
        fitted = fit_ratings(4, {pair: rng.multinomial(20, p) for pair, p in chances.items()}, 0)
        covered += [e.low <= elo <= e.high for e, elo in zip(fitted[1:], truth[1:], strict=True)]
    print(f"joint ratings: {np.mean(covered):.1%}")
    assert 0.93 < np.mean(covered) < 0.975


def test_a_sweep_keeps_ratings_finite():
    sweep = [0, 0, 0, 0, 5000]
    first, second, third = fit_ratings(3, {(0, 1): sweep, (0, 2): sweep, (1, 2): sweep})
    assert -5000 < third.low < second.elo < first.high < 5000
