import json

import pytest

from gopher import BLACK, WHITE, Game, IllegalMove
from gopher.board.handicap import fixed_handicap, free_handicap
from gopher.board.rules import RULES, describe_rules, rules_named
from tests.helpers import DEAD, EYES, KO, SEND_TWO_RETURN_ONE, THREE_KOS, from_diagram, play_all

CORNER = """
    . . . . .
    . . . . .
    . . . . .
    O O . . .
    X . O . ."""


def test_ko_cannot_be_retaken_at_once():
    game = play_all(from_diagram(KO, rules="japanese"), "b C3")
    with pytest.raises(IllegalMove, match="ko"):
        game.play(WHITE, "B3")
    play_all(game, "w E5 b E1 w B3")
    assert (game.prisoners(BLACK), game.prisoners(WHITE)) == (1, 1)


def test_the_side_that_took_a_ko_may_fill_it_out_of_turn():
    assert play_all(from_diagram(KO), "b C3").is_legal(BLACK, "B3")


@pytest.mark.parametrize(
    ("rules", "legal"), [("japanese", True), ("aga", True), ("chinese", False)]
)
def test_send_two_return_one(rules, legal):
    game = play_all(from_diagram(SEND_TWO_RETURN_ONE, rules=rules), "b C1 w A1")
    assert game.is_legal(BLACK, "B1") == legal


@pytest.mark.parametrize("rules", RULES)
def test_only_simple_ko_allows_a_triple_ko(rules):
    game = play_all(from_diagram(THREE_KOS, rules=rules), "b C8 w B2 b C5 w B8 b C2")
    assert game.is_legal(WHITE, "B5") == (rules == "japanese")
    game.play(WHITE, "B5", superko=False)


@pytest.mark.parametrize("rules", ["chinese", "japanese", "aga"])
def test_suicide_is_forbidden(rules):
    with pytest.raises(IllegalMove, match="suicide"):
        from_diagram(CORNER, rules=rules).play(BLACK, "B1")


@pytest.mark.parametrize("rules", ["tromp-taylor", "new-zealand"])
def test_suicide_removes_the_chain_but_a_lone_stone_may_not(rules):
    game = play_all(from_diagram(CORNER, rules=rules), "b B1")
    assert (game.stones(BLACK), game.prisoners(WHITE)) == ([], 2)
    assert not play_all(game, "w B1").is_legal(BLACK, "A1")


def test_undo_restores_stones_prisoners_and_history():
    game = from_diagram(KO)
    before = str(game)
    assert play_all(game, "b C3").undo() == (BLACK, "C3")
    assert (str(game), game.prisoners(BLACK), game.is_legal(BLACK, "C3")) == (before, 0, True)
    with pytest.raises(ValueError, match="cannot undo"):
        game.undo()


def test_a_copy_goes_its_own_way():
    game = play_all(Game(9), "b E5")
    play_all(game.copy(), "w E4").undo()
    game.copy().undo()
    assert (game.moves, game.stones(BLACK)) == ([(BLACK, "E5")], ["E5"])


@pytest.mark.parametrize(
    "call",
    [
        lambda game: game.play("red", "A1"),
        lambda game: game.play("b", "I5"),
        lambda game: game.play("b", "K10"),
        lambda game: game.play("b", 40),
        lambda game: game.play("w", "E5"),
        lambda game: game.setup(black=["A1"], white=["A2", "B1"]),
        lambda game: game.setup(black=["pass"]),
        lambda game: game.set_handicap(["A1", "A2"]),
        lambda game: game.is_laddered("A1"),
        lambda game: setattr(game, "komi", float("nan")),
        lambda game: setattr(game, "rules", "ing"),
        lambda game: Game(20),
        lambda game: Game(9.0),
    ],
)
def test_bad_input_changes_nothing(call):
    game = play_all(Game(9), "b E5")
    before = (str(game), game.moves, game.komi, game.rules)
    with pytest.raises(ValueError):
        call(game)
    assert (str(game), game.moves, game.komi, game.rules) == before


def test_scores():
    assert from_diagram(DEAD).score() == -3.5
    assert from_diagram(DEAD).score(dead=["B4"]) == 6.5
    assert from_diagram(DEAD, 9.5, "japanese").score(dead=["B4"]) == 0.5
    assert from_diagram(EYES, 3.5, "japanese").score(seki=["B1", "F1", "D1"]) == 0.5


@pytest.mark.parametrize(
    ("moves", "stones"),
    [("b C3 b G7 b C7", 3), ("b G7 b C3 w E5", 2), ("b C3 b E5", 0), ("b C3", 0)],
)
def test_a_run_of_moves_is_a_handicap_only_on_the_star_points(moves, stones):
    assert play_all(Game(9), moves).handicap == stones


def test_fixed_handicap():
    assert set(fixed_handicap(19, 3)) == {"D4", "Q16", "D16"}
    assert set(fixed_handicap(13, 7)) == {"D4", "K10", "D10", "K4", "D7", "K7", "G7"}
    assert set(fixed_handicap(9, 8)) == {"C3", "G7", "C7", "G3", "C5", "G5", "E3", "E7"}


@pytest.mark.parametrize(("size", "count"), [(2, 3), (5, 2), (8, 6), (9, 80), (19, 25)])
def test_free_handicap_gives_as_many_stones_as_asked(size, count):
    game = Game(size)
    game.set_handicap(free_handicap(size, count))
    assert (len(game.stones(BLACK)), game.to_move) == (count, WHITE)


@pytest.mark.parametrize("rules", RULES.values())
def test_rules_survive_katagos_json(rules):
    assert rules_named(json.dumps(describe_rules(rules))) == rules
