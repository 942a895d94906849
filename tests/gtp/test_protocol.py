import random
import re

import pytest

from gopher import Game
from gtp.framing import GtpError
from tests.helpers import KO, THREE_KOS, run_gopher, send_all, set_up, start_gopher

STATE = ("showboard", "printsgf", "get_komi", "kata-get-rules", "gopher-param")


def state(client):
    return [client.send(command) for command in STATE]


def test_framing():
    script = (
        "\ufeff7 name\r\n\n   \n# a comment\nboardsize\t9 # a note\r\nplay W PASS\n"
        "8 play Black d4\nlist_\x01stones B\n9 nonsense\n10\nknown_command undo\nknown_command x\n"
        + "x" * 3_000_000
        + "\nprotocol_version\n11 quit\nname\n"
    )
    done = run_gopher(script=script)
    assert done.stdout.split("\n\n") == [
        *("=7 gopher", "= ", "= ", "=8 ", "= D4", "?9 unknown command", "?10 unknown command"),
        *("= true", "= false", "? a line may have at most 1048576 bytes", "= 2", "=11 ", ""),
    ]
    assert (done.returncode, done.stderr) == (0, "")


def test_standard_output_holds_only_replies_at_the_loudest():
    commands = [
        "gogui-analyze_commands",
        "boardsize 5",
        "genmove b",
        "genmove w",
        "showboard",
        "printsgf",
    ]
    commands += ["list_commands", "final_status_list alive", "loadsgf missing", "play b Z9"]
    done = run_gopher("--verbose", "--playouts", 1, script="\n".join(commands))
    replies = done.stdout.removesuffix("\n\n").split("\n\n")
    assert [reply[:2] for reply in replies] == ["= "] * 8 + ["? "] * 2
    assert "gopher: cannot load file: missing: No such file" in done.stderr
    assert all(
        line.startswith(("gopher: ", "gogui-gfx", "VAR", "TEXT"))
        for line in done.stderr.split("\n")
        if line
    )


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("play b", "syntax error"),
        ("play b I5", "syntax error"),
        ("play b K10", "off the 9x9 board"),
        ("play red A1", "syntax error"),
        ("play w E5", "^illegal move$"),
        ("komi abc", "syntax error"),
        ("komi nan", "syntax error"),
        ("komi 1e999", "syntax error"),
        ("boardsize 0", "^unacceptable size$"),
        ("boardsize 99", "^unacceptable size$"),
        ("boardsize 9 13", "^unacceptable size$"),
        ("fixed_handicap 2", "^board not empty$"),
        ("gg-undo 2", "^cannot undo$"),
        ("gogui-play_sequence w A1 b A2 w A2", "^illegal move$"),
        ("gogui-setup b A1", "^board not empty$"),
        ("loadsgf /", "^cannot load file$"),
        ("printsgf /no/such/folder/a.sgf", "No such file"),
        ("kgs-rules ing", "unknown rules"),
        ('kata-set-rules {"tax":"ALL"}', "unsupported"),
        ("time_settings -1 0 0", "negative"),
        ("kata-time_settings hourglass 1", "syntax error"),
        ("final_status_list happy", "syntax error"),
        ("gopher-param threads 0", "threads must be"),
        ("lz-analyze b 10 allow b K10 1", "off the 9x9 board"),
        ("kata-analyze ownership", "lacks a value"),
    ],
)
def test_a_bad_command_changes_nothing(gtp, command, message):
    send_all(gtp, "play b E5; gogui-setup_player b")
    before = state(gtp)
    with pytest.raises(GtpError, match=message):
        gtp.send(command)
    assert state(gtp) == before


def test_ko_and_undo(gtp):
    set_up(gtp, KO)
    before = state(gtp)
    with pytest.raises(GtpError, match=r"^illegal move$"):
        send_all(gtp, "play b C3; play w B3")
    assert gtp.send("captures b") == "1"
    gtp.send("undo")
    assert state(gtp) == before
    assert send_all(gtp, "play b C3; play w E5; play b E1; play w B3; captures w") == "1"


