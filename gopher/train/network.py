"""A course of training on a folder of labels, which also holds its checkpoint."""

import hashlib
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gopher.files import digest_of
from gopher.net.conversion import find_plan
from gopher.net.layers import Model
from gopher.net.plans import plan_path, save_plan
from gopher.net.reading import read_model
from gopher.parallel import available_cores
from gopher.train.fitting import PARTS, Part, Trainer
from gopher.train.games import Track
from gopher.train.labels import Shard, load_shard
from gopher.train.student import NAME, deepened, new_model

BLOCKS, WIDTH = 10, 64
SHARDS_A_PART = 4
SAVE_INTERVAL = 60.0  # seconds
CHECK_INTERVAL = 5000  # steps


class Course(NamedTuple):
    blocks: int | None
    width: int | None
    steps: int
    batch: int  # positions times points
    rate: float
    start: Path | None  # a network of gopher's to go on from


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
        count = course.batch // (PARTS * SHARDS_A_PART * max(size, 7) ** 2) + 1
        chosen = (
            load_shard(lessons[size][n], folder)
            for n in random.integers(len(lessons[size]), size=SHARDS_A_PART)
        )
        drawn = [samples[random.integers(len(samples), size=count)] for samples in chosen]
        return np.concatenate(drawn), int(random.integers(8))

    def parts(step: int) -> list[Part]:
        return [draw(PARTS * step + part) for part in range(PARTS)]

    trainer, saved = Trainer(model, course.rate, course.steps), time.monotonic()
    named = course._replace(start=None), course.start and digest_of(course.start), shards
    checkpoint = folder / f"checkpoint-{hashlib.sha256(repr(named).encode()).hexdigest()[:12]}.npz"
    if checkpoint.exists():
        trainer.load(checkpoint, [draw(0)])
    steps = range(trainer.step, course.steps)
    reader = ThreadPoolExecutor(1)  # a step ahead, so that a GPU need not wait
    coming = reader.submit(parts, trainer.step)
    for step in track(steps, "Training", len(steps)):
        if step % CHECK_INTERVAL == 0:
            report(step, {size: trainer.check(samples) for size, samples in held_out.items()})
        ready, coming = coming, reader.submit(parts, step + 1)
        trainer.learn(ready.result())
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
