"""Whole commands, as users run them."""

import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from gopher.arena.event import load_tournament
from tests.arena.helpers import FAKE, fake, lines_in, play, results_in, wait_until
from tests.helpers import GOPHER, ROOT, run_gopher


def is_running(pid):
    status = subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True, text=True).stdout
    return bool(status.strip()) and "Z" not in status


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["no-such-engine --x", fake()], "cannot start 'no-such-engine --x'"),
        ([fake(), f"{sys.executable} -c \"exit('no model')\""], "no model"),
        ([fake(), "'unclosed"], "No closing quotation"),
        ([fake(), fake(), "--size", "30"], "board size"),
        ([fake(), fake("largest=9")], "refused 'boardsize 19'"),
        ([fake(), fake(), "--referee", "no-such-referee"], "cannot start 'no-such-referee'"),
        ([fake(), fake(), "--time", "fischer 10"], "expected main increment"),
        ([fake(), fake(), "--time", "fischer 0 5"], "no time for the first move"),
        ([fake(), fake("knows=time_settings"), "--time", "byoyomi 0 0.5 3"], "only whole seconds"),
        ([fake(), fake(), "--handicap", "1"], "handicap must be"),
        ([fake(), fake(), "--sprt", "5,0"], "lower first"),
    ],
)
def test_what_cannot_start_is_named_before_any_game(tmp_path, arguments, message):
    done = run_gopher("match", *arguments, "--out", tmp_path / "out")
    assert (done.returncode, done.stderr.count("\n"), (tmp_path / "out").exists()) == (2, 1, False)
    assert message in done.stderr


def test_a_killed_match_resumes_with_no_game_lost_or_doubled(tmp_path):
    engine, results = fake("think=0.005"), tmp_path / "results.jsonl"
    arguments = [
        "match",
        engine,
        engine,
        "--size",
        "7",
        "--games",
        "60",
        "--jobs",
        "2",
        "--out",
        tmp_path,
    ]
    with subprocess.Popen([*GOPHER, *arguments], stdout=subprocess.DEVNULL) as runner:
        wait_until(lambda: len(lines_in(results)) >= 5)
        runner.kill()
    kept = lines_in(results)[:5]
    with results.open("a") as file:
        file.write('{"version": 1, "game": 5')
    assert run_gopher(*arguments).returncode == 0
    assert lines_in(results)[:5] == kept
    assert [result["game"] for result in results_in(tmp_path)] == list(range(1, 61))
    assert len(list(tmp_path.glob("games/*.sgf"))) == 60


def test_a_folder_takes_more_games_but_no_other_settings(tmp_path):
    play(tmp_path, fake(), fake(), games=3)
    assert len(play(tmp_path, fake(), fake(), games=6).results) == 6
    with pytest.raises(ValueError, match=r"komi was 7\.5 and is now 6\.5"):
        play(tmp_path, fake(), fake(), komi=6.5)
    with pytest.raises(ValueError, match="engines was"):
        play(tmp_path, fake(), fake("moves=1"))
    (tmp_path / "results.jsonl").write_text("damaged\n" + (tmp_path / "results.jsonl").read_text())
    with pytest.raises(ValueError, match="line 1"):
        play(tmp_path, fake(), fake())
    assert len(lines_in(tmp_path / "results.jsonl")) == 7


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_stopping_leaves_no_engine_running(tmp_path, stop):
    log = tmp_path / "log"
    engine = fake("hang", f"log={log}")
    command = [*GOPHER, "match", engine, engine, "--jobs", "2", "--out", tmp_path / "out"]

    def restore_ctrl_c():  # a shell's background jobs ignore it
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with subprocess.Popen(command, stderr=subprocess.PIPE, preexec_fn=restore_ctrl_c) as runner:
        wait_until(lambda: sum("genmove" in line for line in lines_in(log)) >= 10)
        assert "in use" in run_gopher(*command[len(GOPHER) :]).stderr
        runner.send_signal(stop)
        assert b"Traceback" not in runner.communicate(timeout=60)[1]
    assert not any(map(is_running, {line.split()[0] for line in lines_in(log)}))
    assert lines_in(tmp_path / "out/results.jsonl") == []


@pytest.mark.parametrize("variety", [("--opening-moves", 0), ("--seed", 1)])
def test_selfplay_games_all_differ(tmp_path, variety):
    options = ["--size", 9, "--games", 20, "--jobs", 2, "--playouts", 20, *variety]
    done = run_gopher("selfplay", *options, "--out", tmp_path)
    assert "Duplicate games: 0" in done.stdout
    assert "\x1b" not in done.stdout
    assert not any(result["result"][-1] in "FT" for result in results_in(tmp_path))


