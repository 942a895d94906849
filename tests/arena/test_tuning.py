import math
import random
from types import SimpleNamespace

import pytest

from gopher.arena.event import Conditions, Event, Player
from gopher.arena.tuning import Constant, tune
from tests.helpers import run_gopher


def test_it_climbs_to_a_hidden_optimum():
    rng = random.Random(1)

    def elo(player):
        x, y, z, whole = map(float, player.command.split())
        assert (z <= 1, whole % 1) == (True, 0)
        return -150 * (math.log(x / 3) ** 2 + math.log(y / 0.1) ** 2)

    def play(event, step):
        chance = 1 / (1 + 10 ** ((elo(event.players[1]) - elo(event.players[0])) / 400))
        winners = rng.choices(["plus", "minus"], [chance, 1 - chance], k=event.games)
        return SimpleNamespace(
            results={n: SimpleNamespace(winner=w) for n, w in enumerate(winners)}
        )

    event = Event((Player("{x} {y} {z} {n:d}"),) * 2, Conditions(), 16)
    start = {"x": Constant(1), "y": Constant(0.3), "z": Constant(0.9, 1), "n": Constant(10)}
    *_, found = tune(event, start, 100, play)
    assert (found["x"].value, found["y"].value) == pytest.approx((3, 0.1), rel=0.35)


def test_the_command_plays_games_and_resumes(tmp_path):
    engine = "gopher --threads 1 --memory 8 --playouts 20 --tuning doubt={doubt}"
    options = ["doubt=0.08", "--size", 5, "--games", 2, "--out", tmp_path]
    first = run_gopher("tune", engine, *options, "--steps", 1).stdout.splitlines()
    second = run_gopher("tune", engine, *options, "--steps", 2).stdout.splitlines()
    assert first[-1] == second[0]
    assert second[-1].startswith("step 2: gopher")
    assert len(list(tmp_path.glob("*/games/*.sgf"))) == 4
    assert "has no {doubt}" in run_gopher("tune", "gopher", *options).stderr


@pytest.mark.parametrize(
    ("text", "cause"), [("dout=1", "did you mean 'doubt'"), ("doubt=nan", "must be a number")]
)
def test_bad_constants_are_named(text, cause):
    assert cause in run_gopher("--tuning", text).stderr
