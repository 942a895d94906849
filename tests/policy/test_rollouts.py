import random
from collections import Counter

import numpy as np
import pytest

from gopher import BLACK, WHITE, Game
from gopher.board.layout import BOARD
from gopher.board.notation import VERTICES, parse_vertex, point_at
from gopher.board.symmetry import symmetries
from gopher.jit.kernel import new_record
from gopher.policy import POLICIES
from gopher.policy.imitation import MIMIC, imitate
from gopher.policy.learned import learned_gammas
from gopher.policy.playout import repeat_playouts
from gopher.policy.rollout import ROLLOUT
from gopher.policy.shapes import is_eye
from gopher.policy.tactics import vital_point
from gopher.search.constants import Tuning
from tests.helpers import EYES, SEKI, THREE_KOS, from_diagram, play_all, random_game

GAMMAS = learned_gammas(*Tuning().boosts)


def rollouts(game, policy, count):
    """Each rollout's moves and owners."""
    board, rollout = new_record(BOARD), new_record(ROLLOUT)
    rollout["policy"] = POLICIES.index(policy)
    for _ in range(count):
        repeat_playouts(game.board, board, rollout, GAMMAS, 1)
        yield [VERTICES[p] for p in rollout["moves"][: rollout["length"]]], rollout["owners"]


def first_moves(game, policy="tactical", count=300):
    return Counter(moves[0] for moves, _ in rollouts(game, policy, count))


@pytest.mark.parametrize("policy", POLICIES)
@pytest.mark.parametrize("size", [2, 3, 5, 9, 19])
def test_rollouts_are_legal_fill_no_eye_and_are_counted_right(policy, size):
    start = random_game(random.Random(size), size, size, "japanese")
    for moves, owners in rollouts(start, policy, 3):
        game = start.copy()
        for vertex in moves:
            point = parse_vertex(vertex, size)
            assert vertex == "pass" or not is_eye(game.board, point, game.to_move.code)
            game.play(game.to_move, vertex)
        if game.passes == 2 and policy == "light":
            assert (owners == game.owners()).all(), f"\n{game}"


def test_light_draws_uniformly_among_all_but_eyes():
    game = from_diagram("""
        . X . O .
        X X . O O
        . . . . .
        . . . . .
        . . . . .""")
    counts = first_moves(game, "light", 8500)
    assert len(counts) == 17
    assert not {"A5", "E5"} & set(counts)
    assert 400 < min(counts.values()) <= max(counts.values()) < 600


@pytest.mark.parametrize("policy", ["tactical", "learned"])
def test_it_captures_and_escapes(policy):
    assert first_moves(play_all(Game(9), "b E5 b D4 b F4 w E4"), policy)["E3"] > 250
    assert first_moves(play_all(Game(9), "w E5 w D4 b E4 w F4"), policy)["E3"] > 200


def test_learned_weighs_moves_alike_under_every_symmetry_and_either_colour():
    game, mimic = random_game(random.Random(5), 9, 60), new_record(MIMIC)
    points = [parse_vertex(vertex, 9) for _, vertex in game.moves]
    found = [
        imitate(Game(9).board_for(color), view[points], mimic, GAMMAS)
        for view in symmetries(9)
        for color in (BLACK, WHITE)
    ]
    assert {possible for possible, _ in found} == {found[0][0]}
    assert found[0][0] > 50
    # Of two chains equally short of liberties, the first found is answered.
    assert [likelihood for _, likelihood in found] == pytest.approx([found[0][1]] * 16, abs=1)


def test_learned_draws_as_training_assumes():
    game, mimic = play_all(Game(9), "b E5 w E4 b D4 w D5"), new_record(MIMIC)
    for vertex, count in first_moves(game, "learned", 4000).most_common(3):
        move = np.array([parse_vertex(vertex, 9)], np.int16)
        _, likelihood = imitate(game.board, move, mimic, GAMMAS)
        assert count / 4000 == pytest.approx(np.exp(likelihood), abs=0.03)


def test_tactical_plays_nakade_after_a_capture():
    game = from_diagram("""
        . . . . . . .
        . . . . . . .
        . . . . . . .
        X X X X X . .
        O O O O X . .
        O O O O X . .
        X X X . X . .""")
    assert first_moves(play_all(game, "w D1")).most_common(1) == [("B1", 300)]


@pytest.mark.parametrize(("diagram", "shared"), [(SEKI, {"D1", "D2"}), (EYES, {"C1", "E1"})])
@pytest.mark.parametrize("policy", ["tactical", "learned"])
def test_it_leaves_a_seki_alone(diagram, shared, policy):
    for moves, _ in rollouts(from_diagram(diagram), policy, 50):
        assert not shared & set(moves)


def test_a_triple_ko_does_not_go_on_forever():
    lengths = [len(moves) for moves, _ in rollouts(from_diagram(THREE_KOS), "tactical", 500)]
    assert max(lengths) <= 3 * 81


@pytest.mark.parametrize(
    ("space", "kills"),
    [
        (".*.", True),
        (".*/ .", True),
        (".*./ .", True),
        (".*./..", True),
        (" . /.*./ . ", True),
        (".. /.*./ . ", True),
        ("....", False),
        ("../ ..", False),
        (".../...", False),
        (".../. .", False),
    ],
)
def test_vital_points(space, kills):
    marks = {
        point_at(x, y): mark
        for y, row in enumerate(space.split("/"))
        for x, mark in enumerate(row)
        if mark != " "
    }
    found = vital_point(np.array(list(marks), np.int16), len(marks))
    assert marks.get(found) == ("*" if kills else None)