def test_a_duplicate_is_played_again_so_many_times_and_then_kept(tmp_path):
    log = tmp_path / "log"
    engine = fake(f"log={log}")
    standings = play(tmp_path / "out", engine, engine, replays=2)
    assert (len(results_in(tmp_path / "out")), standings.duplicates) == (2, 1)
    # Black's fourth move is a pass.
    assert sum("genmove b" in line.lower() for line in lines_in(log)) // 4 == 1 + 3


@pytest.mark.parametrize(("mode", "games"), [("round-robin", 12), ("gauntlet", 8)])
def test_a_tournament(tmp_path, mode, games):
    engines = {"Best": fake("moves=12"), "Fair": fake(), "Poor": fake("resign")}
    tables = "".join(f"[[engine]]\nname = '{n}'\ncommand = '''{c}'''\n" for n, c in engines.items())
    head = f"mode = '{mode}'\ngames = 4\nsize = 7\nkomi = 0\nopening-moves = 0\n"
    head += "anchor = 'Fair'\nanchor-elo = 1500\n"
    (tmp_path / "cup.toml").write_text(head + tables)
    rows = [
        line.split("|")
        for line in run_gopher("tournament", tmp_path / "cup.toml").stdout.splitlines()
    ]
    table = {row[0].strip(): row[1].split()[0] for row in rows if len(row) > 3}
    assert (list(table)[2], table["Fair"]) == ("Best", "1500")
    assert 1600 < int(table["Best"]) < 2500
    assert len(results_in(tmp_path / "cup")) == games
    (tmp_path / "cup.toml").write_text(head + tables + "directory = 'cup'")
    assert "directories was" in run_gopher("tournament", tmp_path / "cup.toml").stderr


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sise = 9", "did you mean 'size'"),
        ("size = '9'", "size cannot be '9'"),
        ("[[engine]]\ncomand = 'x'", "did you mean 'command'"),
        ("[[engine]]\ncommand = 'x'", "at least two"),
        ("anchor = 'z'\n" + "[[engine]]\ncommand = 'x'\n" * 2, "no engine's name"),
    ],
)
def test_a_bad_tournament_file_is_explained(tmp_path, text, message):
    (tmp_path / "cup.toml").write_text(text)
    with pytest.raises(ValueError, match=message):
        load_tournament(tmp_path / "cup.toml")


def test_a_tournaments_referee_starts_in_its_folder(tmp_path):
    shutil.copy(FAKE, tmp_path)
    referee = fake("dead=A1 A2 A3", script=FAKE.name)
    tables = (f"[[engine]]\ncommand = '''{fake(f'dead={dead}')}'''" for dead in ("E1", "E2"))
    head = f"games = 1\nsize = 7\nopening-moves = 0\nreferee = '''{referee} '''"
    (tmp_path / "cup.toml").write_text("\n".join([head, *tables]))
    run_gopher("tournament", tmp_path / "cup.toml", check=True)
    assert results_in(tmp_path / "cup")[0]["reason"] == "scored by the referee"


def test_the_example_tournament_loads():
    assert len(load_tournament(ROOT / "docs/tournament.toml").players) > 2


def test_a_cluster_survives_the_loss_of_a_worker(tmp_path):
    distributed = pytest.importorskip("distributed")
    log, out = tmp_path / "log", tmp_path / "out"
    with distributed.LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None) as cluster:
        address = cluster.scheduler_address
        worker = [Path(sys.executable).with_name("dask"), "worker", address, "--host", "127.0.0.1"]
        worker += [
            "--nthreads",
            "1",
            "--no-nanny",
            "--no-dashboard",
            "--dashboard-address",
            "127.0.0.1:0",
        ]
        workers = [subprocess.Popen(worker, stderr=subprocess.DEVNULL) for _ in range(2)]
        try:
            cluster.wait_for_workers(2, 120)
            engine = fake("think=0.05", f"log={log}")
            options = ["--size", "7", "--games", "12", "--out", out, "--scheduler", address]
            with subprocess.Popen([*GOPHER, "match", engine, engine, *options]) as runner:
                wait_until(lambda: len(lines_in(out / "results.jsonl")) >= 3)
                workers[0].kill()
                assert runner.wait(120) == 0
            assert [result["game"] for result in results_in(out)] == list(range(1, 13))
            assert not any(result["result"][-1] in "FT" for result in results_in(out))
            pids = {line.split()[0] for line in lines_in(log)}
            assert len(pids) == 4
            wait_until(lambda: not any(map(is_running, pids)))
        finally:
            for process in workers:
                process.kill()
