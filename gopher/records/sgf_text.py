"""From the bytes of an SGF file to its trees of properties, as programs really write them."""

import contextlib
import re
from collections.abc import Iterator
from typing import Any

from sgfmill import sgf_grammar

Node = dict[str, list[bytes]]  # each property's raw values, in UTF-8

MAX_PARTS = 1_000_000
_SAMPLE = 2**20  # bytes that an encoding is guessed from

_DECLARED = re.compile(rb"(?<![A-Z])CA\s*\[\s*([\w-]{1,30})\s*\]")
# Windows programs name these encodings and write their supersets.
_SUPERSETS = {"gb2312": "gb18030", "gbk": "gb18030", "shift_jis": "cp932", "euc-kr": "cp949"}
_USUAL = ["utf_16", "cp1252", "cp1251", "gb18030", "cp932", "cp949", "big5", "euc_jp"]

# Some servers leave out the first semicolon; text before the tree may hold parentheses too.
_START = re.compile(r"\(\s*+(?:;\s*+(?=[;(]|\)\s*+$|[A-Za-z]{1,64}\s*+\[)|(?=[A-Z]{2}\[))")
_MOVE = re.compile(r";\s*+[BW]\[[a-t]{2}\]")
_PROPERTY = re.compile(r"\[(?:[^\\\[\]]++|\\.)*+\](?=\s*+(?:[;()\[]|[A-Z]++\[))", re.DOTALL)
_TO_PARENTHESIS = re.compile(r"(?:[^()\[]++|\[(?:[^\\\]]++|\\.)*+\])*+([()])", re.DOTALL)


def decode(data: bytes) -> str:
    """Decoding comes before parsing, since a character's last byte may look like `\\` or `]`."""
    declared = match[1].decode().lower() if (match := _DECLARED.search(data)) else "utf-8"
    declared = _SUPERSETS.get(declared, declared)
    # Editors that save as UTF-8 often leave an old CA in place; but ISO 2022 is all 7-bit.
    for encoding in (declared if "2022" in declared else "utf-8", declared):
        with contextlib.suppress(UnicodeError, LookupError):
            return data.decode(encoding)
    from charset_normalizer import from_bytes

    sample = data
    if len(data) > _SAMPLE:  # from the node of the first byte that is not ASCII
        start = max(data.rfind(b";", 0, len(data) - len(data.lstrip(bytes(range(128))))), 0)
        sample = data[start : start + _SAMPLE].rpartition(b";")[0]
    guesses = [guess.encoding for guess in from_bytes(sample, cp_isolation=_USUAL, threshold=1)]
    # A wrong guess can swallow a bracket, and a move with it, so the grammar has the last word.
    values = {}
    for encoding in (*guesses, "latin-1", declared):
        with contextlib.suppress(UnicodeError, LookupError):
            values[encoding] = len(_PROPERTY.findall(sample.decode(encoding, "replace")))
    return data.decode(max(values, key=values.__getitem__), "replace")


def split_games(text: str) -> Iterator[str]:
    """The text of each game tree in a collection. A broken one is for `parse_tree` to refuse."""
    position = 0
    while start := _START.search(text, position):
        position, depth = start.end(), 1
        while depth:
            found = _TO_PARENTHESIS.match(text, position)
            if not found:
                position = len(text)
                break
            position, depth = found.end(), depth + (1 if found[1] == "(" else -1)
        # Moves after the tree show that it closed too early, and must not be lost in silence.
        following = _START.search(text, position)
        stray = _MOVE.search(text, position, following.start() if following else len(text))
        yield "(;" + text[start.end() : stray.end() if stray else position]


def parse_tree(game: str) -> Any:
    if not game.endswith(")"):
        raise ValueError("the record is cut short, or has a bracket or parenthesis out of place")
    if game.count(";") + game.count("[") > MAX_PARTS:
        raise ValueError(f"a record may have at most {MAX_PARTS:,} nodes and values")
    return sgf_grammar.parse_sgf_game(game.encode(errors="replace"))


def main_line(tree: Any) -> list[Node]:
    """The nodes, taking the first branch at every fork."""
    return list(sgf_grammar.main_sequence_iter(tree))


def text_of(node: Node, name: str) -> str:
    """A property's first value as one line, or "" if the node lacks it."""
    return sgf_grammar.simpletext_value(node[name][0]).decode().strip() if name in node else ""
