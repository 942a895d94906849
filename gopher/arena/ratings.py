"""One rating for each player, fitted to all the games at once (Bradley-Terry)."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from gopher.arena.statistics import SCORES, Estimate, error_factor

ELO = 400 / math.log(10)  # in one unit of log-odds
# Each pairing starts with half a game won and half a game lost, which keeps a sweep finite.
PRIOR = np.array([0.25, 0, 0, 0, 0.25])


def fit_ratings(
    players: int,
    counts: Mapping[tuple[int, int], Sequence[float]],
    anchor: int | None = None,
    anchor_elo: float = 0,
) -> list[Estimate]:
    """`counts` gives, for two players, how many pairs gave the first of them each of SCORES.

    Ratings and their intervals are relative to the anchor or, without one, to the mean.
    """
    design = np.zeros((len(counts), players))
    for row, (first, second) in zip(design, counts, strict=True):
        row[first], row[second] = 1, -1
    pairs = np.array(list(counts.values())) + PRIOR
    totals, points = pairs.sum(axis=1), pairs @ SCORES

    strengths = np.zeros(players)
    for _ in range(200):  # Newton's method
        expected = 1 / (1 + np.exp(-design @ strengths))
        inverse = np.linalg.pinv(design.T * (totals * expected * (1 - expected)) @ design)
        step = inverse @ design.T @ (points - totals * expected)
        strengths += step / max(1, abs(step).max())
        if abs(step).max() < 1e-9:
            break

    # The sandwich estimate takes the spread that the pairs really show, draws and all.
    squares = (pairs * np.subtract.outer(expected, SCORES) ** 2).sum(axis=1)
    covariance = inverse @ (design.T * squares @ design) @ inverse
    relative = np.eye(players) - (1 / players if anchor is None else np.eye(players)[anchor])
    ratings = ELO * relative @ strengths + (0 if anchor is None else anchor_elo)
    errors = ELO * np.sqrt(np.diag(relative @ covariance @ relative.T).clip(0))
    errors *= error_factor(abs(design).T @ totals)
    return [
        Estimate(r, r - e, r + e) for r, e in zip(ratings.tolist(), errors.tolist(), strict=True)
    ]
