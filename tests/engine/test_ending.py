"""Passing, resigning and scoring, through GTP."""

import numpy as np
import pytest

from gopher import BLACK, Engine, Game
from gopher.board.layout import POINTS
from gopher.board.notation import COLUMNS, parse_vertex
from gopher.engine.ending import _captures
from tests.helpers import (
    DEAD,
    EYES,
    OPEN,
    SEKI,
    SHARED,
    from_diagram,
    needs_shared,
    send_all,
    set_up,
)


@pytest.fixture(params=[1, 2, 3])
def seeded(gtp, request):
    gtp.send(f"gopher-param seed {request.param}")
    return gtp


def answer_passes(client, command="genmove b", most=12):
    """Black's moves against a White who only passes."""
    moves = []
    while "pass" not in moves:
        moves.append(send_all(client, f"play w pass; {command}"))
        assert len(moves) <= most, moves
    return moves


def test_dead_stones_are_captured_where_all_count_as_alive(seeded):
    set_up(seeded, DEAD, rules="tromp-taylor")
    assert seeded.send("final_score") == "W+3.5"
    assert len(answer_passes(seeded)) == 5
    assert seeded.send("final_score") == "B+6.5"


def test_an_open_border_is_closed_before_passing(seeded):
    set_up(seeded, OPEN)
    assert answer_passes(seeded) == ["D4", "pass"]
    assert seeded.send("final_score") == "B+6.5"


@pytest.mark.parametrize("before", ["play w pass", "name"])
def test_territory_is_not_filled_under_japanese_rules(seeded, before):
    set_up(seeded, DEAD, 9.5, "japanese")
    assert send_all(seeded, f"{before}; genmove b") == "pass"
    assert seeded.send("final_score") == "B+0.5"


def test_cleanup_captures_and_then_passes(seeded):
    set_up(seeded, DEAD)
    answer_passes(seeded, "kgs-genmove_cleanup b")
    assert "B4" not in seeded.send("list_stones w")
    assert (seeded.send("final_status_list dead"), seeded.send("final_score")) == ("", "B+6.5")


@pytest.mark.parametrize("playouts", [0, 200])
@pytest.mark.parametrize("top", [". . O X . X . / O O O X X X X", ". . . O X . X / O O O O X X X"])
def test_cleanup_sacrifices_stones_to_take_a_group_with_one_eye(gtp, top, playouts):
    rest = "/ X X X X X X . / . X . X X X X / X X X X X X X / O O O O O O O / . O . O . O ."
    set_up(gtp, (top + rest).replace("/", "\n"))
    gtp.send(f"gopher-param playouts {playouts}")
    answer_passes(gtp, "kgs-genmove_cleanup b")
    assert "A6" not in gtp.send("list_stones w")


def test_cleanup_costs_no_points_under_japanese_rules(gtp):
    set_up(gtp, DEAD, 9.5, "japanese")
    assert answer_passes(gtp, "kgs-genmove_cleanup b") == ["pass"]
    assert gtp.send("final_score") == "B+0.5"


@pytest.mark.parametrize("before", ["name", "reg_genmove b", "play b pass; play w pass"])
def test_dead_stones_are_found(gtp, before):
    set_up(gtp, DEAD)
    assert send_all(gtp, f"{before}; final_status_list dead") == "B4"
    assert gtp.send("final_score") == "B+6.5"


@pytest.mark.parametrize(
    ("diagram", "komi", "rules", "score", "chains"),
    [
        (SEKI, 0.5, "chinese", "B+8.5", 2),
        (SEKI, 0.5, "japanese", "B+1.5", 2),
        (SEKI, 9, "chinese", "0", 2),
        (EYES, 3.5, "japanese", "B+0.5", 3),
        (EYES, 3.5, "chinese", "B+19.5", 3),
    ],
)
def test_seki_is_neither_dead_nor_territory(gtp, diagram, komi, rules, score, chains):
    set_up(gtp, diagram, komi, rules)
    assert (gtp.send("final_status_list dead"), gtp.send("final_score")) == ("", score)
    assert len(gtp.send("final_status_list seki").splitlines()) == chains


@pytest.mark.parametrize(("color", "komi"), [("b", 0.5), ("w", 9.5)])
def test_a_seki_is_not_broken(seeded, color, komi):
    set_up(seeded, SEKI, komi)
    assert seeded.send(f"genmove {color}") == "pass"


def test_play_goes_on_after_two_passes(gtp):
    move = send_all(gtp, "play b E5; play w pass; play b pass; genmove w")
    assert gtp.send("list_stones w") == move


