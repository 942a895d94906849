import re
import subprocess

import pytest

from gopher import Game
from tests.helpers import DEAD, GOPHER, parse_info, read_stream, run_gopher, send_all, set_up


def test_leela_genmove_analyze(gtp):
    first, *reports, last = gtp.stream("7 lz-genmove_analyze b 10")
    assert first == "7"
    assert last == f"play {gtp.send('list_stones b')}"
    entries = parse_info(reports[-1])
    assert sum(int(entry["visits"]) for entry in entries) == 1000
    for order, entry in enumerate(entries):
        assert (entry["order"], entry["pv"][0]) == (str(order), entry["move"])
        assert 0 <= int(entry["lcb"]) <= int(entry["winrate"]) <= 10000
        game = Game(9)
        for vertex in entry["pv"]:
            game.play(game.to_move, vertex)


@pytest.mark.parametrize(("color", "sign"), [("b", 1), ("w", -1)])
def test_katago_figures_are_for_the_side_analysed(gtp, color, sign):
    set_up(gtp, DEAD)
    line = read_stream(gtp, f"kata-analyze {color} 5 ownership true rootInfo true maxmoves 3", 2)[
        -1
    ]
    best, *others = parse_info(line)
    assert len(others) <= 2
    assert sign * (float(best["winrate"]) - 0.5) > 0.4
    assert float(best["scoreLead"]) == pytest.approx(6.5 * sign, abs=2)
    assert re.search(r" rootInfo visits \d+ winrate \d\.\d+ .*scoreLead \S+ ownership ", line)
    ownership = [sign * float(word) for word in line.split(" ownership ")[1].split()]
    assert (len(ownership), ownership[0] > 0.9, ownership[6] < -0.9) == (49, True, True)


def test_allow_and_avoid(gtp):
    (line,) = read_stream(gtp, "kata-analyze w interval 10 allow w E5 1")
    assert [entry["move"] for entry in parse_info(line)] == ["E5"]
    (line,) = read_stream(gtp, "lz-analyze 5 avoid b A1:J5,pass 30 avoid w A1:J5 30 minmoves 99")
    entries = parse_info(line)
    assert len(entries) == 36
    assert all(move == "pass" or int(move[1]) > 5 for entry in entries for move in entry["pv"])
    assert len(parse_info(read_stream(gtp, "lz-analyze 1 minmoves 99")[0])) == 82


def test_the_tree_is_kept_while_stepping_forward(gtp):
    best = parse_info(read_stream(gtp, "lz-analyze 5", 3)[-1])[0]
    send_all(gtp, f"play b {best['move']}; gopher-param playouts 0")
    report = gtp.send("lz-genmove_analyze w").splitlines()[0]
    assert sum(int(entry["visits"]) for entry in parse_info(report)) >= int(best["visits"]) - 20


def test_any_input_or_its_end_closes_a_stream():
    script = (
        "boardsize 9\n1 lz-analyze 1\n2 name\n3 kata-analyze\n\n4 list_stones b\n5 lz-analyze 1\n"
    )
    done = run_gopher(script=script)
    assert (
        re.sub("(?m)^info.*\n", "", done.stdout) == "= \n\n=1\n\n=2 gopher\n\n=3\n\n=4 \n\n=5\n\n"
    )
    assert done.returncode == 0


def test_gogui_interrupt_cuts_only_its_own_command_short():
    script = "boardsize 9\ngenmove b\n# interrupt\ngopher-param playouts 50\nlz-genmove_analyze w\n"
    replies = run_gopher("--playouts", 10**9, script=script).stdout.split("\n\n")
    assert re.fullmatch(r"= [A-J]\d", replies[1])
    assert sum(int(entry["visits"]) for entry in parse_info(replies[3].split("\n")[1])) >= 50


def test_every_gogui_analyze_command_answers_in_its_form(gtp):
    set_up(gtp, DEAD)
    gtp.send("gogui-setup_player w")
    forms = {
        "gfx": r"((VAR( [bw] \w+)+|LABEL( \w\d [\d.]+)+|TEXT .*)\n?)+",
        "dboard": r"(1\.00|0\.9\d)( -?\d\.\d\d){6}(\n-?\d\.\d\d( -?\d\.\d\d){6}){6}",
        "param": r"(\[(bool|string|list/[\w/-]+)\] [\w-]+ \S+\n?)+",
        "plist": r"(\w\d\s?)*",
        "string": r"(?s).+",
    }
    for line in gtp.send("gogui-analyze_commands").splitlines():
        kind, _, command = line.split("/")
        assert re.fullmatch(forms[kind], gtp.send(command)), command


def test_gogui_can_send_back_every_parameter(gtp):
    before = gtp.send("gopher-param")
    for line in before.splitlines():
        gtp.send(f"gopher-param {line.split(' ', 1)[1]}")
    assert gtp.send("gopher-param") == before


def test_lizzies_start_up(gtp):
    assert int(gtp.send("2 version").split()[1].split(".")[1]) >= 15


def test_a_client_that_never_reads_stderr_is_not_blocked():
    pipe = subprocess.PIPE
    with subprocess.Popen(
        [*GOPHER, "--playouts", "1"], stdin=pipe, stdout=pipe, stderr=pipe
    ) as engine:
        for command in [f"loadsgf {'x' * 200}"] * 2000 + ["genmove b", "quit"]:
            engine.stdin.write(f"{command}\n".encode())
            engine.stdin.flush()
            reply = engine.stdout.readline() + engine.stdout.readline()
        assert (reply, engine.wait(60)) == (b"= \n\n", 0)
