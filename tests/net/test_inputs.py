import random

import numpy as np
import pytest

from gopher import BLACK, WHITE, Game
from gopher.board.layout import board_points
from gopher.board.notation import parse_vertex
from gopher.jit.kernel import new_record
from gopher.net import inputs
from gopher.net.inputs import ENCODER, encode
from gopher.net.past import past_of
from tests.helpers import DEAD, KO, SEND_TWO_RETURN_ONE, from_diagram, play_all, random_game


def encoded(game, color=None):
    color, encoder = color or game.to_move, new_record(ENCODER)
    past = past_of(game, color, False)
    encode(game.board_for(color), past, game.history, len(game.history), encoder)
    return encoder


def plane(game, number, color=None):
    return set(game.vertices(encoded(game, color)["marks"] >> number & 1 == 1))


@pytest.mark.parametrize("seed", range(10))
def test_liberties_are_counted_exactly(seed):
    game = random_game(random.Random(seed), 7, 10 * seed)
    empty = game.board["color"] == 0
    for chain in game.chains():
        points = {parse_vertex(stone, 7) + step for stone in chain for step in (-20, -1, 1, 20)}
        for count in (1, 2, 3):
            marked = plane(game, inputs.LIBERTIES + count - 1)
            assert (set(chain) <= marked) == (empty[list(points)].sum() == count), f"\n{game}"


def test_a_ko_and_a_repetition_are_banned():
    assert plane(play_all(from_diagram(KO), "b C3"), inputs.BANNED) == {"B3"}
    for rules, banned in (("chinese", {"B1"}), ("aga", set()), ("japanese", set())):
        game = play_all(from_diagram(SEND_TWO_RETURN_ONE, rules=rules), "b C1 w A1")
        assert plane(game, inputs.BANNED) == banned


def test_ladders_are_marked_now_and_on_the_last_two_boards():
    game = Game(19)
    game.setup(black=["C4", "D3", "E3"], white=["D4"])
    play_all(game, "b D5 w Q16")  # a ladder breaker
    assert [plane(game, inputs.LADDERED + age) for age in range(3)] == [set(), {"D4"}, {"D4"}]
    game.undo()
    game.undo()
    assert (plane(game, inputs.CHASES), plane(game, inputs.CHASES, WHITE)) == ({"D5"}, set())


def test_a_chain_in_double_ko_is_laddered():
    game = from_diagram("""
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . X X X X X . .
        X X X O O O X X X
        . X O . O . O X .""")
    assert game.is_laddered("E2")


def test_stones_inside_pass_alive_territory_go_to_its_owner():
    game = from_diagram("""
        . X . X O . .
        X X X X O . .
        . O . X O . .
        X X X X O . .
        . . . . O . .
        . . . . O X .
        . . . . O . .""")
    assert plane(game, inputs.AREA) == {*game.stones(BLACK), "A7", "C7", "A5", "B5", "C5"}
    assert plane(game, inputs.AREA + 1) == set(game.stones(WHITE)) - {"B5"}
    game.rules = "japanese"
    assert not plane(game, inputs.AREA)


@pytest.mark.parametrize(
    ("rules", "moves", "recent", "ends"),
    [
        ("chinese", "b A5 w A4 b A3", ["A3", "A4", "A5"], 0),
        ("chinese", "b A5 b A4 w A3", ["A3", "A4"], 0),
        ("chinese", "b A5 w pass", [], 0),
        ("tromp-taylor", "b A5 w pass", [None, "A5"], 1),
        ("japanese", "b A5 w pass b pass w A4", ["A4", None], 0),
    ],
)
def test_history_stops_where_the_alternation_or_the_game_did(rules, moves, recent, ends):
    game = play_all(from_diagram(DEAD, rules=rules), moves)
    features = encoded(game)["globals"]
    for age, move in enumerate([*recent, *[""] * (5 - len(recent))]):
        assert plane(game, inputs.MOVES + age) == ({move} if move else set())
        assert features[inputs.PASSES + age] == (move is None)
    assert features[inputs.PASS_ENDS] == ends


def test_komi_is_for_the_mover_and_counts_handicap_and_stones_played():
    def komi_and_parity(game, color):
        return encoded(game, color)["globals"][[inputs.KOMI, inputs.PARITY]].tolist()

    assert komi_and_parity(Game(19), BLACK) == [-0.375, -0.5]
    assert komi_and_parity(Game(19), WHITE) == [0.375, 0.5]
    game = Game(19, 0.5)
    game.set_handicap(["D4", "Q16"])
    assert komi_and_parity(game, WHITE) == [0.125, -0.5]
    assert komi_and_parity(play_all(Game(19, 4, "japanese"), "b D4"), WHITE) == [0.25, 0]


def test_each_symmetry_lays_out_every_point():
    cells = inputs.cells_of(5)
    assert cells[0].tolist() == board_points(5).ravel().tolist()
    assert len(np.unique(cells, axis=0)) == 8 and len(np.unique(np.sort(cells), axis=0)) == 1
