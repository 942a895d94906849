"""Simulations with a network: the same phases, but a batch of leaves waits on one evaluation.

`gather` descends until the batch is full, Python runs the network, and `scatter` expands the leaves
and backs them up. A position that the cache holds, or a finished game, needs no such wait.
"""

import math
import time
from typing import Annotated, Any, cast

import numpy as np

from gopher.board.layout import BLACK, MAX_AREA, POINTS, points_end
from gopher.board.notation import PASS
from gopher.board.superko import situation
from gopher.jit.intrinsics import atomic_add, compare_and_swap, copy_record
from gopher.jit.kernel import Entry, Float32s, Int64s, array_of, entry, inline, kernel
from gopher.net import FIGURES, GLOBALS, PLANES
from gopher.net.inputs import ENCODER, encode, write_inputs
from gopher.net.outputs import EVALUATION, Evaluation, read_outputs
from gopher.policy.rollout import random_below
from gopher.search.backup import PATH
from gopher.search.reward import network_reward, win_of
from gopher.search.simulation import (
    add_children,
    back_up,
    count_result,
    descend,
    list_moves,
    play_out,
    publish,
    take_simulation,
)
from gopher.search.state import BUDGET, HALT, MIX, RUNNING, SLOTS, STORED, Task, Worker
from gopher.search.tree import EXPANDING, LEAF, ROOT, Tree

MAX_BATCH = 64
FAINTEST = math.log(2000)  # below the root, moves so much less likely than the first are left out
IDLE = 1e-4  # seconds to wait when other threads hold every leaf worth having

WAITING = np.dtype(
    [
        ("path", PATH),
        ("depth", "i8"),
        ("row", "i8"),  # in the batch, or -1 if another simulation already waits on this leaf
        ("view", "i8"),  # the symmetry
        ("key", "i8"),
        ("played_out", "f8"),  # Black's lead in a rollout, if they are mixed in
        ("count", "i8"),  # of the legal moves; 0 after two passes, which end the tree
        ("legal", "i2", MAX_AREA + 1),
    ],
    align=True,
)
Waiting = Annotated[Any, WAITING]

BATCH = np.dtype(
    [
        ("count", "i8"),
        ("leaves", WAITING, 2 * MAX_BATCH),
        ("planes", "i1", MAX_BATCH * MAX_AREA * PLANES),
        ("globals", "f4", (MAX_BATCH, GLOBALS)),
        ("encoder", ENCODER),
        ("evaluation", EVALUATION),
        ("priors", "f4", MAX_AREA + 1),
    ],
    align=True,
)
Batch = Annotated[Any, BATCH]
# A ring, so that memory is touched only as it is needed.
# Threads share it without a lock. At worst a race blends two evaluations, once.
Cache = Annotated[np.ndarray, array_of(EVALUATION)]


@inline
def key_of(task: Task, worker: Worker) -> int:
    """Recent moves are left out, so that transpositions share an evaluation."""
    board = worker["board"]
    rest = (int(2 * worker["past"]["komi"]) * 2 + board["passes"]) * POINTS + board["ko"]
    return (situation(board) ^ task["salt"]) + 2 * rest & 2**63 - 1


@inline
def expand_by_policy(tree: Tree, task: Task, batch: Batch, leaf: Waiting, node: int) -> None:
    logits, legal, priors = batch["evaluation"]["logits"], leaf["legal"], batch["priors"]
    top = -np.inf
    for move in legal[: leaf["count"]]:
        top = max(top, logits[move])
    count, total = 0, 0.0
    for move in legal[: leaf["count"]]:
        if node == ROOT or move == PASS or not logits[move] < top - FAINTEST:
            warmth = task["tuning"]["policy_temperature"]
            legal[count], priors[count] = move, math.exp((logits[move] - top) / warmth)
            total += priors[count]
            count += 1
    first = add_children(tree, task, node, legal[:count])
    if first != LEAF:
        for index in range(count):
            tree.prior[first + index] = priors[index] / total
        publish(tree, node, first, count)


@kernel
def conclude(tree: Tree, task: Task, worker: Worker, batch: Batch, leaf: Waiting) -> None:
    """Back up the batch's `evaluation` from a leaf, and give the leaf its children."""
    evaluation, depth, tally = batch["evaluation"], leaf["depth"], worker["tally"]
    root_sign = 1 if task["board"]["to_move"] == BLACK else -1
    sign = -root_sign if depth & 1 else root_sign
    win, lead = 0.5 + sign * (evaluation["winrate"] - 0.5), sign * evaluation["lead"]
    if task["evaluator"] == MIX:
        win += task["tuning"]["rollout_share"] * (win_of(leaf["played_out"]) - win)
        lead += task["tuning"]["rollout_share"] * (leaf["played_out"] - lead)
    if depth == 0:
        if not tree.visits[ROOT]:
            tree.lead[ROOT] = -root_sign * lead
        task["expected_lead"] = -root_sign * tree.lead[ROOT]
    count_result(tally, depth, win, lead, evaluation["spread"])
    for point in range(points_end(task["board"])):
        tally["ownership"][point] += sign * evaluation["ownership"][point]
    back_up(tree, task, leaf["path"], depth, 1, win, lead, network_reward(task, win, lead))
    if leaf["count"]:
        expand_by_policy(tree, task, batch, leaf, leaf["path"]["node"][depth])


