"""Playing by a network's policy alone."""

import numpy as np

from gopher.board.game import Game
from gopher.board.notation import PASS, VERTICES
from gopher.net import PASS_LOGIT
from gopher.net.inputs import cells_of


def policy_of(row: np.ndarray, size: int, view: int) -> tuple[np.ndarray, np.ndarray]:
    """The points with PASS, and their logits, from a row of outputs."""
    area = size**2
    return np.append(cells_of(size)[view], PASS), np.append(row[:area], row[2 * area + PASS_LOGIT])


def draw_move(
    game: Game, points: np.ndarray, logits: np.ndarray, random: np.random.Generator
) -> str:
    """A legal move, by the softmax of the logits."""
    ranked = points[np.argsort(-logits - random.gumbel(size=len(logits)))]
    return next(VERTICES[p] for p in ranked.tolist() if game.is_legal(game.to_move, VERTICES[p]))
