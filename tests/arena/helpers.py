import json
import shlex
import sys
import time
from pathlib import Path

from gopher.arena.event import Conditions, Event, Player
from gopher.arena.runner import run_event

FAKE = Path(__file__).with_name("fake_engine.py")


def fake(*words, script=FAKE):
    return shlex.join([sys.executable, "-S", str(script), *words])


def play(out, *commands, games=2, jobs=1, sprt=None, replays=0, **conditions):
    if "referee" in conditions:
        conditions["referee"] = Player(conditions["referee"])
    conditions = Conditions(**{"size": 7, "opening_moves": 0} | conditions)
    event = Event(tuple(map(Player, commands)), conditions, games, replays=replays, sprt=sprt)
    return run_event(event, out, jobs)


def results_in(out):
    lines = (out / "results.jsonl").read_text().splitlines()
    return sorted(map(json.loads, lines), key=lambda result: result["game"])


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def lines_in(path):
    return path.read_text().splitlines() if path.exists() else []
