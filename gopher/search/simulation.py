"""One simulation, in its four phases: descend, expand, evaluate, back up.

Any number of threads run this at once on the same tree. None of them takes a lock.
`simulate` evaluates by rollouts; `batch` runs the same phases around a network.
"""

from gopher.board.layout import BLACK, points_end
from gopher.board.moves import is_legal, play
from gopher.board.notation import PASS
from gopher.board.scoring import count_area
from gopher.board.superko import repeats, situation
from gopher.jit.intrinsics import acquire, atomic_add, compare_and_swap, copy_record
from gopher.jit.kernel import Int16s, Int64s, entry, inline, kernel
from gopher.net.past import remember
from gopher.policy.handwritten import random_move
from gopher.policy.playout import playout
from gopher.policy.priors import assign_priors
from gopher.policy.rollout import MAX_DEPTH
from gopher.search.backup import Path, backup
from gopher.search.rave import update_rave
from gopher.search.reward import reward_of, win_of
from gopher.search.selection import select_by_puct, select_by_uct
from gopher.search.state import BUDGET, FULL, HALT, ROLLOUTS, RUNNING, USED, Tally, Task, Worker
from gopher.search.tree import EXPANDING, LEAF, Tree, clear_nodes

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


@inline
def add_children(tree: Tree, task: Task, node: int, moves: Int16s) -> int:
    """The first of the nodes for an EXPANDING one's moves. In a full tree, it is a LEAF again."""
    first = atomic_add(task["counters"], USED, len(moves))
    if first + len(moves) > len(tree.move):
        compare_and_swap(task["counters"], HALT, RUNNING, FULL)
        compare_and_swap(tree.first_child, node, EXPANDING, LEAF)
        return LEAF
    clear_nodes(tree, first, first + len(moves))
    for index in range(len(moves)):
        tree.move[first + index] = moves[index]
    return first


@inline
def publish(tree: Tree, node: int, first: int, count: int) -> None:
    """Let other threads see a node's children."""
    tree.child_count[node] = count
    compare_and_swap(tree.first_child, node, EXPANDING, first)


@entry
def expand(tree: Tree, task: Task, worker: Worker, history: Int64s, node: int, depth: int) -> None:
    """Give a leaf its children, unless another thread is doing so or the tree is full."""
    if not compare_and_swap(tree.first_child, node, LEAF, EXPANDING):
        return
    count = list_moves(task, worker, history, depth)
    first = add_children(tree, task, node, worker["legal"][:count])
    if first == LEAF:
        return
    end = first + count
    board, moves, priors = worker["board"], tree.move[first:end], tree.prior[first:end]
    assign_priors(board, moves, priors, task["weights"], worker["predictor"])
    if tree.move[end - 1] == PASS:
        if random_move(board, worker["rollout"], True) == PASS:
            for index in range(count):
                priors[index] *= 0.01  # every other move fills an eye or throws stones away
            priors[count - 1] += 0.99
        elif board["passes"] == 0:
            tree.rave_weight[end - 1] = PASS_LOSSES
    publish(tree, node, first, count)


@inline
def goes_on(worker: Worker, depth: int) -> bool:
    return worker["board"]["passes"] < 2 and depth < MAX_DEPTH


@kernel
def descend(tree: Tree, task: Task, worker: Worker, history: Int64s, depth: int) -> int:
    """Walk from the path's node at `depth` to a leaf, playing the moves, and return its depth."""
    board, path = worker["board"], worker["path"]
    if depth == 0:
        copy_record(board, task["board"])
    node, by_rollouts = int(path["node"][depth]), task["evaluator"] == ROLLOUTS
    while goes_on(worker, depth):
        first = acquire(tree.first_child, node)
        if first <= LEAF:
            break
        path["first"][depth + 1], path["count"][depth + 1] = first, tree.child_count[node]
        if by_rollouts:
            node = select_by_uct(tree, task, node, first)
        else:
            node = select_by_puct(tree, task, node, first)
            remember(worker["past"], board, tree.move[node])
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
def play_out(task: Task, worker: Worker, depth: int) -> float:
    """Finish the game from the leaf, and return Black's lead."""
    board, rollout = worker["board"], worker["rollout"]
    lead = -task["komi"] - (stones_cost(task, worker, depth) if task["territory"] else 0.0)
    if board["passes"] >= 2 and task["all_alive"]:
        return lead + count_area(board["color"], rollout["owners"], rollout["region"])
    return lead + playout(board, rollout, task["gammas"])


@inline
def count_result(tally: Tally, depth: int, win: float, lead: float, spread: float) -> None:
    tally["simulations"] += depth > 0
    tally["results"] += 1
    tally["wins"] += win
    tally["lead"] += lead
    tally["lead_squares"] += lead * lead + spread * spread


@inline
def back_up(
    tree: Tree,
    task: Task,
    path: Path,
    depth: int,
    beyond: int,
    win: float,
    lead: float,
    reward: float,
) -> None:
    """Carry Black's result up the path, and lift its virtual losses."""
    if task["board"]["to_move"] != BLACK:
        win, lead, reward = 1 - win, -lead, 1 - reward
    last = reward if depth & 1 else 1 - reward
    backup(tree.visits, tree.value, task["rule"], path, depth, beyond, last)
    for level in range(1, depth + 1):
        node = path["node"][level]
        atomic_add(tree.pending, node, -1)
        share = 1 / tree.visits[node]
        surprise = reward - tree.value[node] * share
        tree.winrate[node] += (win - tree.winrate[node]) * share
        tree.lead[node] += (lead - tree.lead[node]) * share
        tree.variance[node] += (surprise * surprise - tree.variance[node]) * share
        win, lead, reward = 1 - win, -lead, 1 - reward


@inline
def take_simulation(task: Task) -> bool:
    """Whether another may start. If so, it comes off the budget."""
    if acquire(task["counters"], HALT) != RUNNING:
        return False
    if atomic_add(task["counters"], BUDGET, -1) > 0:
        return True
    atomic_add(task["counters"], BUDGET, 1)
    return False


@entry
def simulate(tree: Tree, task: Task, worker: Worker, history: Int64s) -> None:
    """Run simulations until the budget is spent or the task is halted. The root has children."""
    tally, rollout, black = worker["tally"], worker["rollout"], task["board"]["to_move"] == BLACK
    while take_simulation(task):
        depth = descend(tree, task, worker, history, 0)
        leaf = worker["path"]["node"][depth]
        if goes_on(worker, depth) and tree.visits[leaf] >= task["tuning"]["expand_visits"]:
            expand(tree, task, worker, history, leaf, depth)
            depth = descend(tree, task, worker, history, depth)
        lead = play_out(task, worker, depth)
        count_result(tally, depth, win_of(lead), lead, 0.0)
        for point in range(points_end(task["board"])):
            tally["ownership"][point] += rollout["owners"][point]
        reward, beyond = reward_of(tally, lead), rollout["length"] - depth
        back_up(tree, task, worker["path"], depth, beyond, win_of(lead), lead, reward)
        if task["rave"]:
            update_rave(tree, worker, depth, reward if black else 1 - reward)
