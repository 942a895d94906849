"""The search in Python: its threads, its memory, and the tree's life from move to move."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from gopher.board.game import Game
from gopher.board.layout import MAX_AREA, POINTS
from gopher.board.notation import PASS, Color, Move, parse_vertex
from gopher.jit.kernel import new_record
from gopher.net.inputs import cells_of
from gopher.net.outputs import EVALUATION
from gopher.net.past import past_of
from gopher.policy import POLICIES
from gopher.policy.learned import learned_gammas
from gopher.policy.rollout import MAX_DEPTH
from gopher.policy.weights import load_weights
from gopher.search import EVALUATORS
from gopher.search.backup import set_rule
from gopher.search.batch import BATCH, MAX_BATCH, run_batches
from gopher.search.constants import Constants
from gopher.search.simulation import expand, simulate
from gopher.search.state import BUDGET, FULL, HALT, RUNNING, STOPPED, STORED, TASK, USED, WORKER
from gopher.search.summary import Summary, summarise
from gopher.search.tree import LEAF, MAX_VISITS, ROOT, children, compact, new_tree

if TYPE_CHECKING:
    from gopher.net.network import Network

KEPT_SHARE = 0.4  # of a full tree; the rest is pruned
CACHE_SHARE = 1 / 8  # of the memory, for a network's evaluations
# Past so many, a search fills the cache from its start, so that short ones touch little memory.
KEPT_EVALUATIONS = 1000
BATCH_WORK = 1e9  # multiplications; a CPU gains nothing from a larger batch
SALT_STEP = 0x1E3779B97F4A7C15  # any large odd number


class Bar(NamedTuple):
    """Moves that one colour may not play in the first `depth` plies."""

    color: Color
    points: tuple[int, ...]
    depth: int


def _in_background(function: Callable[..., Any], *arguments: Any) -> Future[None]:
    """Not in a thread pool, which would keep Python from exiting while the engine ponders."""
    future: Future[None] = Future()

    def run() -> None:
        try:
            future.set_result(function(*arguments))
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, name="search", daemon=True).start()
    return future


class Search:
    """A tree and the threads that grow it: `prepare`, then `start`.

    Both return at once and work in the background, so that the caller can mind its clock and its
    input. `wait` before reading the tree.
    """

    def __init__(self, threads: int, megabytes: float) -> None:
        self.tree = new_tree(megabytes * (1 - CACHE_SHARE))
        self._cache = np.zeros(
            int(megabytes * CACHE_SHARE * 2**20) // EVALUATION.itemsize, EVALUATION
        )
        self._batches = np.zeros(threads, BATCH)
        self._network: Network | None = None
        self._interrupter: Any = None
        self.task = new_record(TASK)
        self.task["weights"] = load_weights()
        self.workers = np.zeros(threads, WORKER)
        self.workers["path"]["reward"] = 1  # see `backup`
        self._counters = self.task["counters"]
        self._histories: list[np.ndarray] = []
        self._running: Future[None] | None = None
        self._stopping = False
        self._moving = threading.Lock()  # held while nodes change places
        self._conditions: tuple[object, ...] | None = None
        self._moves: list[Move] = []

    def forget(self) -> None:
        """Make the next search start afresh."""
        self._conditions = None

    def prepare(
        self,
        game: Game,
        color: Color,
        constants: Constants,
        seed: int | None = None,
        bars: Sequence[Bar] = (),
        all_alive: bool = False,
        network: Network | None = None,
    ) -> None:
        """Make the game's position the root, with `color` to move, keeping what is known of it."""
        self.stop()
        rules = (game.size, game.start, game.komi, game.handicap, game.rules, all_alive)
        conditions = (rules, constants, network, tuple(bars))
        if self._conditions is None or conditions[:-1] != self._conditions[:-1]:
            self.task["salt"] = (int(self.task["salt"]) + SALT_STEP) % 2**62
        root = self._find(game, color) if conditions == self._conditions else None
        if bars and root != ROOT:
            root = None  # a bar's depth counts from the root
        self._set_task(game, color, constants, bars, all_alive or game.rules.all_alive)
        self._set_network(game, color, network)
        self.workers["tally"] = 0
        self.workers["rollout"]["policy"] = POLICIES.index(constants.rollout)
        seeds = np.random.SeedSequence(None if seed is None else [seed, len(game.history)])
        self.workers["rollout"]["random"] = seeds.generate_state(len(self.workers), np.uint64)
        room = np.zeros(MAX_DEPTH + 1, np.int64)
        self._histories = [np.concatenate([game.history, room]) for _ in self.workers]
        self._conditions, self._moves = conditions, game.moves
        self._running = _in_background(self._set_root, root)

    def _find(self, game: Game, color: Color) -> int | None:
        """The node of the present tree for the game's position, if there is one."""
        moves, known = game.moves, len(self._moves)
        if moves[:known] != self._moves:
            return None
        node, mover = ROOT, int(self.task["board"]["to_move"])
        for move in moves[known:]:
            family = children(self.tree, node)
            matches = np.flatnonzero(self.tree.move[family] == parse_vertex(move.vertex, game.size))
            if move.color.code != mover or not len(matches):
                return None
            node, mover = family.start + int(matches[0]), move.color.opponent.code
        return node if mover == color.code else None

    def _set_task(
        self, game: Game, color: Color, constants: Constants, bars: Sequence[Bar], all_alive: bool
    ) -> None:
        task = self.task
        task["board"] = game.board_for(color)
        task["board"]["passes"] = min(task["board"]["passes"], 1)  # play may go on after two
        # Any larger komi decides the game too, and would swamp the score in float32.
        task["komi"] = np.clip(game.area_komi(), -1e5, 1e5)
        task["territory"], task["all_alive"] = game.rules.territory, all_alive
        task["ko_rule"], task["history_length"] = game.rules.ko, len(game.history)
        task["barred"] = 0
        for bar in bars:
            depths = np.isin(np.arange(POINTS), bar.points) * min(bar.depth, MAX_DEPTH)
            task["barred"][bar.color.code] = np.maximum(task["barred"][bar.color.code], depths)
        tuning = constants.tuning
        task["evaluator"] = EVALUATORS.index(constants.evaluator)
        task["exploration"], task["rave"] = constants.exploration, constants.rave
        task["tuning"] = tuple(vars(tuning).values())
        task["gammas"] = learned_gammas(*tuning.boosts)
        by_rollouts = constants.evaluator == "rollout"
        floor = max(round(tuning.best_visits if by_rollouts else tuning.network_best_visits), 1)
        set_rule(task["rule"], constants.backup, constants.lambda_, -1, floor)

    def _set_network(self, game: Game, color: Color, network: Network | None) -> None:
        self._network, task = network, self.task
        if network:
            if self._counters[STORED] > KEPT_EVALUATIONS:
                self._counters[STORED] = 0
            task["past"] = past_of(game, color, network.strict_life)
            task["past"]["all_alive"], task["past"]["komi"] = task["all_alive"], task["komi"]
            task["cells"][:, : game.size**2] = cells_of(game.size)
            fitting = MAX_BATCH if network.gpu else BATCH_WORK // network.cost
            task["batch_size"] = np.clip(fitting, 1, MAX_BATCH)

    def _set_root(self, root: int | None) -> None:
        fresh = root is None or self.tree.first_child[root] == LEAF
        if fresh:
            for array in self.tree:
                array[ROOT] = 0
            self._counters[USED] = ROOT + 1
        elif root is not None and root != ROOT:
            self._compact(root, 1.0)
        if self._network:
            self._evaluate_root()
        elif fresh:
            self.workers[0]["board"] = self.task["board"]
            expand(self.tree, self.task, self.workers[0], self._histories[0], ROOT, 0)

    def _evaluate_root(self) -> None:
        """Only the root has a child for every move, so a node that becomes it is expanded anew."""
        tree = self.tree
        if self._counters[USED] + MAX_AREA >= len(tree.move):
            self._compact(ROOT, KEPT_SHARE)
        old = children(tree, ROOT)
        tree.first_child[ROOT], self._counters[BUDGET] = LEAF, 0
        self._work(0)
        new, places = children(tree, ROOT), np.zeros(POINTS, int)
        places[tree.move[new]] = np.arange(new.start, new.stop)
        targets = places[tree.move[old]]
        for field in tree:
            if field is not tree.prior:
                field[targets] = field[old]

    def _work(self, thread: int, interrupter: Any = None) -> None:
        job = (self.tree, self.task, self.workers[thread], self._histories[thread])
        if self._network:
            run_batches(*job, self._batches[thread], self._cache, self._network, interrupter)
        else:
            simulate(*job)

    def _compact(self, root: int, share: float) -> None:
        capacity = len(self.tree.move)
        used = min(int(self._counters[USED]), capacity)
        with self._moving:
            self._counters[USED] = compact(self.tree, used, root, int(capacity * share))

    def favour(self, points: np.ndarray) -> None:
        """Make sure that the root's moves on these points get a hearing."""
        self.wait()
        family = children(self.tree, ROOT)
        nodes = family.start + np.flatnonzero(np.isin(self.tree.move[family], points))
        self.tree.prior[nodes] = np.maximum(self.tree.prior[nodes], 1 / max(len(nodes), 1))
        self.tree.rave_weight[nodes[self.tree.move[nodes] == PASS]] = 0

    def start(self, simulations: int | None = None, threads: int | None = None) -> None:
        """Begin searching in the background, for that many new simulations or until stopped."""
        self._counters[HALT], self._stopping = RUNNING, False
        self._interrupter = self._network and self._network.new_interrupter()
        threads = threads or len(self.workers)
        self._running = _in_background(self._lead, self._running, simulations, threads)

    def _lead(self, preparing: Future[None] | None, simulations: int | None, threads: int) -> None:
        if preparing:
            preparing.result()
        room = MAX_VISITS - int(self.tree.visits[ROOT])
        self._counters[BUDGET] = room if simulations is None else min(simulations, room)
        while not self._stopping:
            helpers = [_in_background(self._work, n, self._interrupter) for n in range(1, threads)]
            try:
                self._work(0, self._interrupter)
            except Exception:
                self.halt()
                wait(helpers)
                raise
            for helper in helpers:
                helper.result()
            if self._counters[HALT] != FULL:
                return
            self._compact(ROOT, KEPT_SHARE)
            self._counters[HALT] = RUNNING

    def wait(self, seconds: float | None = None) -> bool:
        """Wait at most so long for the search to end, and say whether it has."""
        if self._running is not None and wait([self._running], seconds).done:
            running, self._running = self._running, None
            running.result()
        return self._running is None

    def halt(self) -> None:
        """Ask the threads to stop, without waiting for them."""
        self._stopping = True
        self._counters[HALT] = STOPPED
        if self._interrupter:
            self._interrupter.terminate = True

    def stop(self) -> None:
        self.halt()
        self.wait()

    @property
    def simulations(self) -> int:
        """How many have been run since `prepare`."""
        return int(self.workers["tally"]["simulations"].sum())

    @property
    def is_pruning(self) -> bool:
        """If so, `summary` will have to wait."""
        return self._moving.locked()

    def summary(self, variations: int = 0) -> Summary:
        """What is known so far, with the lines of play of so many of the best moves."""
        with self._moving:
            return summarise(self.tree, self.task, self.workers["tally"], variations)
