"""Promises about real seconds and megabytes. They want an otherwise idle machine."""

import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from gopher import Game
from tests.helpers import send_all, start_gopher

pytestmark = pytest.mark.slow


@pytest.fixture
def cold(tmp_path, monkeypatch):
    monkeypatch.setenv("GOPHER_CACHE_DIR", str(tmp_path / "cache"))


class Stopwatch:
    """Prints what it measures, for `pytest -s`."""

    def __init__(self):
        self.started = time.monotonic()

    def read(self, what):
        seconds = time.monotonic() - self.started
        print(f"{what}: {seconds:.4f} s")
        return seconds


def resident_megabytes(client):
    status = Path(f"/proc/{client.process.pid}/status").read_text()
    return int(re.search(r"VmRSS:\s+(\d+)", status)[1]) / 1024


def test_start_from_the_cache():
    watch = Stopwatch()
    with start_gopher("--playouts", "100") as client:
        client.send("protocol_version")
        assert watch.read("handshake") < 0.5
        client.send("genmove b")
        assert watch.read("first move") < 2


@pytest.mark.parametrize("size", [9, 13, 19])
def test_the_book_answers_at_once(size):
    with start_gopher("--book", "--playouts", "1000000") as client:
        send_all(client, f"boardsize {size}; kata-genmove_analyze b; clear_board")
        for color in "bw":
            watch = Stopwatch()
            client.send(f"genmove {color}")
            assert watch.read("book move") < 0.01


def test_start_with_no_cache(cold):
    watch = Stopwatch()
    with start_gopher("--playouts", "100") as client:
        send_all(client, "protocol_version; name; list_commands")
        assert watch.read("cold handshake") < 0.5
        send_all(client, "boardsize 19; play b D4; undo; fixed_handicap 2; showboard")
        assert watch.read("cold play") < 3
        client.send("final_score")
        assert watch.read("cold score") < 10
        client.send("genmove w")
        assert watch.read("cold first move") < 30
        assert resident_megabytes(client) < 250


@pytest.mark.parametrize("period", [1, 5])
def test_compiling_loses_no_move_on_time(cold, period):
    with start_gopher() as client:
        game = Game(19)
        client.send(f"time_settings 0 {period} 1")
        for _ in range(4):
            watch = Stopwatch()
            game.play(game.to_move, client.send(f"genmove {game.to_move}"))
            assert watch.read("cold move on a clock") < period


def test_several_engines_start_at_once_on_an_empty_cache(cold):
    def first_move(_):
        with start_gopher("--playouts", "100") as client:
            return client.send("genmove b")

    with ThreadPoolExecutor(4) as pool:
        assert all(Game(19).is_legal("b", move) for move in pool.map(first_move, range(4)))


def test_a_cache_that_cannot_be_written_is_done_without(monkeypatch):
    monkeypatch.setenv("GOPHER_CACHE_DIR", "/dev/null/cache")
    with start_gopher("--playouts", "100") as client:
        assert Game(19).is_legal("b", client.send("genmove b"))


def test_input_ends_a_stream_at_once_and_memory_holds():
    with start_gopher("--threads", "2", "--memory", "128", "--rollout", "light") as client:
        client.send("reg_genmove b")
        base, delays = resident_megabytes(client), []
        for _ in range(60):
            sent = None
            for number, _ in enumerate(client.stream("kata-analyze 10 ownership true")):
                if number == 2:
                    client.write("")
                    sent = time.monotonic()
            delays.append(time.monotonic() - sent)
        print(f"slowest end of a stream: {max(delays):.3f} s")
        assert max(delays) < 0.05
        assert resident_megabytes(client) < base + 128 * 1.15


def test_memory_is_steady_over_200_games():
    with start_gopher("--playouts", "50", "--memory", "512") as client:
        sizes = []
        for _ in range(200):
            client.send("boardsize 9")
            moves = []
            while moves[-2:] != ["pass", "pass"] and "resign" not in moves:
                moves.append(client.send(f"genmove {'bw'[len(moves) % 2]}"))
            sizes.append(resident_megabytes(client))
        print(f"resident after games 10 and 200: {sizes[9]:.0f} and {sizes[-1]:.0f} MB")
        assert sizes[-1] < min(1.1 * sizes[9], 250)


@pytest.mark.parametrize("end", ["kgs-game_over", "clear_board"])
def test_pondering_ends_with_the_game(end):
    with start_gopher("--ponder", "--playouts", "10") as client:
        for command, busy in (("genmove b", True), (end, False)):
            before = float(send_all(client, f"{command}; cputime"))
            time.sleep(0.5)
            assert (float(client.send("cputime")) - before > 0.1) == busy


def test_a_whole_game_fits_30_seconds_with_lag_on_a_busy_machine():
    hog = [sys.executable, "-c", "while True: pass"]
    hogs = [subprocess.Popen(hog) for _ in range(2)]
    try:
        with (
            start_gopher("--threads", "2", "--resign", "0") as client,
            start_gopher("--playouts", "50", "--resign", "0") as rival,
        ):
            send_all(client, "boardsize 19; time_settings 30 0 0")
            used, moves = 0, []
            while moves[-2:] != ["pass", "pass"]:
                started = time.monotonic()
                moves.append(client.send("genmove b"))
                used += time.monotonic() - started + 0.1
                moves.append(send_all(rival, f"play b {moves[-1]}; genmove w"))
                client.send(f"play w {moves[-1]}")
            print(f"{used:.1f} s for {len(moves) // 2} moves")
            assert used < 30
    finally:
        for process in hogs:
            process.kill()
