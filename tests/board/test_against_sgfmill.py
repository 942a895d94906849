"""Seeded random games on gopher's board and on sgfmill's, which is slow and obvious."""

import random

import pytest
from sgfmill import boards, common

from gopher import Game
from gopher.board.chains import in_atari, two_liberties
from gopher.board.notation import VERTICES, parse_vertex
from gopher.board.rules import POSITIONAL, RULES, SITUATIONAL
from tests.helpers import random_game


def stones_of(board):
    return frozenset((c, common.format_vertex(p)) for c, p in board.list_occupied_points())


def our_stones(game):
    return frozenset((color, vertex) for color in "bw" for vertex in game.stones(color))


@pytest.mark.parametrize("size", range(2, 20))
@pytest.mark.parametrize("rules", RULES.values(), ids=RULES)
def test_random_games_agree_move_for_move(size, rules):
    rng = random.Random(f"{size} {rules.name}")
    game, board, ko, color = Game(size, 0, rules), boards.Board(size), None, "b"
    past, positions, situations = [], set(), set()
    for _ in range(max(400, 2 * size * size) if size < 8 or rules.name == "chinese" else 150):
        before, other = stones_of(board), common.opponent_of(color)
        empty = [point for point in board.board_points if board.get(*point) is None]
        point = None if rng.random() < 0.03 else rng.choice(empty)
        vertex, trial, next_ko, legal = common.format_vertex(point), board.copy(), None, True
        if point:
            next_ko = trial.play(*point, color)
            after = stones_of(trial)
            suicide = (color, vertex) not in after
            legal = not (
                point == ko
                or (suicide and (not rules.suicide or after == before))
                or (rules.ko == POSITIONAL and after in positions)
                or (rules.ko == SITUATIONAL and (after, other) in situations)
            )
        assert game.is_legal(color, vertex) == legal, f"{color} {vertex}\n{game}"
        if legal:
            past.append(before)
            positions.add(before)
            situations.add((before, color))
            game.play(color, vertex)
            board, ko, color = trial, next_ko, other
            assert our_stones(game) == stones_of(board), f"\n{game}"
    assert game.owners().sum() == board.area_score()
    while past:
        game.undo()
        assert our_stones(game) == past.pop()


@pytest.mark.parametrize("seed", range(10))
def test_packed_liberties_agree_with_counting(seed):
    game = random_game(random.Random(seed), 9, 40 + 10 * seed)
    empty = game.board["color"] == 0
    for chain in game.chains():
        points = [parse_vertex(vertex, 9) for vertex in chain]
        liberties = {p + step for p in points for step in (-20, -1, 1, 20) if empty[p + step]}
        assert in_atari(game.board, points[0]) == (len(liberties) == 1)
        expected = liberties if len(liberties) == 2 else {0}
        assert set(two_liberties(game.board, points[0])) == expected, VERTICES[points[0]]


def test_the_hash_depends_on_the_stones_alone():
    game, twin = random_game(random.Random(1), 9, 120), Game(9)
    twin.setup(game.stones("b"), game.stones("w"))
    assert game.board["hash"] == twin.board["hash"] != 0
