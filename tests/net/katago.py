"""KataGo itself, for the tests that compare with it. They skip where it is not installed."""

import json
import random
import shutil
from pathlib import Path

import numpy as np
import pytest

from gopher import BLACK, Game
from gopher.board.handicap import fixed_handicap
from gopher.board.layout import board_points
from gopher.board.notation import PASS, VERTICES, parse_vertex
from gopher.board.rules import RULES, describe_rules
from gopher.jit.kernel import new_record
from gopher.net.inputs import cells_of
from gopher.net.outputs import EVALUATION, read_outputs
from gopher.net.past import past_of
from gtp.client import Client

PROGRAM = shutil.which("katago")
SETTINGS = """
rules = chinese
numSearchThreads = 1
maxVisits = 1
rootPolicyOptimism = 0
logAllGTPCommunication = false
logSearchInfo = false
logToStderr = false
"""


def model_named(pattern):
    """conda-forge's package keeps its networks under the prefix that holds the program."""
    found = PROGRAM and next(Path(PROGRAM).resolve().parents[1].rglob(pattern), None)
    return found or pytest.skip(f"no katago on the PATH, with a network {pattern}")


def start_katago(model, folder):
    if not PROGRAM:
        pytest.skip("no katago on the PATH")
    (folder / "gtp.cfg").write_text(SETTINGS)
    return Client(
        [PROGRAM, "gtp", "-model", str(model), "-config", str(folder / "gtp.cfg")], timeout=300
    )


def raw_outputs(katago, game):
    """`kata-raw-nn` for a game with at most handicap stones set up, as arrays by key."""
    rules = json.dumps(describe_rules(game.rules))
    commands = [f"boardsize {game.size}", "clear_board", f"kata-set-rules {rules}"]
    commands += [f"set_free_handicap {' '.join(game.start.black)}"] * bool(game.start.black)
    for command in (*commands, f"komi {game.komi}", *(f"play {c} {v}" for c, v in game.moves)):
        katago.send(command)
    reply = {}
    for word in katago.send("kata-raw-nn 0").split():
        if word[0].islower():
            reply[key := word] = []
        else:
            reply[key].append(float(word))
    return {key: np.array(values) for key, values in reply.items()}


def evaluate(network, game):
    (row,) = network.run(*network.inputs(game, game.to_move, [0]))
    evaluation = new_record(EVALUATION)
    read_outputs(row, cells_of(game.size)[0], past_of(game, game.to_move, False), evaluation)
    return evaluation


def varied_positions(network, seed, count):
    """From games that the policy plays, with blunders, passes, handicaps and all the rules."""
    rng, size = random.Random(seed), network.size
    noise, points = np.random.default_rng(seed), np.append(board_points(size).ravel(), PASS)
    while count:
        game = Game(size, rng.randint(-6, 20) / 2, rng.choice(list(RULES)))
        if size >= 9 and rng.random() < 0.25:
            game.set_handicap(fixed_handicap(size, rng.randint(2, 5)))
        blunders, ended = rng.choice([0.02, 0.3]), 0
        while count and ended < 2 and len(game.moves) < 1.4 * size**2:
            last = game.moves[-1].vertex if game.moves else None
            rare = last == "pass" or game.board["ko"]
            if rng.random() < (0.3 if rare else 8 / size**2):
                count -= 1
                yield game
            logits = evaluate(network, game)["logits"][points]
            logits = logits * (rng.random() > blunders) + noise.gumbel(size=len(points))
            ranked = (VERTICES[point] for point in points[np.argsort(-logits)])
            move = next(vertex for vertex in ranked if game.is_legal(game.to_move, vertex))
            game.play(game.to_move, "pass" if rng.random() < 0.02 and len(game.moves) > 4 else move)
            ended += game.passes >= 2


def differences(network, katago, game):
    """The largest in the policy, winning rate and ownership; and in the lead and score."""
    theirs, ours = raw_outputs(katago, game), evaluate(network, game)
    white, points = -1 if game.to_move is BLACK else 1, board_points(game.size).ravel()
    legal = [parse_vertex(vertex, game.size) for vertex in game.legal_moves(game.to_move)]
    policy = np.zeros(len(ours["logits"]))
    policy[legal] = np.exp(ours["logits"][legal] - np.logaddexp.reduce(ours["logits"][legal]))
    winrate = theirs["whiteWin"] + theirs["noResult"] / 2
    shares = (
        policy[points] - np.nan_to_num(theirs["policy"]),
        policy[PASS] - theirs["policyPass"],
        0.5 + white * (ours["winrate"] - 0.5) - winrate,
        white * ours["ownership"][points] - theirs["whiteOwnership"],
    )
    scores = (
        white * ours["lead"] - theirs["whiteLead"],
        white * ours["score"] - theirs["whiteScoreSelfplay"],
    )
    return abs(np.concatenate(shares)).max(), abs(np.concatenate(scores)).max()
