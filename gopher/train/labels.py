"""A teacher's outputs for many positions, kept in files of one board size each."""

import io
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from gopher.files import naming, write_atomically
from gopher.net import FIGURES, GLOBALS, LEAD, LOSS, PLANES, WIN
from gopher.net.network import Network
from gopher.net.sampling import policy_of
from gopher.records.collection import PlainGame
from gopher.train.lessons import Opinion, lessons

# Each size's share of the work. The small ones are for the sizes in between.
SHARES = {19: 0.42, 9: 0.29, 13: 0.24, 7: 0.04, 4: 0.01}
CHECKED_SIZES = (9, 13, 19)
SHARD_POINTS = 1_500_000  # positions times points, at most
LANES = 8  # games that a shard draws on at a time


class Shard(NamedTuple):
    """A held-out one shares no game with the others."""

    number: int
    size: int
    positions: int
    held_out: bool = False

    @property
    def name(self) -> str:
        kind = "held-out" if self.held_out else "lesson"
        return f"{kind}-{self.size}-{self.number:05}-{self.positions}.npy"


def sample_type(size: int) -> np.dtype[Any]:
    packed = (size**2, (PLANES + 7) // 8)
    return np.dtype(
        [
            ("planes", "u1", packed),
            ("globals", "<f2", GLOBALS),
            ("row", "<f2", 2 * size**2 + FIGURES),
        ]
    )


def plan_shards(positions: int, shares: Mapping[int, float]) -> list[Shard]:
    """A larger plan begins with the shards of a smaller one, unless that is tiny."""
    mean_area = sum(shares.values()) / sum(share / size**2 for size, share in shares.items())
    points = min(SHARD_POINTS, positions * mean_area / 20)
    checked = [size for size in shares if size in CHECKED_SIZES] or list(shares)
    shards = [Shard(0, size, int(points / size**2) + 1, held_out=True) for size in checked]
    counts = dict.fromkeys(shares, 0)
    while positions > 0:
        size = min(shares, key=lambda size: (counts[size] + 0.5) / shares[size])
        counts[size] += 1
        shards.append(Shard(counts[size], size, int(points / max(size, 7) ** 2) + 1))
        positions -= shards[-1].positions
    return shards


def label_shards(
    shards: Sequence[Shard], teacher: Network, records: Sequence[PlainGame], seed: int, folder: Path
) -> None:
    """They are of one size and length, and share the teacher's batches."""
    _, size, positions, _ = shards[0]
    random = np.random.default_rng([seed, size, shards[0].number])
    samples = np.zeros((len(shards), positions + LANES), sample_type(size))
    batches = _labelled(teacher, records, LANES * len(shards), random)
    for start in range(0, positions, LANES):
        planes, features, rows = (x.reshape(len(shards), LANES, -1) for x in next(batches))
        batch, grids = samples[:, start : start + LANES], planes.reshape(-1, LANES, size**2, PLANES)
        batch["planes"] = np.packbits(grids, axis=3, bitorder="little")
        batch["globals"], batch["row"] = features, rows
    for shard, its_samples in zip(shards, samples, strict=True):
        file = io.BytesIO()
        np.save(file, its_samples[:positions])
        write_atomically(folder / shard.name, file.getvalue())


def _labelled(
    teacher: Network, records: Sequence[PlainGame], lanes: int, random: np.random.Generator
) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    size = teacher.size
    sources = [lessons(size, records, random) for _ in range(lanes)]
    games = [next(source) for source in sources]
    while True:
        views = random.integers(8, size=lanes)
        planes, features = teacher.batch(games, views)
        rows = teacher.run(planes, features)
        yield planes, features, rows
        games = [
            source.send(_opinion(row, size, view))
            for source, view, row in zip(sources, views, rows, strict=True)
        ]


def _opinion(row: np.ndarray, size: int, view: int) -> Opinion:
    ownership, figures = row[size**2 : -FIGURES], row[-FIGURES:]
    odds, lead = figures[WIN] - figures[LOSS], float(figures[LEAD])
    return Opinion(*policy_of(row, size, view), ownership, odds, lead)


def load_shard(shard: Shard, folder: Path) -> np.ndarray:
    """Mapped, so that the labels may be larger than memory."""
    with naming(folder / shard.name):
        samples = np.load(folder / shard.name, mmap_mode="r", allow_pickle=False)
        if samples.dtype != sample_type(shard.size):
            raise ValueError("it is not a file of labels; delete it")
    return samples
