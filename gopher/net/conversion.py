"""From a model to the fastest graph that is still faithful to it, on this processor."""

from collections.abc import Callable, Collection
from functools import partial
from pathlib import Path

import numpy as np
from onnx import TensorProto

from gopher.board.game import Game
from gopher.files import naming
from gopher.net.calibration import Errors, calibrate, check_finite, errors_of
from gopher.net.graph import Forward
from gopher.net.layers import Conv, Model
from gopher.net.network import Network, new_session
from gopher.net.operators import Graph, Signal
from gopher.net.plans import Plan, load_plan
from gopher.net.quantising import TOP, Extent, merged
from gopher.net.reading import read_model

# Somewhat under the 0.015 that should hold on positions that the check never saw.
TOLERANCE = Errors(winrate=0.012, divergence=0.01)
GROUPS = 8  # of convolutions, which go back to float one at a time
NARROWEST = 8  # output channels; integers gain nothing below that

type Report = Callable[[str, float | None], None]  # a step and the share of it done, or news


def convert(path: Path, size: int, quantise: bool, threads: int, report: Report) -> bytes:
    model = read_model(path)
    if quantise and (plan := load_plan(path)):
        return Forward(model, size, plan._replace(top_weight=top_weight())).serialised()
    report("on its first use only", None)
    with naming(path):
        if not quantise:
            return float_graph(model, size)
        return Forward(model, size, find_plan(model, [size], threads, report)).serialised()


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


def find_plan(model: Model, sizes: Collection[int], threads: int, report: Report) -> Plan:
    """One that is faithful on all these sizes."""
    seen, checks = zip(
        *(calibrate(model, size, threads, partial(report, "calibrating")) for size in sizes),
        strict=True,
    )
    extents = {
        n: (merged([one[n][0] for one in seen]), merged([one[n][1] for one in seen]))
        for n in seen[0]
    }
    wide = [number for number, (_, after) in extents.items() if len(after.low) >= NARROWEST]
    top = top_weight()

    def attempt(floats: Collection[int], step: str, by_channel: bool = True) -> tuple[Plan, Errors]:
        plan = Plan({n: extents[n] for n in wide if n not in floats}, top, by_channel)
        networks = (Network(Forward(model, size, plan).serialised(), threads) for size in sizes)
        errors = list(
            map(partial(errors_of, report=partial(report, step)), networks, checks, strict=True)
        )
        return plan, Errors(*np.max(errors, axis=0))

    floats: list[int] = []
    plan, errors = attempt(floats, "checking", by_channel=False)
    if _excess(errors) > 1:
        plan, errors = attempt(floats, "checking")
    if _excess(errors) > 1:
        groups = [group.tolist() for group in np.array_split(wide, GROUPS) if len(group)]
        groups.sort(key=lambda group: _excess(attempt(group, "finding delicate layers")[1]))
        while _excess(errors) > 1 and groups:
            floats += groups.pop(0)
            plan, errors = attempt(floats, "checking")
    report(
        f"{len(plan.extents)} of {len(extents)} convolutions in int8; the winning rate is off"
        f" by {errors.winrate:.4f}, and the policy's divergence is {errors.divergence:.4f}",
        None,
    )
    return plan


def _excess(errors: Errors) -> float:
    return float(np.nan_to_num(np.divide(errors, TOLERANCE), nan=np.inf).max())
