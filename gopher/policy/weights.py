"""The learned weights: one for each known pattern, in a hash table, and one for each feature."""

from functools import cache
from pathlib import Path
from typing import Annotated, Any

import numpy as np

from gopher.archives import read_arrays, write_arrays
from gopher.files import naming
from gopher.jit.kernel import inline, new_record
from gopher.policy.proposals import FEATURES

FORMAT_VERSION = 1
SHIPPED = Path(__file__).parents[1] / "data" / "patterns.npz"
SLOTS = 2**20
MAX_PATTERNS = SLOTS // 2
OTHER_FEATURES = 4096

WEIGHTS = np.dtype(
    [
        ("keys", "u4", SLOTS),  # by slot; 0 if it is free
        ("logits", "f4", SLOTS + OTHER_FEATURES),  # by slot, and then by feature
        ("rollouts", "f4", FEATURES),  # the logits of the learned rollouts' features
    ],
    align=True,
)
Weights = Annotated[Any, WEIGHTS]


@inline
def find_slot(weights: Weights, key: int) -> int:
    """The slot that holds `key`, or the free one where it would go."""
    slot = key & SLOTS - 1
    while weights["keys"][slot] != key and weights["keys"][slot] != 0:
        slot = slot + 1 & SLOTS - 1
    return slot


def save_weights(weights: Weights, path: Path) -> None:
    logits = {name: weights[name].astype(np.float16) for name in ("logits", "rollouts")}
    write_arrays(path, FORMAT_VERSION, keys=weights["keys"], **logits)


@cache
def load_weights() -> Weights:
    weights = new_record(WEIGHTS)
    with naming(SHIPPED):
        weights["keys"], weights["logits"], weights["rollouts"] = read_arrays(
            SHIPPED, "a file of patterns", FORMAT_VERSION, "keys", "logits", "rollouts"
        )
    return weights
