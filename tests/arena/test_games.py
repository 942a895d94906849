import itertools
import shutil

import pytest
from sgfmill import sgf

from gopher import Game
from gopher.arena.event import Conditions, Player
from gopher.arena.game import Job, Table, fingerprint
from gopher.arena.openings import all_openings
from gopher.arena.pool import Pool
from gopher.records.reading import load_game
from tests.arena.helpers import FAKE, fake, lines_in, play, results_in
from tests.helpers import play_all


def test_pairs_share_an_opening_and_swap_colours(tmp_path):
    play(
        tmp_path,
        fake("name=A", "moves=0"),
        fake("name=B", "moves=0"),
        games=20,
        jobs=3,
        size=9,
        opening_moves=None,
    )
    results = results_in(tmp_path)
    assert [result["black"] for result in results] == ["A", "B"] * 10
    assert [r["moves"] for r in results[::2]] == [r["moves"] for r in results[1::2]]
    assert len({result["fingerprint"] for result in results}) == 10
    for result in results:
        assert " ".join(v for _, v in load_game(tmp_path / result["sgf"]).moves) == result["moves"]


@pytest.mark.parametrize(("size", "handicap"), [(2, 0), (3, 0), (7, 4), (9, 9), (13, 0), (19, 9)])
def test_generated_openings_are_legal(size, handicap):
    conditions = Conditions(size=size, handicap=handicap, opening_moves=12)
    for opening in itertools.islice(all_openings(conditions, [], 1), 20):
        game = conditions.new_game()
        for vertex in opening:
            game.play(game.to_move, vertex)
        assert game.prisoners("b") == game.prisoners("w") == 0


def test_duplicates_are_seen_through_symmetry(tmp_path):
    games = [play_all(Game(9), moves) for moves in ("b C3 w D5", "b G3 w E4", "b C3 w F5")]
    assert fingerprint(games[0]) == fingerprint(games[1]) != fingerprint(games[2])
    assert play(tmp_path, fake(), fake(), games=6).duplicates == 5


def test_openings_from_a_file(tmp_path):
    path = tmp_path / "openings.sgf"
    path.write_text("(;SZ[7];B[dd];W[dc];B[de])(;SZ[7];B[dc])")
    play(tmp_path / "a", fake(), fake(), games=6, openings=str(path), opening_moves=2)
    assert [r["moves"][:5] for r in results_in(tmp_path / "a")[::2]] == ["D4 D5", "D5 E1", "D4 D5"]
    with pytest.raises(ValueError, match="game 1: its size is 7"):
        play(tmp_path / "b", fake(), fake(), openings=str(path), size=9)


@pytest.mark.parametrize(
    ("fault", "how", "reason"),
    [
        ("crash", "F", "exited with status 3"),
        ("hang", "T", "did not answer in time"),
        ("rubbish", "F", "printed 'hello'"),
        ("flood", "F", "flooded standard error"),
        ("babble", "F", "flooded standard output"),
        ("illegal", "F", "occupied"),
        ("refuse", "F", "refused 'genmove"),
    ],
)
def test_a_faulty_engine_loses_and_is_restarted(tmp_path, fault, how, reason):
    log = tmp_path / "log"
    time = "absolute 2" if fault == "hang" else "none"
    play(tmp_path / "out", fake(fault, "name=Bad", f"log={log}"), fake("name=Good"), time=time)
    results = results_in(tmp_path / "out")
    assert [(r["winner"], r["result"]) for r in results] == [
        ("Good", f"W+{how}"),
        ("Good", f"B+{how}"),
    ]
    assert all(reason in result["reason"] for result in results)
    assert all(("noise" if fault == "flood" else "last words") in str(r["stderr"]) for r in results)
    assert len({line.split()[0] for line in lines_in(log)}) == 2


def test_the_clock_is_enforced_and_start_up_is_not_on_it():
    """Each move takes one tick of the table's clock."""
    job = Job("", 1, Player(fake()), Player(fake()), Conditions(size=7, time="absolute 2.5"), ())
    table = Table(job, pool := Pool(), now=itertools.count().__next__)
    try:
        assert table.play()[:2] == ("W+T", "black took 1.000 s with 0.500 s left")
        assert table.times == {"black": [1, 1, 1], "white": [1, 1]}
    finally:
        table.release_players()
        pool.close()


@pytest.mark.parametrize(
    ("time", "knows", "announced", "first"),
    [
        (
            "fischer 60 1.5",
            "kata-time_settings",
            "kata-time_settings fischer-capped 60.000 1.500 -1 -1",
            "60.000 0",
        ),
        ("fischer 60 1.5", "time_settings", "time_settings 60 0 0", "60 0"),
        ("byoyomi 0 30 3", "kgs-time_settings", "kgs-time_settings byoyomi 0 30 3", "30 3"),
        ("byoyomi 0 30 3", "time_settings", "time_settings 0 30 1", "30 1"),
        ("canadian 0 90 5", "time_settings", "time_settings 0 90 5", "90 5"),
    ],
)
def test_clocks_are_announced_in_the_engines_dialect(tmp_path, time, knows, announced, first):
    log = tmp_path / "log"
    play(
        tmp_path / "out", fake(f"knows={knows} time_left", f"log={log}"), fake(), games=1, time=time
    )
    told = [line.split(" ", 1)[1] for line in lines_in(log) if "time" in line]
    assert told[:2] == [announced, f"time_left black {first}"]


@pytest.mark.parametrize(
    ("opinions", "conditions", "result", "reason"),
    [
        (("", ""), {"komi": 0}, "0", "players agree"),
        (("E1 E2 E3", "e3 e2 e1"), {}, "B+41.5", "players agree"),
        (("E1 E2 E3", ""), {"referee": fake("dead=A1 A2 A3")}, "W+56.5", "scored by the referee"),
        (("G7", "G7"), {}, "W+7.5", "scored by gopher"),
        (("E1 E2 E3", "E1 E2 E3"), {"rules": "tromp-taylor"}, "W+7.5", "as it stands"),
        (("", ""), {"handicap": 2, "komi": 0.5, "rules": "aga"}, "B+0.5", "players agree"),
    ],
)
def test_scoring(tmp_path, opinions, conditions, result, reason):
    play(tmp_path, *(fake(f"dead={dead}") for dead in opinions), games=1, **conditions)
    (found,) = results_in(tmp_path)
    assert (found["result"], reason in found["reason"]) == (result, True)
    assert (found["winner"] is None) == (result == "0")


def test_awkward_paths_and_names_stay_text(tmp_path):
    folder = tmp_path / "My Games" / "围棋"
    folder.mkdir(parents=True)
    name = "];B[aa] $(touch x) \\ 围"
    play(folder / "out", fake(f"name={name}", script=shutil.copy(FAKE, folder)), fake(), games=1)
    record = sgf.Sgf_game.from_bytes((folder / "out/games/00001.sgf").read_bytes())
    assert record.get_player_name("b") == name


def test_sprt_stops_once_it_is_settled_and_stays_stopped(tmp_path):
    for _ in range(2):
        standings = play(tmp_path, fake(), fake("resign"), games=1000, sprt=(0, 35))
        assert (standings.sprt.verdict, len(standings.results)) == ("H1", 62)
