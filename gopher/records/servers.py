"""Tygem's GIB and Cyberoro's NGF, turned into SGF. Neither format has a published specification."""

import re
from collections.abc import Iterable

from gopher.board.game import Game
from gopher.board.handicap import fixed_handicap
from gopher.board.notation import BLACK, VERTICES, WHITE, Color, point_at
from gopher.records.writing import format_game

type Stone = tuple[Color | None, int, int]  # column and row from the top left; None for a pass
_PASS: Stone = None, 0, 0

_GIB_RESULTS = {"0": "B+{}", "1": "W+{}", "3": "B+R", "4": "W+R", "7": "B+T", "8": "W+T"}
_GIB_MOVE = re.compile(r"STO \d+ \d+ ([12]) (\d{1,3}) (\d{1,3})\b")
_NGF_MOVE = re.compile(r"PM..([BW])([A-Z])([A-Z])")


def _lines(text: str) -> list[str]:
    return [" ".join(line.split()) for line in text.splitlines()]


def from_gib(text: str) -> str:
    head, begins, rest = text.partition("\\GS")
    body, ends, _ = rest.partition("\\GE")
    if not ends:
        raise ValueError("the record is cut short" if begins else "it is not a GIB record")
    fields = dict(re.findall(r"\\\[(\w{1,40})=([^\r\n]{0,2000}?)\\\]", head))
    figures = dict(re.findall(r"(\w+):(-?\d{1,9})\b", fields.get("GAMEINFOMAIN", "")))
    # The same, tersely.
    tags = dict(re.findall(r"\b([DGWZ])(\d{1,9})\b", fields.get("GAMETAG", "")))
    result = figures.get("GRLT", tags.get("W", ""))
    komi, margin = (int(figures.get(n, tags.get(n[0], 0))) / 10 for n in ("GONGJE", "ZIPSU"))
    komi = komi or -int(figures.get("DUM", tags.get("D", 0)))  # whole points that White gives
    information = {
        "RE": _GIB_RESULTS.get(result, "").format(f"{margin:g}"),
        "DT": _date(r"(\d{4})- ?(\d\d?)- ?(\d\d?)", fields.get("GAMEDATE", "")),
        "EV": fields.get("GAMENAME", ""),
        "PC": fields.get("GAMEPLACE", ""),
        "GC": fields.get("GAMECOMMENT", ""),
    }
    for color in Color:
        player = fields.get(f"GAME{color.upper()}NAME", "")
        information |= _player(color, player, r"(.+)\(([^(]*)\)")
    handicap = re.search(r"INI\s+\d+\s+\d+\s+(\d{1,3})", body)
    stones = (_gib_stone(line) for line in _lines(body) if line.startswith(("STO", "SKI")))
    return _as_sgf(19, komi, int(handicap[1]) if handicap else 0, stones, information)


def _gib_stone(line: str) -> Stone:
    if line.startswith("SKI"):
        return _PASS
    if not (match := _GIB_MOVE.match(line)):
        raise ValueError(f"{line[:30]!r} is not a move")
    return BLACK if match[1] == "1" else WHITE, int(match[2]), int(match[3])


def from_ngf(text: str) -> str:
    lines = _lines(text)
    try:
        event, size, white, black, place, handicap, _, komi, date, _, result = lines[:11]
        board, stones, points = int(size), int(handicap), float(komi)
    except ValueError:
        raise ValueError("it is not an NGF record") from None
    if stones == 0 and points.is_integer():
        points += 0.5  # an even game's half point is left out
    information = {"EV": event, "PC": place, "DT": _date(r"(\d{4})(\d\d)(\d\d)", date)}
    information |= _player(BLACK, black, r"(.+) (\S+)") | _player(WHITE, white, r"(.+) (\S+)")
    moves = (_ngf_stone(line) for line in lines[11:] if line.startswith("PM"))
    return _as_sgf(board, points, stones, moves, information | {"RE": _ngf_result(result.lower())})


def _ngf_stone(line: str) -> Stone:
    if not (match := _NGF_MOVE.match(line)):
        raise ValueError(f"{line[:30]!r} is not a move")
    column, row = (ord(letter) - ord("B") for letter in match.group(2, 3))
    return _PASS if min(column, row) < 0 else (BLACK if match[1] == "B" else WHITE, column, row)


def _ngf_result(words: str) -> str:
    if not (match := re.search("(black|white) (win|lose)", words)):
        return ""
    winner = Color(match[1]) if match[2] == "win" else Color(match[1]).opponent
    points = "".join(re.findall(r"\d+(?:\.\d+)?", words)[:1])
    return f"{winner.letter}+{'R' if 'resign' in words else 'T' if 'time' in words else points}"


def _date(pattern: str, text: str) -> str:
    match = re.match(pattern, text)
    return "-".join(part.zfill(2) for part in match.groups()) if match else ""


def _player(color: Color, text: str, with_rank: str) -> dict[str, str]:
    name, rank = match.groups() if (match := re.fullmatch(with_rank, text[:200])) else (text, "")
    return {f"P{color.letter}": name.strip(), f"{color.letter}R": rank}


def _as_sgf(
    size: int, komi: float, handicap: int, stones: Iterable[Stone], information: dict[str, str]
) -> str:
    # Neither format names the rules. Both servers count territory, but 7.5 is the Chinese komi.
    game = Game(size, komi, "chinese" if komi == 7.5 else "japanese")
    if handicap >= 2:
        game.set_handicap(fixed_handicap(size, handicap))
    try:
        for color, column, row in stones:
            if max(column, row) >= size:
                raise ValueError(f"it is off the {size}x{size} board")
            vertex = VERTICES[point_at(column, size - 1 - row)] if color else "pass"
            game.play(color or game.to_move, vertex, superko=False)
    except ValueError as error:
        raise ValueError(f"move {len(game.history) + 1}: {error}") from None
    return format_game(game, {name: text for name, text in information.items() if text})
