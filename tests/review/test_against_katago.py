"""The review beside KataGo's judgement, on ten games between GNU Go and Pachi.

Each game's leads are model-labelled by KataGo's b10c128. They take minutes, so they are kept.
"""

import json
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest

from gopher.files import write_atomically
from gopher.parallel import available_cores
from gopher.records.reading import load_game
from tests.helpers import run_gopher
from tests.net.katago import PROGRAM, model_named
from tests.review.test_review import nodes_of

SETTINGS = f"""
numAnalysisThreads = {available_cores()}
numSearchThreads = 1
nnMaxBatchSize = 1
maxVisits = 200
reportAnalysisWinratesAs = BLACK
"""


def katagos_losses(path, folder):
    """The points lost by each move."""
    game, kept = load_game(path), path.with_suffix(".leads.json")
    if not kept.exists():
        model, config = model_named("g170e-b10c128*.bin.gz"), folder / "analysis.cfg"
        config.write_text(SETTINGS)
        query = {
            "id": path.name,
            "moves": [(color.letter, vertex) for color, vertex in game.moves],
            "rules": game.rules.name,
            "komi": game.komi,
            "boardXSize": game.size,
            "boardYSize": game.size,
            "analyzeTurns": list(range(len(game.moves) + 1)),
        }
        command = [PROGRAM, "analysis", "-model", model, "-config", config]
        lines = subprocess.check_output(command, input=json.dumps(query) + "\n", text=True)
        replies = sorted(map(json.loads, lines.splitlines()), key=lambda reply: reply["turnNumber"])
        leads = [round(reply["rootInfo"]["scoreLead"], 2) for reply in replies]
        write_atomically(kept, json.dumps(leads) + "\n")
    return -np.diff(json.loads(kept.read_text())) * [color.sign for color, _ in game.moves]


@pytest.mark.slow
def test_it_marks_the_moves_that_katago_says_lose_points(tmp_path):
    losses, marks, seconds = [], [], []
    for path in sorted(Path(__file__).parent.glob("games/*.sgf")):
        losses.append(katagos_losses(path, tmp_path))
        started = time.monotonic()
        run_gopher("review", path, "--out", tmp_path, check=True)
        seconds.append(time.monotonic() - started)
        nodes = nodes_of(tmp_path / f"{path.stem}.review.sgf")[1:]
        marks.append([node.has_property("BM") for node in nodes])
        print(f"{path.name}: {len(nodes)} moves in {seconds[-1]:.1f} s")
    lost, marked = np.concatenate(losses), np.concatenate(marks)
    found, right = marked[lost >= 5], lost[marked] >= 2
    print(f"{250 * sum(seconds) / len(lost):.1f} s for 250 moves")
    print(f"Found {found.sum()} of {len(found)}; {right.sum()} of {len(right)} marks are right")
    assert found.mean() >= 0.8
    assert right.mean() >= 0.7
