"""Which of a network's convolutions run in integers, and the file that keeps this beside it."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gopher.archives import read_arrays, write_arrays
from gopher.files import digest_of, naming
from gopher.net import CONVERTER
from gopher.net.quantising import Extent

FORMAT_VERSION = 1


class Plan(NamedTuple):
    """For each convolution in integers, by its number: its input's and output's extents."""

    extents: Mapping[int, tuple[Extent, Extent]] = {}
    top_weight: int = 127
    # Between two convolutions, each channel's own step folds into the weights. To and from float
    # it costs a pass over the tensor, so that is only for networks that need it.
    by_channel: bool = False


def plan_path(network: Path) -> Path:
    return network.with_name(f"{network.name}.plan.npz")


def _owner(network: Path) -> str:
    return f"{digest_of(network)} {CONVERTER}"


def save_plan(plan: Plan, network: Path) -> None:
    extents = [np.array(extent, np.float32) for pair in plan.extents.values() for extent in pair]
    write_arrays(
        plan_path(network),
        FORMAT_VERSION,
        owner=_owner(network),
        numbers=list(plan.extents),
        widths=[extent.shape[1] for extent in extents],
        extents=np.hstack([np.zeros((3, 0), np.float32), *extents]),
        by_channel=plan.by_channel,
    )


def load_plan(network: Path) -> Plan | None:
    """None unless there is one, made for this very file by this converter."""
    if not (path := plan_path(network)).exists():
        return None
    with naming(path):
        names = "owner", "numbers", "widths", "extents", "by_channel"
        owner, numbers, widths, table, by_channel = read_arrays(
            path, "a network's plan", FORMAT_VERSION, *names
        )
        if owner != _owner(network):
            return None
        extents = [Extent(*part) for part in np.hsplit(table, widths.cumsum())[:-1]]
        pairs = zip(extents[::2], extents[1::2], strict=True)
        return Plan(dict(zip(numbers.tolist(), pairs, strict=True)), by_channel=bool(by_channel))
