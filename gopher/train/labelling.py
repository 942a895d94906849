"""Filling a folder with labels. Making positions is plain Python, so each core has a process."""

import json
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import cycle, groupby
from pathlib import Path

import numpy as np
import torch

from gopher.files import check_version, digest_of, naming, read_limited, write_atomically
from gopher.net.conversion import float_graph
from gopher.net.loading import load_network
from gopher.net.network import Network
from gopher.net.reading import read_model
from gopher.parallel import available_cores, in_processes
from gopher.records.collection import PlainGame
from gopher.train.games import Track, read_games
from gopher.train.labels import Shard, label_shards
from gopher.train.lessons import ENOUGH_RECORDS
from gopher.train.teacher import TorchNetwork

FORMAT_VERSION = 1
GPU_SHARDS = 16  # are labelled together, to fill its batches


def label(
    shards: Sequence[Shard],
    teacher: Path,
    records: Sequence[Path],
    folder: Path,
    track: Track,
    warn: Callable[[str], None],
) -> None:
    seed = folder_seed(folder, teacher)
    missing = [shard for shard in shards if not (folder / shard.name).exists()]
    if not missing:
        return
    games, sizes = read_games(records, None, track, warn), {shard.size for shard in missing}
    if not (gpu := torch.cuda.is_available()):
        for size in track(sizes, "Converting the teacher", len(sizes)):
            load_network(teacher, size, threads=available_cores())

    @cache
    def decks(size: int, held_out: bool) -> Iterator[list[PlainGame]]:
        """All the games would be slow to send with each job."""
        fitting = [game for game in games[held_out] if game.size == size]
        count = max(len(fitting) // ENOUGH_RECORDS, 1)
        return cycle(fitting[n::count] for n in range(count))

    jobs = list(_groups(missing, GPU_SHARDS if gpu else 1))
    dealt = (next(decks(job[0].size, job[0].held_out)) for job in jobs)
    work = partial(_label_group, teacher, gpu, seed, folder)
    for _ in track(in_processes(work, jobs, dealt), "Labelling", len(jobs)):
        pass


def folder_seed(folder: Path, teacher: Path) -> int:
    """Each folder has positions of its own, and one teacher."""
    path, digest = folder / "labels.json", digest_of(teacher)
    if not path.exists():
        seed = int(np.random.default_rng().integers(2**31))
        write_atomically(
            path, json.dumps({"version": FORMAT_VERSION, "teacher": digest, "seed": seed})
        )
    with naming(path):
        match json.loads(read_limited(path, 1)):
            case {"version": version, "teacher": str(used), "seed": int(seed)}:
                check_version(version, FORMAT_VERSION)
                if used != digest:
                    raise ValueError("these labels are another teacher's; use a new folder")
                return seed
        raise ValueError("it is damaged")


def _groups(shards: Sequence[Shard], most: int) -> Iterator[list[Shard]]:
    """Of like shards. The longest come first, so that the cores finish together."""

    def kind(shard: Shard) -> tuple[int, int, bool]:
        return -shard.positions, shard.size, shard.held_out

    for _, group in groupby(sorted(shards, key=kind), kind):
        alike = list(group)
        yield from (alike[start : start + most] for start in range(0, len(alike), most))


@cache
def _teacher(path: Path, size: int, gpu: bool) -> Network:
    if gpu:
        return TorchNetwork(float_graph(read_model(path), size), "cuda")
    return load_network(path, size)


def _label_group(
    teacher: Path, gpu: bool, seed: int, folder: Path, shards: list[Shard], games: list[PlainGame]
) -> None:
    label_shards(shards, _teacher(teacher, shards[0].size, gpu), games, seed, folder)
