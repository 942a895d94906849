"""An instant GTP engine that misbehaves on request: fake_engine.py [FAULT] [key=value ...]

It plays the first free point of its own half of the board, up to `moves` of them, and passes.
"""

import os
import sys
import time
from pathlib import Path

fault = next((word for word in sys.argv[1:] if "=" not in word), None)
options = dict(word.split("=", 1) for word in sys.argv[1:] if "=" in word)
size, taken, played = 19, set(), 0
COMMANDS = "boardsize clear_board komi play genmove final_status_list final_score "


def misbehave():
    print("last words", file=sys.stderr, flush=True)
    if fault == "crash":
        os._exit(3)
    if fault == "hang":
        time.sleep(600)
    while fault == "flood":
        sys.stderr.write("noise " * 1000 + "\n")
    while fault == "babble":
        sys.stdout.write("= more" * 1000)
    return {
        "rubbish": "hello",
        "illegal": f"= {min(taken)}",
        "refuse": "? no",
        "resign": "= resign",
    }[fault]


def genmove(color):
    global played
    played += 1
    time.sleep(float(options.get("think", 0)))
    if fault and played == 2:
        return misbehave()
    columns = "ABCDEFGHJKLMNOPQRST"[:size]
    half = columns[: size // 2] if color[0] in "bB" else columns[size // 2 + 1 :]
    free = (f"{c}{r}" for c in half for r in range(1, size) if f"{c}{r}" not in taken)
    move = next(free, "pass") if played <= int(options.get("moves", 3)) else "pass"
    taken.add(move)
    return f"= {move}"


for line in sys.stdin:
    name, *arguments = line.split() or [""]
    if "log" in options:
        with Path(options["log"]).open("a") as log:
            log.write(f"{os.getpid()} {line}")
    reply = "= "
    if name == "genmove":
        reply = genmove(arguments[0])
    elif name == "play":
        taken.add(arguments[1].upper())
    elif name == "boardsize":
        size = int(arguments[0])
        reply = "? unacceptable size" if size > int(options.get("largest", 19)) else reply
    elif name == "clear_board":
        taken, played = set(), 0
    elif name == "list_commands":
        reply += "\n".join((COMMANDS + options.get("knows", "")).split())
    elif name == "final_status_list":
        reply += options.get(arguments[0], "")
    elif name in ("name", "protocol_version", "final_score"):
        reply += options.get(
            name, {"name": "Fake", "protocol_version": "2", "final_score": "0"}[name]
        )
    print(f"{reply}\n", flush=True)
    if name == "quit":
        break
