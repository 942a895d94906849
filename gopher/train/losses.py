"""How far a student's outputs are from its teacher's."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from gopher.net import LEAD, LOSS, PASS_LOGIT, PLANES, SCORE, WIN
from gopher.net.inputs import ENEMY, OWN
from gopher.train.student import Outputs

SOFT = 4.0  # a temperature at which the teacher's poorer moves have a say too


class Losses(NamedTuple):
    """All but the last are Kullback-Leibler divergences."""

    policy: Tensor
    soft_policy: Tensor
    value: Tensor
    ownership: Tensor
    scores: Tensor

    def total(self) -> Tensor:
        """Ownership counts most: it says where a value comes from, and so speeds up the rest."""
        return (
            self.policy + 2 * self.soft_policy + 2 * self.value + 16 * self.ownership + self.scores
        )


class Batch(NamedTuple):
    planes: Tensor
    features: Tensor
    rows: Tensor


def to_batch(samples: np.ndarray, view: int, device: torch.device, dtype: torch.dtype) -> Batch:
    """Under one of the eight symmetries."""
    area = samples["planes"].shape[1]
    grid = np.arange(area).reshape(round(area**0.5), -1)
    cells = np.rot90(grid.T if view & 4 else grid, view).ravel()
    columns = np.r_[cells, area + cells, 2 * area : samples["row"].shape[1]]
    packed, features, rows, by_cell, by_column = (
        torch.from_numpy(array.copy()).to(device, non_blocking=True)
        for array in (samples["planes"], samples["globals"], samples["row"], cells, columns)
    )
    marks = functional.pad(packed, (0, 1)).view(torch.int32).index_select(1, by_cell)
    planes = marks >> torch.arange(PLANES, dtype=torch.int32, device=device) & 1
    return Batch(
        planes.to(dtype).view(-1, *grid.shape, PLANES).permute(0, 3, 1, 2),
        features.float(),
        rows.float().index_select(1, by_column),
    )


def _between_policies(ours: Tensor, theirs: Tensor) -> Tensor:
    return functional.kl_div(ours.log_softmax(1), theirs.softmax(1), reduction="batchmean")


def _between_chances(logits: Tensor, chances: Tensor) -> Tensor:
    entropy = -(chances.xlogy(chances) + (1 - chances).xlogy(1 - chances)).mean()
    return functional.binary_cross_entropy_with_logits(logits, chances) - entropy


def losses_of(outputs: Outputs, batch: Batch) -> Losses:
    size = batch.planes.shape[2]
    points, ownership, figures = batch.rows.tensor_split((size**2, 2 * size**2), 1)
    # The search never asks about an occupied point.
    taken = functional.pad((batch.planes[:, OWN] + batch.planes[:, ENEMY]).flatten(1), (0, 1)) > 0
    ours = outputs.policy.masked_fill(taken, -1e3)
    theirs = torch.cat([points, figures[:, PASS_LOGIT, None]], 1).masked_fill(taken, -1e3)
    misses = (outputs.scores - figures[:, SCORE : LEAD + 1]) / size
    by_score = functional.huber_loss(misses, 0 * misses, reduction="none", delta=0.2).mean(0)
    score, spread, lead = by_score.unbind()
    return Losses(
        _between_policies(ours, theirs),
        _between_policies(ours / SOFT, theirs / SOFT),
        _between_chances(outputs.odds, (figures[:, WIN] - figures[:, LOSS]).sigmoid()),
        _between_chances(2 * outputs.ownership, (1 + ownership) / 2),
        0.5 * (score + spread) + 3 * lead,
    )
