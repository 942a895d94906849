"""Gradient descent on a student, in steps that can be saved and taken up again."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import torch
from llvmlite.binding import get_host_cpu_features

from gopher.archives import read_arrays, write_arrays
from gopher.files import naming
from gopher.net.layers import Block, Model
from gopher.parallel import available_cores
from gopher.train.losses import Losses, losses_of, to_batch
from gopher.train.student import POOLED, forward, map_weights

FORMAT_VERSION = 1
MOMENTUM, WEIGHT_DECAY = 0.9, 0.03
# Factors on the rate, and so on how large the weights grow. With no normalisation, blocks whose
# closing layers grew like the rest would each drown the trunk, and depth would gain nothing.
CLOSING_PACE, OUTER_PACE = 0.18, 2.0  # the second is for the layers outside the blocks
WARM_UP, COOL_DOWN = 0.02, 0.7  # shares of the run in which the rate rises, and falls to nothing
AVERAGED = 0.01  # share of the run that the average of the weights remembers
MAX_GRADIENT = 2.0
CHECKED_AT_ONCE = 48
# A step's batch is in parts, each with its own board size and symmetry. Threads that take a part
# each are much faster than threads that share every small convolution.
PARTS = 4

type Part = tuple[np.ndarray, int]  # samples, and a symmetry


def _arrays_of(part: Any) -> list[np.ndarray]:
    arrays: list[np.ndarray] = []
    map_weights(arrays.append, part)
    return arrays


class Trainer:
    """Muon for the inner layers, Adam for the rest, and a running average of the weights."""

    def __init__(self, start: Model, rate: float, steps: int) -> None:
        self.start, self.rate, self.steps, self.step = start, rate, steps, 0
        gpu = torch.cuda.is_available()
        self.device = torch.device("cuda" if gpu else "cpu")
        halves = gpu or get_host_cpu_features().get("avx512bf16")
        self.dtype = torch.bfloat16 if halves else torch.float32
        torch.set_num_threads(max(available_cores() // PARTS, 1))
        self._pool = ThreadPoolExecutor(1 if gpu else min(available_cores(), PARTS))
        arrays = _arrays_of(start)
        self.weights = [self._matrix(array) for array in arrays]
        self.average = [matrix.detach().clone() for matrix in self.weights]
        paces = {id(array): 1.0 for array in _arrays_of(start.blocks)}
        paces |= {id(b.closing.weights): CLOSING_PACE for b in start.blocks if isinstance(b, Block)}
        inner = [
            {"params": [matrix], "pace": pace, "weight_decay": WEIGHT_DECAY / pace}
            for array, matrix in zip(arrays, self.weights, strict=True)
            if min(matrix.shape) >= POOLED and (pace := paces.get(id(array), OUTER_PACE))
        ]
        others = [matrix for matrix in self.weights if min(matrix.shape) < POOLED]
        self.optimisers = (
            torch.optim.Muon(inner, 0, momentum=MOMENTUM, adjust_lr_fn="match_rms_adamw"),
            torch.optim.AdamW(others, 0, (MOMENTUM, 0.99), weight_decay=0, fused=True),
        )

    def _matrix(self, array: np.ndarray) -> torch.Tensor:
        matrix = torch.tensor(array, dtype=torch.float32, device=self.device)
        return matrix.reshape(-1, array.shape[-1]).requires_grad_()

    def _model(self, matrices: list[Any]) -> Any:
        remaining = iter(matrices)
        return map_weights(lambda array: next(remaining).reshape(array.shape), self.start)

    def _losses(self, matrices: list[torch.Tensor], samples: np.ndarray, view: int) -> Losses:
        batch = to_batch(samples, view, self.device, self.dtype)
        return losses_of(forward(self._model(matrices), batch.planes, batch.features), batch)

    def _gradients(self, part: Part) -> tuple[torch.Tensor, ...]:
        loss = self._losses(self.weights, *part).total() / PARTS
        return torch.autograd.grad(loss, self.weights, materialize_grads=True)

    def learn(self, parts: Sequence[Part]) -> None:
        by_part = self._pool.map(self._gradients, parts)
        for matrix, *gradients in zip(self.weights, *by_part, strict=True):
            matrix.grad = torch.stack(gradients).sum(0)
        norm = torch.nn.utils.clip_grad_norm_(self.weights, MAX_GRADIENT)
        done = (self.step + 0.5) / self.steps
        rate = self.rate * min(done / WARM_UP, 1, (1 - done) / COOL_DOWN)
        for optimiser in self.optimisers:
            for group in optimiser.param_groups:
                group["lr"] = group.get("pace", 1) * rate
            optimiser.step()
        self.step += 1
        share = 1 / max(min(AVERAGED * self.steps, self.step), 1)
        for average, matrix in zip(self.average, self.weights, strict=True):
            average.lerp_(matrix.detach(), share)
        if not norm.isfinite():  # asked last, since it waits for a GPU
            raise ValueError("the training has diverged: try a lower --rate")

    def check(self, samples: np.ndarray) -> dict[str, float]:
        """The averaged weights' losses."""
        parts = np.array_split(samples, -(-len(samples) // CHECKED_AT_ONCE))
        losses = self._pool.map(lambda part: self._losses(self.average, part, 0), parts)
        return dict(zip(Losses._fields, torch.tensor(list(losses)).mean(0).tolist(), strict=True))

    def result(self) -> Model:
        return self._model([matrix.cpu().numpy() for matrix in self.average])

    def _state(self) -> list[torch.Tensor]:
        moments = (
            tensor
            for optimiser in self.optimisers
            for state in optimiser.state.values()
            for tensor in state.values()
        )
        return [tensor.detach() for tensor in (*self.weights, *self.average, *moments)]

    def save(self, path: Path) -> None:
        state = torch.cat([tensor.flatten().cpu() for tensor in self._state()])
        write_arrays(path, FORMAT_VERSION, step=self.step, state=state.numpy())

    def load(self, path: Path, parts: Sequence[Part]) -> None:
        self.learn(parts)  # the optimisers make their state at the first step
        tensors = self._state()
        sizes = [tensor.numel() for tensor in tensors]
        with naming(path):
            step, state = read_arrays(path, "a checkpoint", FORMAT_VERSION, "step", "state")
            if state.shape != (sum(sizes),):
                raise ValueError("it is the checkpoint of another network")
        for tensor, values in zip(tensors, torch.from_numpy(state).split(sizes), strict=True):
            tensor.copy_(values.reshape(tensor.shape))
        self.step = int(step)
