import random

import numpy as np
import pytest

from gopher import BLACK, Game
from gopher.board.notation import VERTICES
from gopher.net.loading import load_network
from gopher.search import BACKUPS
from gopher.search.constants import Constants
from gopher.search.search import Bar, Search
from gopher.search.summary import surest
from gopher.search.tree import ROOT, children
from tests.helpers import DEAD, from_diagram, play_all, random_game
from tests.search.test_search import check_tree, run

NET = Constants(exploration=0.36, rave=False, evaluator="net")


class Spy:
    """Stands between the search and its network, and keeps what passes."""

    def __init__(self, network):
        self.network, self.positions = network, []

    def __getattr__(self, name):
        return getattr(self.network, name)

    def run(self, planes, features, interrupter):
        rows = zip(planes.reshape(len(features), -1), features, strict=True)
        self.positions += [grid.tobytes() + row.tobytes() for grid, row in rows]
        return self.network.run(planes, features, interrupter)


@pytest.fixture(scope="module")
def networks(toy_file):
    return {size: load_network(toy_file, size, quantise=False) for size in (2, 4, 7)}


@pytest.mark.parametrize("evaluator", ["net", "mix"])
@pytest.mark.parametrize("size", [2, 7])
def test_four_threads_lose_and_double_no_visit(size, evaluator, networks):
    search, constants = Search(4, 32), Constants(0.36, False, evaluator=evaluator)
    summary = run(search, Game(size), 3000, constants, network=networks[size])
    assert summary.simulations == summary.visits.sum() == search.tree.visits[ROOT] - 1 == 3000
    check_tree(search)


@pytest.mark.parametrize("backup", BACKUPS)
def test_a_full_tree_is_pruned_under_every_backup(backup, networks):
    search, constants = Search(2, 1), Constants(0.36, False, backup, 0.5, evaluator="net")
    assert run(search, Game(7), 1500, constants, network=networks[7]).visits.sum() == 1500
    check_tree(search)


def test_a_halt_takes_back_the_batch_under_way(networks):
    search = Search(3, 32)
    for _ in range(20):
        search.prepare(Game(7), BLACK, NET, network=networks[7])
        search.start()
        while search.simulations < 20:
            search.wait(0.001)
        search.stop()
        check_tree(search)
        assert (search.tree.first_child >= 0).all()


def test_the_kept_subtree_gets_every_move_at_its_root(networks):
    search, game = Search(1, 32), Game(7)
    line = run(search, game, 2000, NET, network=networks[7]).variations[0]
    game.play(BLACK, VERTICES[line[0]])
    kept = run(search, game, 0, NET, network=networks[7])
    assert line[1:] in kept.variations
    assert len(kept.moves) == 49 and kept.priors.sum() == pytest.approx(1)
    check_tree(search)


@pytest.mark.parametrize("rules", ["chinese", "japanese", "tromp-taylor"])
def test_the_tree_shows_the_network_what_a_game_would(rules, networks):
    search, spy, game = Search(1, 32), Spy(networks[4]), random_game(random.Random(2), 4, 9, rules)
    run(search, game, 400, NET, network=spy)
    expected, all_alive = set(), game.rules.all_alive

    def follow(node):
        planes, features = spy.inputs(game, game.to_move, range(8))
        expected.update(grid.tobytes() + features[0].tobytes() for grid in planes)
        family = children(search.tree, node)
        for child in family.start + np.flatnonzero(search.tree.visits[family]):
            game.play(game.to_move, VERTICES[search.tree.move[child]])
            game.board["passes"] = min(game.passes, 2 * all_alive + 1)  # as if play went on
            follow(child)
            game.undo()

    follow(ROOT)
    assert len(spy.positions) > 200 and set(spy.positions) <= expected


def test_the_cache_spares_evaluations_until_it_is_forgotten(networks):
    search, spy, game = Search(1, 32), Spy(networks[7]), Game(7)
    run(search, game, 0, NET, network=spy)
    run(search, game, 0, NET, network=spy, bars=[Bar(BLACK, (21,), 1)])
    assert len(spy.positions) == 1
    game.komi = 0.5
    run(search, game, 0, NET, network=spy)
    search.forget()
    run(search, game, 0, NET, network=spy)
    assert len(spy.positions) == 3


def test_a_finished_game_is_counted_and_not_guessed(networks):
    game = play_all(from_diagram(DEAD, rules="tromp-taylor"), "w pass")
    points = tuple(point for point in VERTICES if point)
    summary = run(Search(1, 8), game, 10, NET, network=networks[7], bars=[Bar(BLACK, points, 1)])
    assert (summary.winrates[0], summary.leads[0]) == (0, -3.5)


def test_the_choice_allows_for_uncertainty():
    visits, calm = np.array([100, 60, 5]), np.full(3, 0.0004)
    assert surest(visits, np.array([0.50, 0.53, 0.9]), calm, 4) == 1
    assert surest(visits, np.array([0.50, 0.53, 0.9]), np.array([0.0004, 0.04, 0]), 4) == 0


def test_a_second_search_of_a_root_expects_the_same_lead(networks):
    search, expected = Search(1, 8), []
    for _ in range(2):
        run(search, Game(7), 20, NET, network=networks[7])
        expected.append(float(search.task["expected_lead"]))
    assert expected[0] == expected[1] != 0


def test_a_failing_network_leaves_the_tree_sound(networks):
    search, spy = Search(2, 8), Spy(networks[7])
    run(search, Game(7), 200, NET, network=spy)
    spy.run = lambda *arguments: 1 / 0
    with pytest.raises(ZeroDivisionError):
        run(search, Game(7), 200, NET, network=spy)
    check_tree(search)
    assert (search.tree.first_child >= 0).all()
