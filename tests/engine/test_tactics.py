"""Positions with a known answer: from gopher's lost games, and GNU Go's seki problems."""

import re

import pytest
from sgfmill import common, sgf

from gopher import Engine
from tests.helpers import ROOT, SHARED, needs_shared, start_gopher

PLAYOUTS = {"rollout": 10_000, "net": 1500}  # on 9x9, they take about the same time
STILL_WRONG = {"rollout": {"capturing-race", "corner-cut"}, "net": set()}


@pytest.mark.parametrize("evaluator", PLAYOUTS)
@pytest.mark.parametrize("path", sorted(ROOT.glob("sgf_samples/lost/*.sgf")), ids=lambda p: p.stem)
def test_a_lost_game_is_not_lost_the_same_way(path, evaluator, request):
    """Each record marks the good moves with triangles."""
    if path.stem in STILL_WRONG[evaluator]:
        request.applymarker(pytest.mark.xfail(reason="it is still misjudged"))
    good = sgf.Sgf_game.from_bytes(path.read_bytes()).get_last_node().get("TR")
    engine, moves = Engine(playouts=PLAYOUTS[evaluator], evaluator=evaluator, memory=64), []
    engine.load_sgf(path)
    for seed in (1, 2, 3):
        engine.configure(seed=seed)
        moves.append(engine.choose_move())
    assert sum(move in map(common.format_vertex, good) for move in moves) >= 2, moves


def seki_problems_solved(evaluator):
    folder, solved, answer, loaded = SHARED / "positions/seki", 0, None, False
    options = ["--evaluator", evaluator, "--playouts", str(PLAYOUTS[evaluator]), "--resign", "0"]
    with start_gopher(*options) as client:
        for line in (folder / "seki.tst").read_text().splitlines():
            match line.split():
                case ["loadsgf", name, *number]:
                    if loaded := (folder / name).exists():
                        client.send(" ".join(["loadsgf", str(folder / name), *number]))
                case ["play" | "undo", *_] if loaded:
                    client.send(line)
                case [number, "reg_genmove", color] if loaded and number.isdigit():
                    answer = client.send(f"reg_genmove {color}")
                case ["#?", pattern] if answer:
                    solved += bool(re.fullmatch(pattern.strip("[]*"), answer, re.IGNORECASE))
                    answer = None
    print(f"{evaluator}: {solved} seki problems solved")
    return solved


@pytest.mark.slow
@needs_shared
def test_the_network_reads_seki_as_well_as_the_rollouts():
    assert seki_problems_solved("net") >= seki_problems_solved("rollout") > 70
