import os
import random

import pytest

from gopher import Engine, Game
from gopher.board.notation import VERTICES, parse_vertex
from gopher.board.symmetry import symmetries
from gopher.records.writing import format_game
from tests.helpers import parse_info, play_all, random_game, run_gopher


def priors(game, color=None):
    analysis = Engine(game=game, evaluator="rollout", threads=1, memory=1).analyze(
        color, playouts=0
    )
    return {candidate.move: candidate.prior for candidate in analysis.candidates}


@pytest.mark.parametrize("size", [5, 9, 19])
def test_priors_ignore_symmetry_and_colour(size):
    game = random_game(random.Random(size), size, size * 2)
    expected = priors(game)
    assert sum(expected.values()) == pytest.approx(1)
    for table in symmetries(size):
        turned = {vertex: VERTICES[table[parse_vertex(vertex, size)]] for vertex in expected}
        twin = Game(size)
        for color, vertex in game.moves:
            twin.play(color.opponent, VERTICES[table[parse_vertex(vertex, size)]])
        found = priors(twin)
        assert {v: found[turned[v]] for v in expected} == pytest.approx(expected, rel=1e-3)


def test_the_first_choice_on_an_empty_board_is_a_corner():
    assert next(iter(priors(Game(19))))[0] in "CDQR"


def test_running_from_atari_depends_on_the_ladder():
    chase = "b C4 b D3 b E3 w D4 b D5"
    caught, free = (priors(play_all(Game(19), stone + chase))["E4"] for stone in ("", "w Q16 "))
    assert free > 5 * caught


@pytest.mark.parametrize("evaluator", ["rollout", "net"])
def test_interpreted_kernels_give_the_same_priors(evaluator, tmp_path):
    """They stand in while the first run compiles, and when debugging."""
    game = random_game(random.Random(4), 9, 70)
    (tmp_path / "game.sgf").write_text(format_game(game))
    script = f"loadsgf {tmp_path / 'game.sgf'}\nkata-genmove_analyze minmoves 99\n"
    options = ["--evaluator", evaluator, "--playouts", 0, "--threads", 1, "--seed", 1]
    compiled, interpreted = (
        run_gopher(*options, script=script, env=os.environ | variables)
        for variables in ({}, {"NUMBA_DISABLE_JIT": "1"})
    )
    found, expected = (
        {entry["move"]: float(entry["prior"]) for entry in parse_info(run.stdout.split("\n")[3])}
        for run in (interpreted, compiled)
    )
    assert (found, interpreted.stderr) == (pytest.approx(expected, abs=1e-5), "")
    assert len(found) > 10