@inline
def count_game(task: Task, worker: Worker, leaf: Waiting, evaluation: Evaluation) -> None:
    sign = 1 if worker["board"]["to_move"] == BLACK else -1
    leaf["played_out"] = play_out(task, worker, leaf["depth"])
    evaluation["lead"], evaluation["spread"] = sign * leaf["played_out"], 0
    evaluation["winrate"] = win_of(evaluation["lead"])
    for point in range(POINTS):
        evaluation["ownership"][point] = sign * int(worker["rollout"]["owners"][point])


@inline
def look_up(
    task: Task, worker: Worker, history: Int64s, batch: Batch, cache: Cache, leaf: Waiting
) -> bool:
    """Find the leaf's `evaluation` if it is known, or else write its row of inputs."""
    board, depth = worker["board"], leaf["depth"]
    if board["passes"] >= 2 and task["all_alive"]:
        count_game(task, worker, leaf, batch["evaluation"])
        return True
    # Players would agree on the dead stones, so the position is worth what playing on would be.
    board["passes"] = min(board["passes"], 1)
    leaf["key"] = key_of(task, worker)
    cached = cache[task["slots"][leaf["key"] % SLOTS]]
    known = cached["key"] == leaf["key"]
    if known:
        copy_record(batch["evaluation"], cached)
    else:
        area, row = board["size"] * board["size"], leaf["row"]
        leaf["view"] = random_below(worker["rollout"], 8)
        encode(board, worker["past"], history, task["history_length"] + depth, batch["encoder"])
        cells, planes = task["cells"][leaf["view"]][:area], batch["planes"][row * area * PLANES :]
        write_inputs(batch["encoder"], cells, planes, batch["globals"][row])
    if task["evaluator"] == MIX:
        leaf["played_out"] = play_out(task, worker, depth)
    return known


@entry
def gather(
    tree: Tree, task: Task, worker: Worker, history: Int64s, batch: Batch, cache: Cache
) -> int:
    """Fill a batch, and return its number of rows. A root with no children is always taken."""
    # Simulations in one batch learn nothing from each other, which a small tree cannot afford.
    size = min(int(tree.visits[ROOT] / task["tuning"]["visits_per_row"]) + 1, task["batch_size"])
    rows = batch["count"] = 0
    while rows < size and batch["count"] < 2 * size:
        if tree.first_child[ROOT] != LEAF and not take_simulation(task):
            break
        copy_record(worker["past"], task["past"])
        leaf, depth = batch["leaves"][batch["count"]], descend(tree, task, worker, history, 0)
        copy_record(leaf["path"], worker["path"])
        leaf["depth"], leaf["row"], leaf["count"] = depth, rows, 0
        node = worker["path"]["node"][depth]
        if worker["board"]["passes"] < 2 and tree.first_child[node] <= LEAF:
            if not compare_and_swap(tree.first_child, node, LEAF, EXPANDING):
                leaf["row"] = -1  # its virtual losses stay, to steer the next descent elsewhere
                batch["count"] += 1
                atomic_add(task["counters"], BUDGET, 1)
                continue
            leaf["count"] = list_moves(task, worker, history, depth)
            for index in range(leaf["count"]):
                leaf["legal"][index] = worker["legal"][index]
        if look_up(task, worker, history, batch, cache, leaf):
            conclude(tree, task, worker, batch, leaf)
        else:
            batch["count"] += 1
            rows += 1
        if depth == 0:
            break
    return rows


@entry
def scatter(
    tree: Tree, task: Task, worker: Worker, batch: Batch, cache: Cache, outputs: Float32s
) -> None:
    """Finish the batch's simulations. With no outputs, they are taken back."""
    area, evaluation = task["board"]["size"] * task["board"]["size"], batch["evaluation"]
    for number in range(batch["count"]):
        leaf = batch["leaves"][number]
        nodes, depth = leaf["path"]["node"], leaf["depth"]
        if leaf["row"] >= 0 and len(outputs):
            row = outputs[leaf["row"] * (2 * area + FIGURES) :]
            read_outputs(row, task["cells"][leaf["view"]][:area], task["past"], evaluation)
            evaluation["key"] = leaf["key"]
            slot = atomic_add(task["counters"], STORED, 1) % len(cache)
            copy_record(cache[slot], evaluation)
            task["slots"][leaf["key"] % SLOTS] = slot
            conclude(tree, task, worker, batch, leaf)
            continue
        for level in range(1, depth + 1):
            atomic_add(tree.pending, nodes[level], -1)
        if leaf["count"]:
            compare_and_swap(tree.first_child, nodes[depth], EXPANDING, LEAF)


def run_batches(
    tree: Tree,
    task: Task,
    worker: Worker,
    history: np.ndarray,
    batch: Batch,
    cache: Cache,
    network: Any,
    interrupter: Any = None,
) -> None:
    """Run simulations until the budget is spent or the task is halted; but one batch at least."""
    planes, features, counters = batch["planes"], batch["globals"], task["counters"]
    width, nothing = network.size**2 * PLANES, np.zeros(0, np.float32)
    fill, finish = (cast(Entry, phase).unchecked for phase in (gather, scatter))
    while True:
        rows, outputs = fill(tree, task, worker, history, batch, cache), nothing
        try:
            if rows:
                outputs = network.run(planes[: rows * width], features[:rows], interrupter).ravel()
        finally:
            finish(tree, task, worker, batch, cache, outputs)
        if counters[HALT] != RUNNING or counters[BUDGET] <= 0:
            return
        if not rows:
            time.sleep(IDLE)
