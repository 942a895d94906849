from gopher import Game
from tests.helpers import from_diagram


def ladder(*breakers):
    game = Game(19)
    game.setup(black=["C4", "D3", "E3", "D5"], white=["D4", *breakers])
    return game


def test_a_ladder_across_the_board_is_read():
    assert ladder().is_laddered("D4")
    assert not ladder("Q16").is_laddered("D4")
    assert ladder("Q3").is_laddered("D4")


def test_the_attacker_picks_the_side_that_works():
    game = from_diagram("""
        . . . . . . .
        . . . . . . .
        . . . . . . .
        . . . . . . .
        . X O . . . .
        . . X X . . .
        . . . . . . .""")
    assert game.is_laddered("C3")
    game.setup(white=["F6"])
    assert not game.is_laddered("C3")


def test_capturing_a_chaser_breaks_the_ladder():
    game = ladder("C5", "D6")
    assert not game.is_laddered("D4")


def test_three_liberties_are_no_ladder():
    game = Game(9)
    game.setup(black=["D5"], white=["E5"])
    assert not game.is_laddered("E5")
