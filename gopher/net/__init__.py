"""Neural networks in KataGo's format: `reading` to `graph` to `network`, and `inputs` to feed them.

A network's shapes are here, where no kernel is imported, so that a file can be checked quickly.
"""

import os

# Otherwise ONNX Runtime reports to its makers over the network, from the moment it is imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

CONVERTER = 1  # raise it with any change to the graphs, and remake the shipped plan

PLANES = 20  # of KataGo's 22; the last two are set only in a clean-up phase that gopher lacks
GLOBALS = 19

# A row of outputs has a policy logit for each cell, an ownership for each cell, and then these.
PASS_LOGIT, WIN, LOSS, NO_RESULT, SCORE, SPREAD, LEAD = range(7)
FIGURES = 7
