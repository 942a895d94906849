"""Running a converted network."""

import time
from collections.abc import Sequence
from typing import Any

import numpy as np
import onnxruntime
from llvmlite.binding import get_host_cpu_features

from gopher.board.game import Game
from gopher.board.notation import Color
from gopher.jit.kernel import new_record
from gopher.net import GLOBALS, PLANES
from gopher.net.inputs import ENCODER, cells_of, encode, write_inputs
from gopher.net.past import past_of

_GPUS = ("CUDA", "MIGraphX", "ROCM", "Dml", "CoreML")
_ERRORS_ONLY, _SILENT = 3, 4
# Roughly the multiplications that one thread does in a second: of bytes by VNNI, and otherwise.
FAST_PACE, SLOW_PACE = 2.5e11, 7.5e10

onnxruntime.disable_telemetry_events()  # Windows has a second channel
onnxruntime.set_default_logger_severity(_ERRORS_ONLY)


def gpu_provider() -> str | None:
    providers = (f"{name}ExecutionProvider" for name in _GPUS)
    return next((p for p in providers if p in onnxruntime.get_available_providers()), None)


def new_session(graph: bytes, threads: int = 1, gpu: bool = False) -> Any:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = threads, _SILENT
    provider = gpu_provider() if gpu else "CPUExecutionProvider"
    session = onnxruntime.InferenceSession(graph, options, [provider])
    if provider not in session.get_providers():
        raise ValueError(f"ONNX Runtime cannot start its {provider}")
    return session


class Network:
    """For one board size. Any number of threads may run it at once."""

    def __init__(
        self, graph: bytes, threads: int = 1, gpu: bool = False, int8: bool = False
    ) -> None:
        self.session, self.gpu = new_session(graph, threads, gpu), gpu
        notes = self.session.get_modelmeta().custom_metadata_map
        self.cost, self.strict_life = int(notes["cost"]), notes["strict_life"] == "1"
        vnni = int8 and any(map(get_host_cpu_features().get, ("avx512vnni", "avxvnni")))
        self.pace = (FAST_PACE if vnni or gpu else SLOW_PACE) / self.cost  # evaluations a second
        self.size = self.session.get_inputs()[0].shape[1]
        self.seconds = 0.0  # spent in `run`, by all threads
        self._row = [self.session.get_outputs()[0].name]

    @staticmethod
    def new_interrupter() -> Any:
        """Setting its `terminate` ends any `run` that was given it."""
        options = onnxruntime.RunOptions()
        options.log_severity_level = _SILENT
        return options

    def feed(self, planes: np.ndarray, features: np.ndarray) -> dict[str, np.ndarray]:
        grids = planes.view(np.uint8).reshape(-1, self.size, self.size, PLANES)
        return {"planes": grids, "globals": features}

    def run(self, planes: np.ndarray, features: np.ndarray, interrupter: Any = None) -> np.ndarray:
        """A row of outputs for each position; no rows if it was interrupted."""
        began = time.perf_counter()
        try:
            return self.session.run(self._row, self.feed(planes, features), interrupter)[0]
        except Exception:
            if interrupter and interrupter.terminate:
                return np.zeros((0, 0), np.float32)
            raise
        finally:
            spent = time.perf_counter() - began
            self.seconds += spent

    def inputs(self, game: Game, color: Color, views: Sequence[int]) -> tuple[np.ndarray, ...]:
        """The planes and global features of a position, under each of some symmetries."""
        encoder, past = new_record(ENCODER), past_of(game, color, self.strict_life)
        encode(game.board_for(color), past, game.history, len(game.history), encoder)
        planes = np.empty((len(views), game.size**2 * PLANES), np.int8)
        features = np.empty((len(views), GLOBALS), np.float32)
        for row, view in enumerate(views):
            write_inputs(encoder, cells_of(game.size)[view], planes[row], features[row])
        return planes, features

    def batch(self, games: Sequence[Game], views: np.ndarray) -> tuple[np.ndarray, ...]:
        """`inputs` with a row for each game's side to move, under a symmetry of its own."""
        rows = (self.inputs(g, g.to_move, [view]) for g, view in zip(games, views, strict=True))
        return tuple(map(np.concatenate, zip(*rows, strict=True)))
