"""How much stronger one player is than another, from pairs of games.

The two games of a pair share an opening, so they are not independent; the pairs are. A pair
scores 0, 1/4, 1/2, 3/4 or 1, and both the interval and the test come from the likelihood of
those five counts (Van den Bergh, "A practical introduction to the GSPRT").
"""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

SCORES = (0, 0.25, 0.5, 0.75, 1)
ERROR_RATE = 0.05  # of the test, either way
BOUND = math.log((1 - ERROR_RATE) / ERROR_RATE)


class Estimate(NamedTuple):
    """In Elo, with a 95% interval."""

    elo: float
    low: float
    high: float

    def __str__(self) -> str:
        elo, low, high = (f"{round(x):+}" if math.isfinite(x) else f"{x:+}" for x in self)
        return f"{elo} [{low}, {high}]"


def elo_of(score: float) -> float:
    if not 0 < score < 1:
        return math.copysign(math.inf, score - 0.5)
    return 400 * math.log10(score / (1 - score))


def score_of(elo: float) -> float:
    return 1 / (1 + 10 ** (-elo / 400))


def _bisect(holds: Callable[[float], bool], inside: float, outside: float) -> float:
    """Where `holds` stops being true, between a value where it does and one where it may not."""
    for _ in range(30):
        middle = (inside + outside) / 2
        inside, outside = (middle, outside) if holds(middle) else (inside, middle)
    return inside


def surprise(counts: Sequence[float], score: float) -> float:
    """How much lower the log-likelihood is if the true mean is `score` than at its best."""
    gaps = [(count, value - score) for count, value in zip(counts, SCORES, strict=True) if count]
    # The likeliest distribution with that mean divides each frequency by 1 + tilt x gap.
    tilt = _bisect(
        lambda tilt: sum(count * gap / (1 + tilt * gap) for count, gap in gaps) > 0,
        -1 / (1 - score) + 1e-9,
        1 / score,
    )
    return sum(count * math.log1p(tilt * gap) for count, gap in gaps)


def error_factor(pairs: Any) -> Any:
    """Standard errors to either end of a 95% interval: close to Student's t."""
    return 1.96 + 2.4 / pairs


def estimate(counts: Sequence[float]) -> Estimate:
    """From how many pairs had each of SCORES. A clean sweep is rated as if one game were drawn."""
    pairs = sum(counts)
    if not pairs:
        return Estimate(0, -math.inf, math.inf)
    mean = sum(count * value for count, value in zip(counts, SCORES, strict=True)) / pairs
    quantile = error_factor(pairs)

    def plausible(score: float) -> bool:
        return 2 * surprise(counts, score) <= quantile**2

    low, high = (end if mean == end else _bisect(plausible, mean, end) for end in (0, 1))
    half_game = 0.25 / max(pairs, 1)
    return Estimate(elo_of(min(max(mean, half_game), 1 - half_game)), elo_of(low), elo_of(high))


class Sprt:
    """The sequential test of H0, a difference of `low` Elo, against H1, one of `high`."""

    def __init__(self, low: float, high: float) -> None:
        self.low, self.high = low, high
        self.counts = [0] * len(SCORES)
        self.ratio = 0.0  # the log-likelihood ratio

    @property
    def verdict(self) -> str | None:
        return "H1" if self.ratio >= BOUND else "H0" if self.ratio <= -BOUND else None

    def add(self, score: float) -> None:
        """Count a pair. Once there is a verdict it stands."""
        if self.verdict is None:
            self.counts[SCORES.index(score)] += 1
            low, high = (surprise(self.counts, score_of(elo)) for elo in (self.low, self.high))
            self.ratio = low - high

    def __str__(self) -> str:
        meaning = {
            "H1": f"H1 accepted: the difference is more than {self.low:+g} Elo",
            "H0": f"H0 accepted: the difference is less than {self.high:+g} Elo",
            None: "not settled",
        }[self.verdict]
        ratio = f"LLR {self.ratio:+.2f} of +/-{BOUND:.2f}"
        return f"SPRT {self.low:g} against {self.high:g}: {ratio}, {meaning}"
