"""Adding to a record that was read, and writing it back."""

from collections.abc import Mapping

from sgfmill import sgf_grammar

from gopher.records.sgf_text import Node, Tree


def format_tree(tree: Tree) -> bytes:
    """A line a node. sgfmill would sort the properties, and some readers want the move first."""
    tree.sequence[0]["CA"] = [b"UTF-8"]  # whatever the file was in, it has been decoded
    parts, waiting = [], [tree]
    while waiting:
        if branch := waiting.pop():
            parts += [b"(", *map(_format_node, branch.sequence)]
            waiting += [None, *reversed(branch.children)]
        else:
            parts.append(b")")
    return b"".join(parts) + b"\n"


def _format_node(node: Node) -> bytes:
    # SGF ignores lower case in a name, which may leave nothing of it.
    properties = (
        b"%s[%s]" % (name.encode() or b"UNNAMED", b"][".join(values))
        for name, values in node.items()
    )
    return b";%s\n" % b"".join(properties)


def add_variations(root: Tree, lines: Mapping[int, list[Node]]) -> None:
    """Each line becomes the last alternative to the main line's node of its index, from 1 up."""
    parent, tree, index = root, root, 0
    while tree:
        nodes, children, tree.sequence = tree.sequence, tree.children, []
        for node in nodes:
            if index in lines:
                if tree.sequence:
                    parent, tree = tree, _branch([])
                    parent.children = [tree]
                parent.children.append(_branch(lines[index]))
            tree.sequence.append(node)
            index += 1
        tree.children = children
        parent, tree = tree, children[0] if children else None


def _branch(nodes: list[Node]) -> Tree:
    tree = sgf_grammar.Coarse_game_tree()
    tree.sequence = nodes
    return tree
