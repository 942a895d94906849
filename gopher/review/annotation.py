"""A review written into its record. All that the record held stays."""

from gopher.board.notation import Color
from gopher.records.properties import SET_UP
from gopher.records.sgf_text import Node, main_line, parse_tree
from gopher.records.trees import add_variations, format_tree
from gopher.records.writing import sgf_point, sgf_text
from gopher.review.findings import Standing, Verdict, performance_of
from gopher.review.record import Record

_JUDGED = ("BM", "TE", "DO", "IT")  # SGF allows a move only one of these


def annotated_sgf(record: Record, verdicts: list[Verdict]) -> bytes:
    tree = parse_tree(record.text)
    nodes = main_line(tree)
    players = (f"{record.player(color)}: {performance_of(color, verdicts)}." for color in Color)
    _comment(nodes[0], "\n".join(["a review.", *players]))
    lines: dict[int, list[Node]] = {}
    earlier = 0  # the root can have no alternative, nor can a node's second move
    for verdict in verdicts:
        index = verdict.turn.node
        node = nodes[index]
        _comment(node, str(verdict))
        _evaluate(node, verdict.after)
        if verdict.severity and node.keys().isdisjoint(_JUDGED):
            node["BM"] = [b"%d" % verdict.severity]
        if verdict.severity and index != earlier:
            lines[index] = _better_line(verdict, node, record.game.size)
        earlier = index
    add_variations(tree, lines)
    return format_tree(tree)


def _comment(node: Node, text: str) -> None:
    first, *others = node.get("C", [b""])
    node["C"] = [first + b"\n\n" * bool(first) + sgf_text(f"gopher: {text}"), *others]


def _evaluate(node: Node, standing: Standing) -> None:
    node.setdefault("V", [b"%.1f" % standing.lead])
    node.setdefault("SBKV", [b"%.1f" % (100 * standing.winrate)])  # for Sabaki's graph


def _better_line(verdict: Verdict, played: Node, size: int) -> list[Node]:
    line = [
        {color.letter: [sgf_point(vertex, size).encode()]} for color, vertex in verdict.before.line
    ]
    _comment(line[0], verdict.instead)
    _evaluate(line[0], verdict.before)
    line[0] |= {name: played[name] for name in SET_UP if name in played}
    return line
