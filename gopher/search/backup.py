"""Carrying a simulation's reward up the path that it took."""

from gopher.jit.intrinsics import atomic_add
from gopher.jit.kernel import Int32s, kernel
from gopher.search.tree import Tree


@kernel
def backup(tree: Tree, path: Int32s, depth: int, reward: float) -> None:
    """Give each node down to `path[depth]` one sample. `reward` is for that node's player."""
    for level in range(depth, -1, -1):
        atomic_add(tree.visits, path[level], 1)
        atomic_add(tree.value, path[level], reward)
        reward = 1.0 - reward
