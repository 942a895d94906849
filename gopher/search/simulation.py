"""One simulation, in its four phases: descend, expand, evaluate, back up.

Any number of threads run this at once on the same tree. None of them takes a lock.
"""

from gopher.board.layout import BLACK, points_end
from gopher.board.moves import is_legal, play
from gopher.board.notation import PASS
from gopher.board.scoring import count_area
from gopher.board.superko import repeats, situation
from gopher.jit.intrinsics import acquire, atomic_add, compare_and_swap, copy_record
from gopher.jit.kernel import Int64s, entry, inline, kernel
from gopher.policy.handwritten import random_move
from gopher.policy.playout import playout
from gopher.policy.priors import assign_priors
from gopher.policy.rollout import MAX_DEPTH
from gopher.search.backup import backup
from gopher.search.rave import update_rave
from gopher.search.reward import reward_of, win_of
from gopher.search.selection import select_child
from gopher.search.state import BUDGET, FULL, HALT, RUNNING, USED, Task, Worker
from gopher.search.tree import EXPANDING, LEAF, ROOT, Tree, clear_nodes

PASS_LOSSES = 30.0  # a pass gets no RAVE samples, so these stand in for them


@kernel
def list_moves(task: Task, worker: Worker, history: Int64s, depth: int) -> int:
    """Fill `legal` with the moves to search from the worker's board, and return their number."""
    board, legal = worker["board"], worker["legal"]
    barred, known = task["barred"][board["to_move"]], task["history_length"] + depth
    count = 0
    for index in range(board["empty_count"]):
        point = board["empties"][index]
        if (
            depth >= barred[point]
            and is_legal(board, point)
            and not (
                board["vacated"][point] and repeats(board, point, history, known, task["ko_rule"])
            )
        ):
            legal[count] = point
            count += 1
    if count == 0 or depth >= barred[PASS]:
        legal[count] = PASS
        count += 1
    return count


@entry
def expand(tree: Tree, task: Task, worker: Worker, history: Int64s, node: int, depth: int) -> None:
    """Give a leaf its children, unless another thread is doing so or the tree is full."""
    if not compare_and_swap(tree.first_child, node, LEAF, EXPANDING):
        return
    count = list_moves(task, worker, history, depth)
    first = atomic_add(task["counters"], USED, count)
    end = first + count
    if end > len(tree.move):
        compare_and_swap(task["counters"], HALT, RUNNING, FULL)
        compare_and_swap(tree.first_child, node, EXPANDING, LEAF)
        return
    clear_nodes(tree, first, end)
    for index in range(count):
        tree.move[first + index] = worker["legal"][index]
    board, moves, priors = worker["board"], tree.move[first:end], tree.prior[first:end]
    assign_priors(board, moves, priors, task["weights"], worker["predictor"])
    if tree.move[end - 1] == PASS:
        if random_move(board, worker["rollout"], True) == PASS:
            for index in range(count):
                priors[index] *= 0.01  # every other move fills an eye or throws stones away
            priors[count - 1] += 0.99
        elif board["passes"] == 0:
            tree.rave_weight[end - 1] = PASS_LOSSES
    tree.child_count[node] = count
    compare_and_swap(tree.first_child, node, EXPANDING, first)


@inline
def descend(tree: Tree, task: Task, worker: Worker, history: Int64s) -> int:
    """Walk from the root to a leaf, playing the moves, and return the leaf's depth."""
    board, path = worker["board"], worker["path"]
    copy_record(board, task["board"])
    node, depth, ripe = ROOT, 0, task["tuning"]["expand_visits"]
    while board["passes"] < 2 and depth < MAX_DEPTH:
        if tree.first_child[node] == LEAF and tree.visits[node] >= ripe:
            expand(tree, task, worker, history, node, depth)
        first = acquire(tree.first_child, node)
        if first <= LEAF:
            break
        path["first"][depth + 1], path["count"][depth + 1] = first, tree.child_count[node]
        node = select_child(tree, task, node, first)
        atomic_add(tree.pending, node, 1)
        history[task["history_length"] + depth] = situation(board)
        play(board, tree.move[node])
        worker["rollout"]["moves"][depth] = tree.move[node]
        depth += 1
        path["node"][depth] = node
    worker["rollout"]["length"] = depth
    return depth


@inline
def stones_cost(task: Task, worker: Worker, depth: int) -> float:
    """Under territory rules, how much more of the area Black has paid for than White."""
    sign, cost = (1.0 if task["board"]["to_move"] == BLACK else -1.0), 0.0
    for ply in range(depth):
        cost += sign * (worker["rollout"]["moves"][ply] != PASS)
        sign = -sign
    # The side to move gets the last neutral point of every other rollout.
    return cost + 0.5 * sign if worker["board"]["passes"] == 0 else cost


@inline
def evaluate(task: Task, worker: Worker, depth: int) -> float:
    """Finish the game from the leaf, add it to the tally and return Black's lead."""
    board, rollout, tally = worker["board"], worker["rollout"], worker["tally"]
    lead = -task["komi"] - (stones_cost(task, worker, depth) if task["territory"] else 0.0)
    if board["passes"] >= 2 and task["all_alive"]:
        lead += count_area(board["color"], rollout["owners"], rollout["region"])
    else:
        lead += playout(board, rollout, task["gammas"])
    tally["simulations"] += 1
    tally["wins"] += win_of(lead)
    tally["lead"] += lead
    tally["lead_squares"] += lead * lead
    for point in range(points_end(board)):
        tally["ownership"][point] += rollout["owners"][point]
    return lead


@inline
def report_result(tree: Tree, worker: Worker, depth: int, lead: float) -> None:
    """Lift the path's virtual losses and update its means. `lead` is for the root's mover."""
    for level in range(1, depth + 1):
        node = worker["path"]["node"][level]
        atomic_add(tree.pending, node, -1)
        share = 1 / tree.visits[node]
        tree.winrate[node] += (win_of(lead) - tree.winrate[node]) * share
        tree.lead[node] += (lead - tree.lead[node]) * share
        lead = -lead


@entry
def simulate(tree: Tree, task: Task, worker: Worker, history: Int64s) -> None:
    """Run simulations until the budget is spent or the task is halted. The root has children."""
    counters, black = task["counters"], task["board"]["to_move"] == BLACK
    while acquire(counters, HALT) == RUNNING:
        if atomic_add(counters, BUDGET, -1) <= 0:
            atomic_add(counters, BUDGET, 1)
            return
        depth = descend(tree, task, worker, history)
        lead = evaluate(task, worker, depth)
        reward = reward_of(worker["tally"], lead)
        if not black:
            lead, reward = -lead, 1 - reward
        beyond, result = worker["rollout"]["length"] - depth, reward if depth & 1 else 1 - reward
        backup(tree.visits, tree.value, task["rule"], worker["path"], depth, beyond, result)
        if task["rave"]:
            update_rave(tree, worker, depth, reward)
        report_result(tree, worker, depth, lead)
