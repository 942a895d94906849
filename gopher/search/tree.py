"""The search tree: parallel arrays in a fixed budget, with each node's children side by side.

A node stands for a move and the position after it. Its figures are for the player who made it.
"""

from typing import NamedTuple

import numpy as np

from gopher.jit.intrinsics import move_bytes
from gopher.jit.kernel import Float32s, Float64s, Int8s, Int16s, Int32s, Int64s, entry, inline

ROOT = 0
LEAF, EXPANDING = 0, -1  # in place of a first child
MAX_VISITS = 2**31 - 2**16


class Tree(NamedTuple):
    move: Int16s
    prior: Float32s  # the move's probability before any search
    first_child: Int32s
    child_count: Int16s
    # These three are exact: threads change them atomically.
    pending: Int16s  # simulations under way through the node, each a virtual loss
    visits: Int32s
    value: Float64s  # the sum of the visits' rewards, each from 0 to 1
    # These are running means. Racing threads may drop a sample, which leaves a mean sound.
    rave_weight: Float32s
    rave_value: Float32s  # the mean reward when the move was played at any later time
    winrate: Float32s  # for reports; the search goes by `value`
    lead: Float32s  # in points, for reports
    variance: Float32s  # of the rewards


# One dtype for each array of Tree.
_DTYPES = [np.dtype(code) for code in ["i2", "f4", "i4", "i2", "i2", "i4", "f8", *["f4"] * 5]]
NODE_BYTES = sum(dtype.itemsize for dtype in _DTYPES)


def new_tree(megabytes: float) -> Tree:
    """The system supplies the memory only as the tree grows into it."""
    return Tree(*(np.zeros(int(megabytes * 2**20) // NODE_BYTES, dtype) for dtype in _DTYPES))


def children(tree: Tree, node: int) -> slice:
    first = int(tree.first_child[node])
    return slice(first, first + int(tree.child_count[node])) if first > LEAF else slice(0, 0)


@inline
def clear_nodes(tree: Tree, first: int, end: int) -> None:
    """Make leaves that have not been visited."""
    tree.first_child[first:end] = LEAF
    tree.pending[first:end] = 0
    tree.visits[first:end] = 0
    tree.value[first:end] = 0
    tree.rave_weight[first:end] = 0
    tree.rave_value[first:end] = 0


@entry
def list_parents(tree: Tree, root: int, parents: Int32s) -> int:
    """List the nodes with children from `root` down, level by level, and return their number."""
    parents[0] = root
    found, visited = int(tree.first_child[root] != LEAF), 0
    while visited < found:
        first = tree.first_child[parents[visited]]
        for child in range(first, first + tree.child_count[parents[visited]]):
            if tree.first_child[child] != LEAF:
                parents[found] = child
                found += 1
        visited += 1
    return found


@entry
def slide(data: Int8s, targets: Int64s, sources: Int64s, lengths: Int64s) -> None:
    for block in range(len(targets)):
        move_bytes(data, targets[block], sources[block], lengths[block])


def compact(tree: Tree, used: int, root: int, limit: int) -> int:
    """Make `root` the ROOT and pack its subtree at the front, in place. Returns the nodes in use.

    The least visited nodes lose their children until at most `limit` nodes remain.
    No thread may be searching.
    """
    parents = np.empty(np.count_nonzero(tree.first_child[:used]) + 1, np.int32)
    parents = parents[: list_parents(tree, root, parents)]
    # A node has at least the visits of its child, so the stable order keeps it ahead.
    parents = parents[np.argsort(-tree.visits[parents], kind="stable")]
    kept = np.searchsorted(np.cumsum(tree.child_count[parents]), limit)
    tree.first_child[parents[kept:]] = LEAF

    parents = parents[:kept][np.argsort(tree.first_child[parents[:kept]])]
    sources = tree.first_child[parents].astype(np.int64)
    counts = tree.child_count[parents].astype(np.int64)
    targets = ROOT + 1 + np.cumsum(counts) - counts
    tree.first_child[parents] = targets
    for field in tree:
        field[ROOT] = field[root]
        width = field.itemsize
        slide(field.view(np.int8), targets * width, sources * width, counts * width)
    return ROOT + 1 + int(counts.sum())
