"""Positions in which gopher went wrong. Each record marks the good moves with triangles."""

import pytest
from sgfmill import common, sgf

from gopher import Engine
from tests.helpers import ROOT

STILL_WRONG = {"capturing-race", "corner-cut"}


@pytest.mark.parametrize("path", sorted(ROOT.glob("sgf_samples/lost/*.sgf")), ids=lambda p: p.stem)
def test_a_lost_game_is_not_lost_the_same_way(path, request):
    if path.stem in STILL_WRONG:
        request.applymarker(pytest.mark.xfail(reason="the rollouts misjudge it"))
    good = sgf.Sgf_game.from_bytes(path.read_bytes()).get_last_node().get("TR")
    engine, moves = Engine(playouts=10_000, evaluator="rollout", memory=64), []
    engine.load_sgf(path)
    for seed in (1, 2, 3):
        engine.configure(seed=seed)
        moves.append(engine.choose_move())
    assert sum(move in map(common.format_vertex, good) for move in moves) >= 2, moves
