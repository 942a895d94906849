"""What a search has found, copied out of the tree."""

from dataclasses import dataclass

import numpy as np

from gopher.board.layout import BLACK
from gopher.search.state import ROLLOUTS, Task
from gopher.search.tree import ROOT, Tree, children

MAX_VARIATION = 30
CONTENDER = 0.15  # of the most visits, that a move needs to be chosen for its lower bound


@dataclass(frozen=True)
class Summary:
    """All figures are for the side to move. The arrays by move are in order, best first.

    A move with no visits has the position's winning rate and lead.
    """

    moves: np.ndarray  # points
    visits: np.ndarray
    values: np.ndarray  # mean rewards
    winrates: np.ndarray
    leads: np.ndarray
    priors: np.ndarray
    rave_values: np.ndarray
    variations: list[list[int]]  # for the first few moves, each starting with its move
    simulations: int  # in this search; visits include earlier searches'
    by_network: bool
    lead_spread: float  # over this search's simulations, like the next
    ownership: np.ndarray  # by point, from -1 to 1


def variation(tree: Tree, node: int) -> list[int]:
    """A node's move and the most visited replies."""
    moves = [int(tree.move[node])]
    while len(moves) < MAX_VARIATION:
        family = children(tree, node)
        if not tree.visits[family].any():
            break
        node = family.start + int(tree.visits[family].argmax())
        moves.append(int(tree.move[node]))
    return moves


def surest(visits: np.ndarray, values: np.ndarray, variances: np.ndarray, errors: float) -> int:
    """The move with the best lower confidence bound, of those with visits enough."""
    counts = np.maximum(visits, 1.0)
    # A few samples may agree by chance, so their variance is taken to be larger.
    bounds = values - errors * np.sqrt((abs(variances) + 0.25 / counts**2) / counts)
    return int(np.where(visits > CONTENDER * visits.max(), bounds, -np.inf).argmax())


def summarise(tree: Tree, task: Task, tallies: np.ndarray, variations: int) -> Summary:
    family = children(tree, ROOT)
    visits = tree.visits[family].copy()  # threads may be adding to them
    values = tree.value[family] / np.maximum(visits, 1)
    order = np.lexsort((-tree.prior[family], -values, -visits))
    by_network = bool(task["evaluator"] != ROLLOUTS)
    if by_network:
        variances, errors = tree.variance[family][order], task["tuning"]["confidence"]
        best = surest(visits[order], values[order], variances, errors)
        order[: best + 1] = np.roll(order[: best + 1], 1)
    nodes, visits = family.start + order, visits[order]
    sign, results = 1 if task["board"]["to_move"] == BLACK else -1, tallies["results"].sum()
    scale = sign / max(int(results), 1)
    winrate = 0.5 + float(tallies["wins"].sum() - results / 2) * scale
    mean_lead = float(tallies["lead"].sum()) * scale
    variance = float(tallies["lead_squares"].sum()) * abs(scale) - mean_lead**2
    return Summary(
        moves=tree.move[nodes],
        visits=visits,
        values=values[order],
        winrates=np.where(visits, tree.winrate[nodes], winrate).clip(0, 1),
        leads=np.where(visits, tree.lead[nodes], mean_lead),
        priors=tree.prior[nodes],
        rave_values=tree.rave_value[nodes],
        variations=[variation(tree, node) for node in nodes[:variations]],
        simulations=int(tallies["simulations"].sum()),
        by_network=by_network,
        lead_spread=max(variance, 0) ** 0.5,
        ownership=(tallies["ownership"].sum(axis=0) * scale).clip(-1, 1),
    )
