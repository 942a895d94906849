"""From a model to the fastest graph that is still faithful to it, on this processor."""

from collections.abc import Callable, Collection

import numpy as np
from onnx import TensorProto

from gopher.board.game import Game
from gopher.net.calibration import Errors, calibrate, check_finite, errors_of
from gopher.net.graph import Forward
from gopher.net.layers import Conv, Model
from gopher.net.network import Network, new_session
from gopher.net.operators import Graph, Plan, Signal
from gopher.net.quantising import TOP, Extent

# Somewhat under the 0.015 that should hold on positions that the check never saw.
TOLERANCE = Errors(winrate=0.012, divergence=0.01)
GROUPS = 8  # of convolutions, which go back to float one at a time
NARROWEST = 8  # output channels; integers gain nothing below that

Report = Callable[[str, float], None]  # a step, and the share of it that is done


def float_graph(model: Model, size: int) -> bytes:
    graph = Forward(model, size, Plan()).serialised()
    network, game = Network(graph), Game(size)
    check_finite(network.run(*network.inputs(game, game.to_move, [0])))
    return graph


def top_weight() -> int:
    """Without VNNI, x86 adds pairs of products in 16 bits, so larger weights would saturate."""
    width = 32
    full = Extent(np.zeros(width), np.full(width, 1.0 * TOP), np.zeros(width))
    graph = Graph(3, Plan({0: (full, full)}))
    mean = Conv(np.full((3, 3, width, width), 1 / (9 * width), np.float32))
    output = graph.value(graph.conv(Signal("x", zero=0), mean))
    session = new_session(graph.finish({"x": (TensorProto.UINT8, (3, 3, width))}, [output]))
    (result,) = session.run(None, {"x": np.full((1, 3, 3, width), TOP, np.uint8)})
    return 127 if result.max() > 0.9 * TOP else 64


def integer_graph(model: Model, size: int, threads: int, report: Report) -> tuple[bytes, str]:
    """The graph, and a line on how close it is."""
    extents, checks = calibrate(model, size, threads, lambda done: report("calibrating", done))
    wide = [number for number, (_, after) in extents.items() if len(after.low) >= NARROWEST]
    top = top_weight()

    def attempt(
        floats: Collection[int], step: str, by_channel: bool = True
    ) -> tuple[bytes, Errors]:
        chosen = {number: extents[number] for number in wide if number not in floats}
        graph = Forward(model, size, Plan(chosen, top, by_channel)).serialised()
        return graph, errors_of(Network(graph, threads), checks, lambda done: report(step, done))

    floats: list[int] = []
    graph, errors = attempt(floats, "checking", by_channel=False)
    if _excess(errors) > 1:
        graph, errors = attempt(floats, "checking")
    if _excess(errors) > 1:
        groups = [group.tolist() for group in np.array_split(wide, GROUPS) if len(group)]
        groups.sort(key=lambda group: _excess(attempt(group, "finding delicate layers")[1]))
        while _excess(errors) > 1 and groups:
            floats += groups.pop(0)
            graph, errors = attempt(floats, "checking")
    return graph, (
        f"{len(wide) - len(floats)} of {len(extents)} convolutions in int8; the winning rate is off"
        f" by {errors.winrate:.4f}, and the policy's divergence is {errors.divergence:.4f}"
    )


def _excess(errors: Errors) -> float:
    return float(np.nan_to_num(np.divide(errors, TOLERANCE), nan=np.inf).max())
