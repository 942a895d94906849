"""Weaker opponents. Their strength is a matter for matches; this is how they behave."""

from collections import Counter

import pytest

from gopher import Engine, Game
from gopher.engine.levels import FULL_STRENGTH, LEVELS
from gtp.engine import Restriction
from gtp.framing import GtpError
from tests.helpers import DEAD, OPEN, from_diagram, send_all, set_up, start_gopher

# Four black stones are in atari. C2 or E2 saves them, and kills six.
RACE = """
    . . . . . . . . .
    . . . . . . . . .
    . . X . . . O . .
    . . . . . . . . .
    . X X X O O . . .
    X O O O X X O . .
    X O O O X X O . .
    . X . X . O . . .
    . . . . . . . . ."""


def at_level(level, game, **options):
    return Engine(game=game, level=level, memory=8, resign=0, **options)


def choices(engine, tries):
    moves = []
    for seed in range(tries):
        engine.configure(seed=seed)
        moves.append(engine.choose_move("b"))
    return Counter(moves)


def test_a_beginner_overlooks_what_a_stronger_level_sees():
    weak, strong = (choices(at_level(n, from_diagram(RACE)), 30) for n in (1, len(LEVELS)))
    assert strong["C2"] + strong["E2"] == 30
    assert 3 < weak["C2"] + weak["E2"] < 27


@pytest.mark.parametrize("level", [1, 3])
def test_a_weak_opening_varies_but_is_not_random(level):
    moves = choices(at_level(level, Game(19)), 60)
    edge = [m for m in moves.elements() if m[0] in "ABST" or m[1:] in ("1", "2", "18", "19")]
    assert len(moves) > 8
    assert len(edge) <= 6  # of 60 random moves, 23 would be


@pytest.mark.parametrize("rules", ["chinese", "japanese", "tromp-taylor"])
@pytest.mark.parametrize(("level", "size"), [(1, 2), (1, 9), (1, 13), (3, 9), (5, 9), (6, 9)])
def test_games_are_played_to_closed_borders(level, size, rules):
    engine = at_level(level, Game(size, rules=rules), seed=1)
    game = engine.game
    while game.passes < 2:
        engine.genmove()
        assert len(game.moves) < 2 * size**2 + 40, f"\n{game}"
    judgement = engine.judge()
    dead = {vertex for chain in judgement.dead for vertex in chain}
    nobodys = game.vertices((game.owners(dead) == 0) & (game.board["color"] == 0))
    assert len(nobodys) <= 4 or judgement.seki, f"\n{game}"


def test_over_gtp_the_level_changes_play_but_not_scoring_or_analysis():
    with start_gopher("--level", "1", "--playouts", "200") as client:
        set_up(client, OPEN)
        assert send_all(client, "play w pass; genmove b") == "D4"
        assert send_all(client, "play w pass; genmove b") == "pass"
        set_up(client, DEAD)
        assert client.send("final_score") == "B+6.5"
        with pytest.raises(GtpError, match=f"from 1 to {FULL_STRENGTH}"):
            client.send("gopher-param level 0")
    assert at_level(1, Game(9), playouts=50).analyze().visits == 50


def test_a_level_notices_moves_among_those_allowed():
    engine = at_level(1, Game(9))
    assert engine.genmove("b", restrictions=[Restriction("b", ["A1"], 1, True)]) == "A1"


def test_a_seed_gives_one_game_whatever_the_threads():
    games = []
    for threads in (1, 3):
        engine = at_level(len(LEVELS) - 1, Game(9), seed=4, threads=threads)
        games.append([engine.genmove() for _ in range(12)])
    assert games[0] == games[1]
