"""Distilling a small network from a large one: label, then fit. Both resume from a folder."""

import hashlib
import json
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gopher.files import digest_of, naming, read_limited, write_atomically
from gopher.net.conversion import find_plan
from gopher.net.layers import Model
from gopher.net.loading import load_network
from gopher.net.plans import plan_path, save_plan
from gopher.net.reading import read_model
from gopher.parallel import available_cores, in_parallel
from gopher.train.fitting import PARTS, Part, Trainer
from gopher.train.games import Track, read_games
from gopher.train.labels import Shard, label_shard, load_shard
from gopher.train.student import NAME, deepened, new_model

FORMAT_VERSION = 1
BLOCKS, WIDTH = 10, 64
PART_POINTS = 8_400  # positions times points
SHARDS_A_PART = 4
SAVE_INTERVAL = 60.0  # seconds
CHECK_INTERVAL = 5000  # steps


class Course(NamedTuple):
    blocks: int | None
    width: int | None
    steps: int
    rate: float
    start: Path | None  # a network of gopher's to go on from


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
            case {"version": 1, "teacher": str(used), "seed": int(seed)}:
                if used != digest:
                    raise ValueError("these labels are another teacher's; use a new folder")
                return seed
        raise ValueError("it is damaged, or from a later gopher")


def label(
    shards: Sequence[Shard],
    teacher: Path,
    records: Sequence[Path],
    folder: Path,
    gpu: bool,
    track: Track,
    warn: Callable[[str], None],
) -> None:
    seed = folder_seed(folder, teacher)
    missing = [shard for shard in shards if not (folder / shard.name).exists()]
    if not missing:
        return
    games, sizes = read_games(records, None, track, warn), {shard.size for shard in missing}
    networks = {
        size: load_network(teacher, size, gpu=gpu, threads=available_cores())
        for size in track(sizes, "Converting the teacher", len(sizes))
    }

    def work(shard: Shard) -> None:
        fitting = [game for game in games[shard.held_out] if game.size == shard.size]
        label_shard(shard, networks[shard.size], fitting, seed, folder)

    for _ in track(in_parallel(work, missing), "Labelling", len(missing)):
        pass


def first_model(course: Course) -> Model:
    if course.start is None:
        return new_model(course.blocks or BLOCKS, course.width or WIDTH, np.random.default_rng(0))
    if (model := read_model(course.start)).name != NAME:
        raise ValueError(f"{course.start}: training can go on only from a network that gopher made")
    blocks, width = len(model.blocks), len(model.tip.shift)
    if (course.blocks or blocks) < blocks or (course.width or width) != width:
        raise ValueError(
            f"{course.start}: its {blocks} blocks of width {width} can only be added to"
        )
    return deepened(model, course.blocks or blocks)


def fit(
    model: Model,
    course: Course,
    shards: Sequence[Shard],
    folder: Path,
    track: Track,
    report: Callable[[int, Mapping[int, Mapping[str, float]]], None],
) -> Model:
    """`report` is given the step, and by board size the losses on held-out games."""
    held_out = {shard.size: load_shard(shard, folder) for shard in shards if shard.held_out}
    sizes = [shard.size for shard in shards if not shard.held_out]
    lessons = {size: [s for s in shards[len(held_out) :] if s.size == size] for size in set(sizes)}

    def draw(number: int) -> Part:
        random = np.random.default_rng(number)
        size = sizes[number % len(sizes)]  # the plan interleaves them, in their shares
        count = PART_POINTS // max(size, 7) ** 2 // SHARDS_A_PART + 1
        chosen = (
            load_shard(lessons[size][n], folder)
            for n in random.integers(len(lessons[size]), size=SHARDS_A_PART)
        )
        drawn = [samples[random.integers(len(samples), size=count)] for samples in chosen]
        return np.concatenate(drawn), int(random.integers(8))

    trainer, saved = Trainer(model, course.rate, course.steps), time.monotonic()
    named = course._replace(start=None), course.start and digest_of(course.start), shards
    checkpoint = folder / f"checkpoint-{hashlib.sha256(repr(named).encode()).hexdigest()[:12]}.npz"
    if checkpoint.exists():
        trainer.load(checkpoint, [draw(0)])
    steps = range(trainer.step, course.steps)
    for step in track(steps, "Training", len(steps)):
        if step % CHECK_INTERVAL == 0:
            report(step, {size: trainer.check(samples) for size, samples in held_out.items()})
        trainer.learn([draw(PARTS * step + part) for part in range(PARTS)])
        if time.monotonic() > saved + SAVE_INTERVAL or trainer.step == course.steps:
            trainer.save(checkpoint)
            saved = time.monotonic()
    report(trainer.step, {size: trainer.check(samples) for size, samples in held_out.items()})
    return trainer.result()


def write_plan(network: Path, sizes: Sequence[int]) -> str:
    """So that its users need not wait for a calibration. Returns a line on how faithful it is."""
    steps: list[str] = []
    plan = find_plan(read_model(network), sizes, available_cores(), lambda s, _: steps.append(s))
    save_plan(plan, network)
    return f"{plan_path(network)}: {steps[-1]}"
