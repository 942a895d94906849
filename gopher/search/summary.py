"""What a search has found, copied out of the tree."""

from dataclasses import dataclass

import numpy as np

from gopher.board.layout import BLACK
from gopher.search.state import Task
from gopher.search.tree import ROOT, Tree, children

MAX_VARIATION = 30


@dataclass(frozen=True)
class Summary:
    """All figures are for the side to move. The arrays by move are in order, best first."""

    moves: np.ndarray  # points
    visits: np.ndarray
    values: np.ndarray  # mean rewards
    winrates: np.ndarray
    leads: np.ndarray
    priors: np.ndarray
    rave_values: np.ndarray
    variations: list[list[int]]  # for the first few moves, each starting with its move
    simulations: int  # in this search; visits include earlier searches'
    mean_lead: float  # over this search's simulations, like the next two
    lead_spread: float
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


def summarise(tree: Tree, task: Task, tallies: np.ndarray, variations: int) -> Summary:
    family = children(tree, ROOT)
    visits = tree.visits[family].copy()  # threads may be adding to them
    values = tree.value[family] / np.maximum(visits, 1)
    order = np.lexsort((-tree.prior[family], -values, -visits))
    nodes, visits = family.start + order, visits[order]
    simulations = int(tallies["simulations"].sum())
    scale = (1 if task["board"]["to_move"] == BLACK else -1) / max(simulations, 1)
    mean_lead = float(tallies["lead"].sum()) * scale
    variance = float(tallies["lead_squares"].sum()) * abs(scale) - mean_lead**2
    return Summary(
        moves=tree.move[nodes],
        visits=visits,
        values=values[order],
        winrates=np.where(visits, tree.winrate[nodes].clip(0, 1), 0.5),
        leads=np.where(visits, tree.lead[nodes], 0),
        priors=tree.prior[nodes],
        rave_values=tree.rave_value[nodes],
        variations=[variation(tree, node) for node in nodes[:variations]],
        simulations=simulations,
        mean_lead=mean_lead,
        lead_spread=max(variance, 0) ** 0.5,
        ownership=(tallies["ownership"].sum(axis=0) * scale).clip(-1, 1),
    )
