import random
from dataclasses import replace

import numpy as np
import pytest

from gopher import BLACK, WHITE, Game
from gopher.board.notation import VERTICES, parse_vertex
from gopher.search.constants import Constants
from gopher.search.search import Bar, Search
from gopher.search.state import USED
from gopher.search.tree import ROOT, children
from tests.helpers import DEAD, THREE_KOS, from_diagram, play_all, random_game

CONSTANTS = Constants(exploration=0.0, rave=True)


def run(search, game, simulations, constants=CONSTANTS, policy="tactical", **more):
    search.prepare(game, game.to_move, replace(constants, rollout=policy), seed=1, **more)
    search.start(simulations)
    search.wait()
    return search.summary(variations=400)


def walk(tree, node=ROOT):
    yield node
    family = children(tree, node)
    for child in np.flatnonzero(tree.visits[family]):
        yield from walk(tree, family.start + child)


def check_tree(search):
    tree = search.tree
    assert not tree.pending[: search.task["counters"][USED]].any()
    for node in walk(tree):
        family = children(tree, node)
        assert tree.visits[family].sum() <= tree.visits[node]
        assert 0 <= tree.value[node] <= tree.visits[node]
        assert len(set(tree.move[family])) == family.stop - family.start


@pytest.mark.parametrize(("size", "simulations"), [(2, 20_000), (5, 100_000), (19, 5_000)])
def test_eight_threads_lose_and_double_no_visit(size, simulations):
    search = Search(8, 128)
    summary = run(search, Game(size), simulations, policy="light")
    assert summary.simulations == summary.visits.sum() == search.tree.visits[ROOT] == simulations
    rewards = search.tree.value[ROOT] + search.tree.value[children(search.tree, ROOT)].sum()
    assert rewards == pytest.approx(simulations, abs=1e-5)
    check_tree(search)


@pytest.mark.parametrize("threads", [1, 4])
def test_a_full_tree_is_pruned_and_the_search_goes_on(threads):
    search, game = Search(threads, 0.5), Game(9)
    summary = run(search, game, 30_000, policy="light")
    assert summary.visits.sum() == 30_000
    assert len(summary.variations[0]) >= 3
    check_tree(search)


def test_the_subtree_is_kept_between_moves():
    search, game = Search(1, 32), Game(9)
    line = [VERTICES[point] for point in run(search, game, 5000).variations[0]]
    play_all(game, f"b {line[0]} w {line[1]}")
    kept = run(search, game, 0)
    assert [VERTICES[point] for point in kept.variations[0]] == line[2:]
    assert run(search, game, 100).visits.sum() == kept.visits.sum() + 100
    check_tree(search)


@pytest.mark.parametrize(
    "change",
    [
        lambda game: setattr(game, "komi", 0.5),
        lambda game: setattr(game, "rules", "japanese"),
        lambda game: setattr(game, "to_move", BLACK),
        lambda game: game.undo(),
        lambda game: game.setup(white=["A1"]),
    ],
)
def test_the_tree_is_dropped_when_it_no_longer_applies(change):
    search, game = Search(1, 32), play_all(Game(9), "b E5")
    run(search, game, 500)
    change(game)
    assert run(search, game, 0).visits.sum() == 0


def test_a_search_stops_on_request():
    search = Search(2, 32)
    search.prepare(Game(9), BLACK, CONSTANTS)
    search.start()
    while search.simulations < 100:
        assert not search.wait(0.001)
    search.stop()
    assert search.summary().visits.sum() == search.simulations


@pytest.mark.parametrize("rules", ["chinese", "aga", "japanese"])
@pytest.mark.parametrize("size", [2, 3, 4, 7])
def test_every_line_in_the_tree_is_legal(size, rules):
    search, game = Search(1, 32), random_game(random.Random(size), size, 30, rules)
    run(search, game, 3000)

    def follow(node):
        family = children(search.tree, node)
        if family.stop:
            moves = {VERTICES[point] for point in search.tree.move[family]}
            assert moves == set(game.legal_moves(game.to_move)), f"\n{game}"
        for child in family.start + np.flatnonzero(search.tree.visits[family] > 10):
            game.play(game.to_move, VERTICES[search.tree.move[child]])
            follow(child)
            game.undo()

    follow(ROOT)


def test_superko_is_kept_at_the_root():
    game = play_all(from_diagram(THREE_KOS), "b C8 w B2 b C5 w B8 b C2")
    assert parse_vertex("B5", 9) not in run(Search(1, 8), game, 0).moves


def test_bars_hold_to_their_depth():
    centre = parse_vertex("C3", 5)
    summary = run(
        Search(1, 8), Game(5), 3000, bars=[Bar(BLACK, (centre,), 1), Bar(WHITE, (centre,), 2)]
    )
    assert not any(centre in line[:2] for line in summary.variations)
    assert any(centre in line[2:] for line in summary.variations)


def test_ownership_and_score_are_gathered():
    game = from_diagram(DEAD)
    game.to_move = WHITE
    summary = run(Search(2, 8), game, 2000)
    assert (
        summary.ownership[parse_vertex("B4", 7)]
        < -0.8
        < 0.8
        < summary.ownership[parse_vertex("E4", 7)]
    )
    assert np.average(summary.leads, weights=summary.visits) == pytest.approx(-6.5, abs=1.5)


@pytest.mark.parametrize("policy", ["light", "tactical"])
@pytest.mark.parametrize("constants", [CONSTANTS, Constants(exploration=0.3, rave=False)])
def test_the_search_finds_the_killing_move(policy, constants):
    game = from_diagram(
        """
        . X . X . X .
        X X X X X X X
        X X X X X X X
        X X X X X X X
        O O O O O O O
        O O O O O O O
        O O . . . O O""",
        komi=20.5,
    )
    summary = run(Search(1, 8), game, 1000, constants, policy)
    assert (VERTICES[summary.moves[0]], summary.winrates[0] > 0.8) == ("D1", True)