def test_an_early_pass_is_not_answered_with_one(gtp):
    assert send_all(gtp, "play b E5; play w pass; genmove b") not in ("pass", "resign")


def test_a_lost_game_is_resigned_or_counted(gtp):
    set_up(gtp, DEAD, 30)
    assert gtp.send("genmove b") == "resign"
    assert send_all(gtp, "play w pass; genmove b") == "pass"
    set_up(gtp, DEAD, 30)
    assert send_all(gtp, "gopher-param resign 0; genmove b") == "pass"


@pytest.mark.parametrize(
    ("rules", "score"),
    [
        ("chinese", "B+4.5"),
        ("aga", "B+5.5"),
        ("japanese", "B+6.5"),
        ("new_zealand", "B+6.5"),
        ("tromp-taylor", "B+6.5"),
    ],
)
def test_handicap_compensation(gtp, rules, score):
    send_all(gtp, f"boardsize 7; komi 0.5; kgs-rules {rules}; set_free_handicap D2 D6")
    send_all(
        gtp,
        ";".join([f"play w E{row}" for row in range(1, 8)] + [f"play b D{row}" for row in "13457"]),
    )
    assert send_all(gtp, "play w pass; play b pass; final_score") == score


@pytest.mark.parametrize("size", [9, 19])
def test_both_sides_of_a_large_handicap_play_on_sensibly(gtp, size):
    send_all(gtp, f"boardsize {size}; komi 0.5; fixed_handicap {size // 2}")
    for color in "wbwb":
        move = gtp.send(f"genmove {color}")
        assert move[0] in COLUMNS[1 : size - 1]
        assert 1 < int(move[1:]) < size


def test_a_caught_ladder_is_not_run_and_a_broken_one_not_chased(gtp):
    ladder = "boardsize 19; play w D4; play b C4; play b D3; play b E3"
    assert send_all(gtp, f"{ladder}; play b D5; genmove w") != "E4"
    send_all(gtp, f"{ladder}; play w Q16; play b D5; play w E4")
    for atari, run in [("F4", "E5"), ("E6", "F5"), ("G5", "F6"), ("F7", "G6")]:
        if gtp.send("genmove b") != atari:
            return
        gtp.send(f"play w {run}")
    pytest.fail("Black chased a ladder that does not work")


@pytest.mark.parametrize("rules", ["chinese", "japanese", "tromp-taylor"])
@pytest.mark.parametrize("size", [2, 3, 5, 9])
def test_a_game_against_itself_ends_in_passes(rules, size):
    engine = Engine(
        game=Game(size, rules=rules), threads=1, memory=8, playouts=200, seed=1, resign=0
    )
    while engine.game.passes < 2:
        engine.genmove()
        assert len(engine.game.moves) < 3 * size * size + 40, f"\n{engine.game}"


def test_a_suicide_is_no_way_to_capture_dead_stones():
    diagram = """
        . . . . .
        . X X X .
        . O X . X
        O O O X .
        O X . O ."""
    game = from_diagram(diagram, 7.5, "tromp-taylor")
    liberties = np.arange(POINTS) == parse_vertex("C1", 5)
    assert game.is_legal("b", "C1")
    assert parse_vertex("C1", 5) not in _captures(game, BLACK, liberties)


def read_labelled(path):
    numbers = [line.split() for line in path.read_text().splitlines()[4:] if line.strip()]
    stones, labels = numbers[: len(numbers) // 2], numbers[len(numbers) // 2 :]
    game = from_diagram("\n".join(" ".join(".XO"[int(n)] for n in row) for row in stones))
    marked = {
        f"{COLUMNS[x]}{game.size - y}"
        for y, row in enumerate(labels)
        for x, label in enumerate(row)
        if label == "1" and stones[y][x] != "0"
    }
    return game, marked


@needs_shared
def test_dead_stones_in_labelled_final_positions():
    paths, wrong = sorted(SHARED.glob("positions/final/*/*.game")), []
    for path in paths:
        game, marked = read_labelled(path)
        dead = Engine(game=game, threads=1, memory=1).judge().dead
        if {vertex for chain in dead for vertex in chain} != marked:
            wrong.append(path.name)
    assert len(paths) - len(wrong) >= 52, wrong


@needs_shared
def test_a_won_count_is_not_spent_on_its_own_territory():
    game, _ = read_labelled(SHARED / "positions/final/mid/11991558.game")
    game.rules = "japanese"
    engine = Engine(game=game, threads=1, memory=8, playouts=300, seed=1)
    game.komi += engine.score() - 0.5
    engine.play("w", "pass")
    assert (engine.genmove("b"), engine.score()) == ("pass", 0.5)