def test_a_longer_repetition_is_accepted_but_never_chosen(gtp):
    set_up(gtp, THREE_KOS)
    gtp.send("gogui-play_sequence b C8 w B2 b C5 w B8 b C2")
    assert gtp.send("lz-genmove_analyze w allow w B5 1").endswith("play pass")
    assert "B5" in send_all(gtp, "undo; play w B5; list_stones w")


def test_handicap(gtp):
    gtp.send("boardsize 19")
    for command in (
        "fixed_handicap 1",
        "fixed_handicap 10",
        "set_free_handicap A1 A1",
        "set_free_handicap A1 pass",
    ):
        with pytest.raises(GtpError, match=r"invalid number of stones|bad vertex list"):
            gtp.send(command)
    assert set(gtp.send("fixed_handicap 3").split()) == {"D4", "D16", "Q16"}
    assert gtp.send("showboard").startswith("white to move")
    with pytest.raises(GtpError, match=r"^cannot undo$"):
        gtp.send("undo")
    assert len(set(send_all(gtp, "clear_board; place_free_handicap 12").split())) == 12
    move = send_all(gtp, "boardsize 9; play b C3; play b G7; play b C7; genmove w")
    assert gtp.send("list_stones w") == move


def test_komi_outlives_the_board_and_a_records_rules_do_not(gtp, tmp_path):
    assert send_all(gtp, "komi -3; boardsize 13; clear_board; get_komi") == "-3.0"
    path = tmp_path / "围棋" / "Game1.SGF.gz"
    path.parent.mkdir()
    send_all(gtp, f"kgs-rules japanese; play b D4; printsgf {path}; kgs-rules aga; boardsize 9")
    assert send_all(gtp, f"loadsgf {path}; list_stones b") == "D4"
    assert "TERRITORY" in gtp.send("kata-get-rules")
    assert "N-1" in send_all(gtp, "clear_board; kata-get-rules")


@pytest.mark.parametrize("playouts", [0, 1, 30])
def test_a_whole_game_between_two_processes(playouts):
    options = ("--playouts", str(playouts), "--resign", "0", "--seed", "1")
    with start_gopher(*options) as black, start_gopher(*options) as white:
        game, players = Game(9), {"black": black, "white": white}
        for client in players.values():
            client.send("boardsize 9")
        while game.passes < 2:
            color = game.to_move
            move = players[color].send(f"genmove {color}")
            game.play(color, move)
            players[color.opponent].send(f"play {color} {move}")
        assert 20 < len(game.moves) < 250
        assert re.fullmatch(r"[BW]\+\d+\.5", black.send("final_score"))
        assert black.send("final_score") == white.send("final_score")


def test_random_commands_never_crash_or_change_state_when_refused(tmp_path):
    rng = random.Random(2)
    words = "b w B white pass A1 c3 E5 J9 T19 Z25 I1 0 1 2 5 9 19 -1 7.5 1e9 nan"
    words += " 1e308 99999999999999999999"
    words = [
        *words.split(),
        "dead",
        "fischer",
        "byoyomi",
        "japanese",
        "allow",
        "A1:E5",
        "é",
        "{}",
        "\udcff",
        "true",
    ]
    with start_gopher("--playouts", "5", directory=str(tmp_path)) as client:
        names = set(client.send("list_commands").split()) - {"quit", "lz-analyze", "kata-analyze"}
        names, before, refused = [*sorted(names), *["play"] * 20], state(client), 0
        for _ in range(4000):
            command = " ".join(
                [rng.choice(names), *rng.choices(words, k=rng.choice([0, 1, 1, 2, 2, 3, 4]))]
            )
            try:
                client.send(command)
                before = state(client)
            except GtpError as error:
                refused += 1
                assert "internal" not in str(error), command
                assert state(client) == before, command
        assert 1000 < refused < 3900
        assert not any("failed" in line or "Warning" in line for line in client.stderr_tail)
