"""Positions drawn as diagrams, and engines on real pipes."""

import subprocess
import sys
from pathlib import Path

import pytest

from gopher import Game
from gopher.board.notation import COLUMNS
from gtp.client import Client

ROOT = Path(__file__).parents[1]
SHARED = ROOT.parent / "shared"
GOPHER = [sys.executable, "-P", "-m", "gopher"]
needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="../shared is absent")

DEAD = """
    . X . X O . O
    X X X X O O O
    . . . X O . O
    . O . X O O O
    . . . X O . O
    X X X X O O O
    . X . X O . O"""
OPEN = DEAD.replace(". O . X O O O", ". . . . O O O")
SEKI = """
    . X . X O . O
    X X X X O O O
    . X . X O . O
    X X X X O O O
    X X O O X X O
    X X O . X X O
    X X O . X X O"""
EYES = """
    . X . X . X .
    X X X X X X X
    X X X X X X X
    X X X X X X X
    X X O O X X X
    O O O X O O O
    . O . X . O ."""
KO = """
    . . . . .
    . X O . .
    X O . O .
    . X O . .
    . . . . ."""
SEND_TWO_RETURN_ONE = """
    . . . . .
    . . . . .
    . . . . .
    X O O . .
    . X . O ."""
THREE_KOS = """
    . X O . . . . . .
    X O . O . . . . .
    . X O . . . . . .
    . X O . . . . . .
    X O . O . . . . .
    . X O . . . . . .
    . X O . . . . . .
    X . X O . . . . .
    . X O . . . . . ."""


def from_diagram(diagram, komi=0.5, rules="chinese"):
    rows = [row.split() for row in diagram.strip().splitlines()]
    game = Game(len(rows), komi, rules)
    points = [
        (f"{COLUMNS[x]}{len(rows) - y}", mark)
        for y, row in enumerate(rows)
        for x, mark in enumerate(row)
    ]
    game.setup(*([vertex for vertex, mark in points if mark == wanted] for wanted in "XO"))
    return game


def play_all(game, moves):
    """`moves` is like "b C3 w D4"."""
    words = moves.split()
    for color, vertex in zip(words[::2], words[1::2], strict=True):
        game.play(color, vertex)
    return game


def random_game(rng, size, moves, rules="chinese"):
    game = Game(size, rules=rules)
    for _ in range(moves):
        game.play(game.to_move, rng.choice(game.legal_moves(game.to_move)))
    return game


def start_gopher(*options, **more):
    usual = ["--threads", "1", "--memory", "32", "--no-book"]
    return Client([*GOPHER, *usual, *options], timeout=120, **more)


def run_gopher(*arguments, script="", **more):
    command = [*GOPHER, *map(str, arguments)]
    return subprocess.run(
        command, input=script, capture_output=True, text=True, timeout=300, **more
    )


def set_up(client, diagram, komi=0.5, rules="chinese"):
    game = from_diagram(diagram)
    stones = " ".join(f"{color} {vertex}" for color in "bw" for vertex in game.stones(color))
    for command in (f"boardsize {game.size}", f"komi {komi}", f"kata-set-rules {rules}"):
        client.send(command)
    client.send(f"gogui-setup {stones}")


def send_all(client, commands):
    """Send commands separated by semicolons, and return the last reply."""
    return [client.send(command) for command in commands.split(";")][-1]


def read_stream(client, command, reports=1):
    """The first reports of an analysis stream, which is then ended."""
    lines = []
    for line in client.stream(command):
        if line.strip() and len(lines) < reports:
            lines.append(line)
            if len(lines) == reports:
                client.write("")
    return lines


def parse_info(line):
    """An analysis line's entries, as dictionaries."""
    entries = []
    for entry in line.split(" rootInfo ")[0].split(" ownership ")[0].split("info ")[1:]:
        head, variation = entry.split(" pv ")
        words = head.split()
        entries.append(dict(zip(words[::2], words[1::2], strict=True)) | {"pv": variation.split()})
    return entries
