"""Running an event, or what is left of it."""

import hashlib
import os
import random
import uuid
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import asdict, replace
from itertools import islice
from pathlib import Path
from typing import Any

from gopher.arena.display import Display
from gopher.arena.event import Event
from gopher.arena.game import Job, play_game
from gopher.arena.openings import Opening, all_openings, read_openings
from gopher.arena.pool import pool_for
from gopher.arena.report import write_report
from gopher.arena.results import Folder, Result
from gopher.arena.seat import printable
from gopher.arena.standings import Standings
from gopher.arena.venue import Venue, cluster_venue, local_venue
from gopher.engine import warmup
from gopher.files import claiming, key_for
from gtp.client import EngineFailure


def run_event(
    event: Event, out: Path, jobs: int | None = None, scheduler: str | None = None
) -> Standings:
    """Play the games that `out` does not yet hold, and write the report."""
    folder, openings, run = Folder(out), read_openings(event.conditions), uuid.uuid4().hex
    settings = _settings(event, openings, out)
    stored = _stored_event(folder, settings)
    with cluster_venue(run, jobs, scheduler) if scheduler else local_venue(run, jobs) as venue:
        titles = None if stored else venue.everywhere(get_ready, run, event)[0]
        with claiming(out):
            stored = _stored_event(folder, settings)
            if stored is None:
                seed = random.randrange(2**32) if event.seed is None else event.seed
                stored = {"settings": settings, "seed": seed, "names": _names(event, titles or [])}
                folder.write_event(stored)
            named = zip(event.players, stored["names"], strict=True)
            event = replace(event, players=tuple(replace(p, name=name) for p, name in named))
            standings = Standings(event)
            for result in folder.read_results():
                standings.add(result)
            left = sum(fixture.number not in standings.results for fixture in event.fixtures())
            try:
                if left and not _is_settled(standings):
                    if titles is None:
                        venue.everywhere(get_ready, run, event)
                    series = all_openings(event.conditions, openings, stored["seed"])
                    series = islice(series, event.skipped, None)
                    _play(_jobs(run, standings, series), left, venue, folder, standings)
            finally:
                write_report(standings, out / "report.html")
    return standings


def _settings(event: Event, openings: list[Opening], out: Path) -> dict[str, Any]:
    """What must stay the same for a folder's games to belong together."""
    conditions = asdict(event.conditions)
    del conditions["timeout"]
    conditions["referee"] = event.conditions.referee and event.conditions.referee.command
    conditions["openings"] = (
        hashlib.sha256(repr(openings).encode()).hexdigest() if openings else None
    )
    return conditions | {
        "engines": [player.command for player in event.players],
        "directories": [p.directory and os.path.relpath(p.directory, out) for p in event.players],
        "names": [player.name for player in event.players],
        "mode": event.mode,
        "seed": event.seed,
        "sprt": event.sprt and list(event.sprt),
    }


def _stored_event(folder: Folder, settings: dict[str, Any]) -> dict[str, Any] | None:
    stored = folder.read_event()
    match stored:
        case {"settings": dict(earlier), "seed": int(), "names": list()}:
            for key, value in settings.items():
                if (theirs := earlier.get(key)) != value:
                    raise ValueError(
                        f"{folder.path}/ holds an event with different settings: {key_for(key)}"
                        f" was {theirs!r} and is now {value!r}; choose another --out"
                    )
        case dict():
            raise ValueError(f"{folder.path}: its event.json is damaged")
    return stored


def get_ready(run: str, event: Event) -> list[str]:
    """See that every engine starts and takes the board, and return what each calls itself."""
    referee = [event.conditions.referee] if event.conditions.referee else []
    titles = []
    for player in (*event.players, *referee):
        try:
            with pool_for(run).borrow(player, event.conditions.timeout) as seat:
                titles.append(seat.title)
                seat.set_up(event.conditions.new_game())
                if player in event.players and (control := event.conditions.time_control):
                    seat.check_clock(control)
        except (EngineFailure, ValueError) as failure:
            raise ValueError(f"cannot start {player.command!r}: {failure}") from None
    # Compiling during one game would take time from the clocks of another.
    warmup.prepare_referee()
    return titles


def _names(event: Event, titles: list[str]) -> list[str]:
    """The name given, or the engine's own, or its command if engines share that; all distinct."""
    names = []
    for player, title in zip(event.players, titles, strict=False):
        namesakes = {p.command for p, t in zip(event.players, titles, strict=False) if t == title}
        own = title if title and len(namesakes) == 1 else printable(player.command)
        names.append(player.name or own)
    shared = Counter(names)
    return [
        f"{name} #{index + 1}" if shared[name] > 1 and not player.name else name
        for index, (name, player) in enumerate(zip(names, event.players, strict=True))
    ]


def _jobs(run: str, standings: Standings, series: Iterator[Opening]) -> Iterator[Job]:
    event, drawn = standings.event, -1
    opening: Opening = ()
    for fixture in event.fixtures():
        if fixture.opening > drawn:
            drawn, opening = fixture.opening, next(series)
        if fixture.number not in standings.results:
            black, white = event.players[fixture.black], event.players[fixture.white]
            yield Job(run, fixture.number, black, white, event.conditions, opening)


def _is_settled(standings: Standings) -> bool:
    return bool(standings.sprt and standings.sprt.verdict)


def _play(
    jobs: Iterator[Job], left: int, venue: Venue, folder: Folder, standings: Standings
) -> None:
    running: dict[Future[tuple[Result, str]], tuple[Job, int]] = {}

    def start(job: Job, replays: int) -> None:
        running[venue.executor.submit(play_game, job)] = job, replays

    with Display(standings, left) as display:
        while not _is_settled(standings):
            for job in islice(jobs, venue.jobs - len(running)):
                start(job, standings.event.replays)
            if not running:
                break
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                (job, replays), (result, sgf) = running.pop(future), future.result()
                if replays and standings.is_duplicate(result):
                    start(job, replays - 1)
                    continue
                folder.add(result, sgf)
                standings.add(result)
                display.show(result)
