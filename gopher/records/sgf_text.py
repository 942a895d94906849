"""From SGF text to its trees of properties, as programs really write them."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from sgfmill import sgf_grammar

type Node = dict[str, list[bytes]]  # each property's raw values, in UTF-8
Tree = Any  # sgfmill's coarse one: a `sequence` of nodes, and then `children`

MAX_PARTS = 1_000_000

# Some servers leave out the first semicolon; text before the tree may hold parentheses too.
_START = re.compile(r"\(\s*+(?:;\s*+(?=[;(]|\)\s*+$|[A-Za-z]{1,64}\s*+\[)|(?=[A-Z]{2}\[))")
# A variation does not begin with one of these.
_NEW_GAME = re.compile(
    r"(?=\(\s*;\s*(?:GM|FF|SZ|CA|AP|ST|PB|PW|BR|WR|RE|KM|HA|RU|TM|DT|EV|GN|PC|RO|SO|US)\s*\[)"
)
_MOVE = re.compile(r";\s*+[BW]\[[a-t]{2}\]")
_TO_PARENTHESIS = re.compile(r"(?:[^()\[]++|\[(?:[^\\\]]++|\\.)*+\])*+([()])", re.DOTALL)


def holds_a_game(text: str) -> bool:
    return bool(_START.search(text))


def _split_games(text: str) -> Iterator[str]:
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


def each_game[Read](
    text: str, read: Callable[[str], Read], whole: bool = True
) -> Iterator[Read | ValueError]:
    """What `read` makes of each game in a collection, or its error."""
    for record in _split_games(text):
        try:
            yield read(record)
        except ValueError as error:
            # A record that is cut short swallows those after it.
            pieces = _NEW_GAME.split(record) if record.count("(") > record.count(")") else []
            if not whole or len(list(filter(None, pieces))) < 2:
                yield error
                continue
            for piece in pieces:
                yield from each_game(piece, read, whole=False)


def parse_tree(game: str) -> Tree:
    if not game.endswith(")"):
        raise ValueError("the record is cut short, or has a bracket or parenthesis out of place")
    if game.count(";") + game.count("[") > MAX_PARTS:
        raise ValueError(f"a record may have at most {MAX_PARTS:,} nodes and values")
    return sgf_grammar.parse_sgf_game(game.encode(errors="replace"))


def main_line(tree: Tree) -> list[Node]:
    """The nodes, taking the first branch at every fork."""
    return list(sgf_grammar.main_sequence_iter(tree))


def is_go(node: Node) -> bool:
    return text_of(node, "GM") in ("", "1")


def text_of(node: Node, name: str) -> str:
    """A property's first value as one line, or "" if the node lacks it."""
    return sgf_grammar.simpletext_value(node[name][0]).decode().strip() if name in node else ""


def comment_of(node: Node) -> str:
    return sgf_grammar.text_value(node["C"][0]).decode().strip() if "C" in node else ""
