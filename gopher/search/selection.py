"""Which child a simulation tries next: UCT with RAVE for rollouts, and PUCT for a network."""

import math

import numpy as np
from numpy import float32, int32

from gopher.jit.kernel import kernel
from gopher.search.state import Task
from gopher.search.tree import Tree

INDEX_BITS = 9
MAX_URGENCY = np.float32(31)
URGENCY_STEPS = np.float32(2**17)
GROWTH, GROWTH_VISITS = 0.45, 500  # PUCT's constant rises slowly with the parent's visits


@kernel
def select_by_uct(tree: Tree, task: Task, node: int, first: int) -> int:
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


@kernel
def select_by_puct(tree: Tree, task: Task, node: int, first: int) -> int:
    """The child with the most Q + c P sqrt(N) / (1 + n), for prior P (Silver and others).

    An untried move's Q is its parent's, less the more of the prior has been tried.
    """
    end, tuning = first + tree.child_count[node], task["tuning"]
    total, tried = 0, 0.0
    for child in range(first, end):
        tries = tree.visits[child] + tree.pending[child]
        total += tries
        tried += tree.prior[child] * (tries > 0)
    untried = 1 - tree.value[node] / tree.visits[node] - tuning["first_play"] * math.sqrt(tried)
    growth = 1 + GROWTH * math.log(1 + total / GROWTH_VISITS)
    exploration = task["exploration"] * growth * math.sqrt(total + 0.01)
    best, most = first, -np.inf
    for child in range(first, end):
        visits, pending = tree.visits[child], tree.pending[child]
        urgency = tree.value[child] / visits if visits else untried
        push = exploration * tree.prior[child] - tuning["virtual_loss"] * pending
        urgency += push / (1 + visits + pending)
        if urgency > most:
            best, most = child, urgency
    return best
