"""What a search's threads share, and what each keeps to itself."""

from dataclasses import fields
from typing import Annotated, Any

import numpy as np

from gopher.board.layout import BOARD, MAX_AREA, POINTS
from gopher.net.past import PAST
from gopher.policy.priors import PREDICTOR
from gopher.policy.proposals import FEATURES
from gopher.policy.rollout import ROLLOUT
from gopher.policy.weights import WEIGHTS
from gopher.search import EVALUATORS
from gopher.search.backup import PATH, RULE
from gopher.search.constants import Tuning

# Each counter has a cache line to itself, so that writing one does not slow reading another.
USED, BUDGET, STORED, HALT = 0, 16, 32, 48
SLOTS = 2**17
RUNNING, STOPPED, FULL = range(3)
ROLLOUTS, NET, MIX = range(len(EVALUATORS))

TASK = np.dtype(
    [
        ("board", BOARD),  # the root position
        ("komi", "f8"),  # all that White gets beside area
        ("territory", "i8"),  # 1 if each stone played costs a point
        ("all_alive", "i8"),  # 1 if two passes end the game with every stone alive
        ("ko_rule", "i8"),
        ("history_length", "i8"),  # situations before the root's
        ("barred", "i2", (3, POINTS)),  # by colour and point: not to be played above this depth
        ("evaluator", "i8"),
        ("exploration", "f8"),
        ("rave", "i8"),  # 1 for on
        ("tuning", [(field.name, "f8") for field in fields(Tuning)]),
        ("rule", RULE),  # the backup
        ("weights", WEIGHTS),
        ("gammas", "f4", FEATURES),  # of the learned rollouts
        # These six are for a network.
        ("past", PAST),  # the root's
        ("cells", "i2", (8, MAX_AREA)),  # see `cells_of`
        ("batch_size", "i8"),
        ("slots", "i4", SLOTS),  # by a key's low bits: where in the cache it was stored
        ("salt", "i8"),  # in the cache's keys; a new one empties the cache
        ("expected_lead", "f8"),  # Black's, at the root
        # USED: nodes allocated. BUDGET: simulations yet to start. STORED: evaluations cached.
        # HALT: why threads must return.
        ("counters", "i8", HALT + 16),
    ],
    align=True,
)
Task = Annotated[Any, TASK]

# Sums over one thread's simulations in the current search, all for Black.
TALLY = np.dtype(
    [
        ("simulations", "i8"),
        ("results", "i8"),  # in the sums: the simulations', and a network's for the root itself
        ("wins", "f8"),
        ("lead", "f8"),
        ("lead_squares", "f8"),
        ("ownership", "f8", POINTS),
    ],
    align=True,
)
Tally = Annotated[Any, TALLY]

WORKER = np.dtype(
    [
        ("board", BOARD),
        ("past", PAST),
        ("rollout", ROLLOUT),
        ("tally", TALLY),
        ("path", PATH),  # from the root, at level 0, to the leaf
        ("legal", "i2", MAX_AREA + 1),
        ("amaf", "f4", POINTS),  # by point: its first move's weight, negative for odd plies
        ("weights", "f4", MAX_AREA + 1),  # the same by child
        ("predictor", PREDICTOR),
    ],
    align=True,
)
Worker = Annotated[Any, WORKER]
