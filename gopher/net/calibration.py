"""A network's own games: the extents of its tensors, and positions to check its integer form on."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from gopher.board.game import Game
from gopher.board.rules import RULES
from gopher.net import LEAD, LOSS, PASS_LOGIT, PLANES, WIN
from gopher.net.graph import Forward
from gopher.net.inputs import BANNED, ENEMY, OWN
from gopher.net.layers import Model
from gopher.net.network import Network
from gopher.net.plans import Plan
from gopher.net.quantising import Extent
from gopher.net.sampling import draw_move, policy_of

WORK = 4e11  # multiplications to spend on the games, unless two take more
MOST_POSITIONS = 1600
PASS_CHANCE = 0.02


class Checks(NamedTuple):
    """Positions, and the outputs in float."""

    planes: np.ndarray
    features: np.ndarray
    rows: np.ndarray


class Errors(NamedTuple):
    """Means over positions."""

    winrate: float
    divergence: float  # of the policy


def check_finite(rows: np.ndarray) -> None:
    if not np.isfinite(rows).all():
        raise ValueError("the network is damaged: its outputs are not numbers")


def calibrate(
    model: Model, size: int, threads: int, report: Callable[[float], None]
) -> tuple[dict[int, tuple[Extent, Extent]], Checks]:
    """Each convolution's extents from half of the games, and checks from the other half."""
    graph = Forward(model, size, Plan())
    probes = [
        graph.op(kind, tensor, axes=(1, 2), keepdims=0)
        for pair in graph.convolutions
        for tensor in pair
        for kind in ("ReduceMin", "ReduceMax", "ReduceMean")
    ]
    network = Network(graph.serialised(*probes), threads)
    steps = max(size**2, 40)
    pairs = max(int(min(WORK / graph.cost, MOST_POSITIONS) / steps / 2), 1)
    random, games = np.random.default_rng(size), [Game(size) for _ in range(2 * pairs)]
    seen, checks, names = [], [], [graph.row, *dict.fromkeys(probes)]
    for step in range(steps):
        report(step / steps)
        views = random.integers(8, size=len(games))
        planes, features = network.batch(games, views)
        rows, *pooled = network.session.run(names, network.feed(planes, features))
        check_finite(rows)
        seen.append([tensor[:pairs] for tensor in pooled])
        checks.append((planes[pairs:], features[pairs:], rows[pairs:]))
        games = [_play_on(*lane, random) for lane in zip(games, views, rows, strict=True)]

    by_name = dict(zip(names[1:], map(np.concatenate, zip(*seen, strict=True)), strict=True))
    extents = [
        Extent(by_name[low].min(axis=0), by_name[high].max(axis=0), by_name[mean].mean(axis=0))
        for low, high, mean in zip(probes[::3], probes[1::3], probes[2::3], strict=True)
    ]
    by_conv = dict(enumerate(zip(extents[::2], extents[1::2], strict=True)))
    return by_conv, Checks(*map(np.concatenate, zip(*checks, strict=True)))


def _play_on(game: Game, view: int, row: np.ndarray, random: np.random.Generator) -> Game:
    """Draw a move from the policy. Rules and komi change each time, to bring out every input."""
    area, color = game.size**2, game.to_move
    move, figures = draw_move(game, *policy_of(row, game.size, view), random), row[2 * area :]
    game.play(color, "pass" if random.random() < PASS_CHANCE and not game.passes else move)
    # Errors in the winning rate show only in close games.
    komi = game.komi + color.sign * float(figures[LEAD]) + random.normal(0, game.size / 2)
    game.komi = round(2 * np.clip(komi, -2 * game.size, 2 * game.size)) / 2
    game.rules = str(random.choice(list(RULES)))
    return Game(game.size) if game.passes == 2 else game


def errors_of(network: Network, checks: Checks, report: Callable[[float], None]) -> Errors:
    rows = []
    for index in range(len(checks.rows)):
        report(index / len(checks.rows))
        rows.append(network.run(checks.planes[[index]], checks.features[[index]]))
    area = network.size**2
    taken = checks.planes.reshape(-1, area, PLANES)[..., [OWN, ENEMY, BANNED]].any(axis=2)

    def judged(outputs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        figures = outputs[:, 2 * area :]
        logits = np.c_[np.where(taken, -1e4, outputs[:, :area]), figures[:, PASS_LOGIT]]
        winrates = np.tanh((figures[:, WIN] - figures[:, LOSS]) / 2) / 2
        return winrates, logits - np.logaddexp.reduce(logits, axis=1, keepdims=True)

    (true_wins, true_logs), (wins, logs) = judged(checks.rows), judged(np.concatenate(rows))
    divergences = (np.exp(true_logs) * (true_logs - logs)).sum(axis=1)
    return Errors(float(abs(wins - true_wins).mean()), float(divergences.mean()))
