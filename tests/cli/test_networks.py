"""--network, through real pipes."""

import gzip
import re

import pytest

from gopher import Engine
from gtp.framing import GtpError
from tests.helpers import parse_info, read_stream, run_gopher, send_all, start_gopher
from tests.net.toy import Toy


@pytest.mark.parametrize("more", [(), ("--evaluator", "mix", "--no-quantise")])
def test_a_seeded_game_is_the_same_twice(toy_file, more):
    options = ["--network", toy_file, "--threads", 1, "--playouts", 30, "--seed", 1, *more]
    script = "boardsize 5\n" + "genmove b\ngenmove w\n" * 5
    first, second = (run_gopher(*options, script=script) for _ in range(2))
    assert (first.returncode, first.stdout.count("= ")) == (0, 11)
    assert first.stdout == second.stdout


def test_analysis_streams_and_the_engine_exits_cleanly_while_pondering(toy_file):
    with start_gopher("--network", str(toy_file), "--ponder", "--playouts", "20") as client:
        client.send("boardsize 5")
        (line,) = read_stream(client, "kata-analyze b 5 ownership true")
        assert all(0 < float(entry["winrate"]) < 1 for entry in parse_info(line))
        assert len(line.split(" ownership ")[1].split()) == 25
    options = ("--network", toy_file, "--ponder", "--playouts", 20)
    result = run_gopher(*options, script="boardsize 5\ngenmove b\nquit\n")
    assert (result.returncode, result.stderr) == (0, "")


def test_a_conversion_holds_up_neither_the_handshake_nor_quitting(tmp_path):
    path = Toy(11).save(tmp_path / "new.bin.gz")
    result = run_gopher("--network", path, script="boardsize 18\nname\nquit\n")
    assert (result.returncode, result.stdout.split()) == (0, ["=", "=", "gopher", "="])
    assert "int8" not in result.stderr


@pytest.mark.parametrize(
    ("content", "message"),
    [(None, "No such file"), (gzip.compress(Toy().data)[:5000], "the network is truncated")],
    ids=["missing", "truncated"],
)
def test_a_bad_network_is_refused_in_one_line(content, message, tmp_path, gtp):
    path = tmp_path / "围棋 net.bin.gz"
    if content:
        path.write_bytes(content)
    result = run_gopher("--network", path, script="name\n")
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert result.stderr.startswith(f"gopher: {path}: {message}")
    with pytest.raises(GtpError, match=message):
        gtp.send(f"gopher-param network {path}")
    assert send_all(gtp, "genmove b")


def test_the_evaluator_can_change_between_moves(toy_file):
    engine = Engine(network=toy_file, quantise=False, threads=1, playouts=0, book=False)
    engine.new_game(5)
    by_network = engine.analyze().winrate
    engine.configure(evaluator="rollout")
    assert engine.analyze().winrate == pytest.approx(0.5) != by_network


def test_bench_times_a_network(toy_file):
    options = ["--size", 5, "--threads", 1, "--seconds", 0.05, "--playouts", 20]
    done = run_gopher(
        "bench", "--network", toy_file, *options, "--peer", "gopher --playouts {playouts}"
    )
    assert re.search(r"5x5 +1 +[\d,]+ +[\d.]+%", done.stdout), done.stderr
    assert len(re.findall(r"5x5 .*network( +[\d,.]+){3}", done.stdout)) == 2


def test_damage_that_shows_late_is_an_error_and_changes_nothing(tmp_path):
    path = Toy(12).save(tmp_path / "net.bin.gz")
    with start_gopher("--network", str(path), "--ponder") as client:
        client.send("showboard")
        path.write_bytes(path.read_bytes()[:5000])
        with pytest.raises(GtpError, match="truncated"):
            client.send("genmove b")
        list(client.stream("lz-genmove_analyze b 10"))
        send_all(client, "gopher-param book 1; genmove b")
        assert len(client.send("list_stones black").split()) == 1
        assert any("truncated" in line for line in client.stderr_tail)
