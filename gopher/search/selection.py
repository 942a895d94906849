"""Which child a simulation tries next: UCT, with RAVE and priors."""

import math

import numpy as np
from numpy import float32, int32

from gopher.jit.kernel import kernel
from gopher.search.state import Task
from gopher.search.tree import Tree

INDEX_BITS = 9
MAX_URGENCY = np.float32(31)
URGENCY_STEPS = np.float32(2**17)


@kernel
def select_child(tree: Tree, task: Task, node: int, first: int) -> int:
    """The most urgent child of `node`, whose children start at `first`.

    With n games of mean Q, and r RAVE games of mean R, a move is worth beta R + (1 - beta) Q for
    beta = r / (r + n + r n / k) (Gelly and Silver). The prior adds virtual games to n and Q.
    RAVE soon drowns those, so a move that people hardly ever play must also overcome a doubt.
    The loop is all float32 and has no branch, so that it compiles to vector instructions.
    """
    tuning = task["tuning"]
    one, even = float32(1), float32(tuning["even_games"])
    prior_games, inverse_k = float32(tuning["prior_games"]), float32(1 / tuning["rave_equivalence"])
    exploration = float32(task["exploration"] * math.sqrt(math.log(tree.visits[node] + 1.0)))
    doubt = float32(tuning["doubt"])
    by_prior, by_visit = float32(1 / tuning["doubt_below"]), float32(1 / tuning["doubt_visits"])
    best = int32(0)
    for index in range(tree.child_count[node]):
        child = first + index
        tries = float32(tree.visits[child]) + float32(tree.pending[child])
        bonus = prior_games * np.sqrt(tree.prior[child])
        games = tries + even + bonus
        wins = float32(tree.value[child]) + even * float32(0.5) + bonus
        rave = tree.rave_weight[child]
        trust = one + rave * inverse_k
        urgency = (rave * tree.rave_value[child] + trust * wins) / (rave + trust * games)
        urgency += exploration / np.sqrt(tries + one)
        urgency += doubt - doubt / ((one + tree.prior[child] * by_prior) * (one + tries * by_visit))
        # With the index in its low bits, the largest key also says whose it is.
        key = int32(min(urgency, MAX_URGENCY) * URGENCY_STEPS) << INDEX_BITS | index
        best = max(best, int32(key))
    return first + (int(best) & (1 << INDEX_BITS) - 1)
