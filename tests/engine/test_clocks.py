"""Time use, on clocks that the tests wind themselves."""

import itertools
import math

import pytest

from gopher import Engine, Game, Settings
from gopher.engine.timing import UNTIMED, Timekeeper
from gtp.clock import Clock, TimeControl
from gtp.commands.clocks import parse_time_control

SEARCHING = Settings(threads=1, memory=16, book=False)


def control(text):
    return parse_time_control(*text.split())


def seconds_for_a_move(engine_setup, **options):
    """Each look at the engine's clock moves it on by 0.02 s."""
    ticks = itertools.count()
    engine = Engine(SEARCHING, game=Game(19), now=lambda: 0.02 * next(ticks), **options)
    engine.network()  # waiting for it would wind the clock
    engine_setup(engine)
    started = next(ticks)
    assert engine.genmove("b") not in ("pass", "resign")
    return 0.02 * (next(ticks) - started)


@pytest.mark.parametrize(
    "system",
    [
        "absolute 30",
        "absolute 900",
        "canadian 0 10 5",
        "canadian 20 4 10",
        "byoyomi 0 1 1",
        "byoyomi 10 0.5 3",
        "fischer 3 0.15",
        "fischer-capped 10 5 10 2",
    ],
)
@pytest.mark.parametrize("reports", [False, True])
def test_even_the_longest_thought_and_lag_never_lose_on_time(system, reports):
    keeper, real = Timekeeper(control(system), 0.1), Clock(control(system))
    for move in range(200):
        if reports:
            keeper.correct(*real.time_left())
        thought = keeper.budget(max(361 - 2 * move, 60)).limit
        assert thought + 0.1 < real.available, move
        keeper.spend(thought)
        real.spend(thought + 0.1)


def test_lag_beyond_the_setting_is_learned():
    keeper, real = Timekeeper(TimeControl(300), 0.1), Clock(TimeControl(300))
    for move in range(200):
        keeper.correct(math.floor(real.main), 0)
        thought = keeper.budget(max(361 - 2 * move, 60)).limit
        keeper.spend(thought)
        real.spend(thought + 0.6)
    assert real.main > 0
    assert keeper.lag == pytest.approx(0.6, abs=0.05)


def test_most_of_the_main_time_is_used():
    keeper = Timekeeper(TimeControl(600), 0.1)
    for move in range(130):
        keeper.spend(keeper.budget(361 - 2 * move).target)
    assert 20 < keeper.clock.main < 120


def test_a_byoyomi_period_is_used_but_not_overrun():
    def setup(engine):
        engine.set_time_control(control("byoyomi 0 5 3"))
        engine.set_time_left("b", 5, 3)

    assert 2 < seconds_for_a_move(setup) < 5


def test_no_limit_means_the_usual_budget():
    def setup(engine):
        engine.set_time_control(control("canadian 0 1 0"))
        engine.set_time_left("b", 0, 0)

    assert 1 < seconds_for_a_move(setup) < UNTIMED + 0.2


def test_move_time_caps_a_generous_clock():
    assert seconds_for_a_move(lambda e: e.set_time_control(TimeControl(9000)), move_time=0.5) < 0.7


def test_waiting_in_the_queue_does_not_use_up_move_time():
    looks = itertools.count()
    engine = Engine(SEARCHING, game=Game(9), now=lambda: 100 + 0.02 * next(looks), move_time=0.5)
    engine.genmove(asked_at=0)
    assert 20 < next(looks) < 40


def test_a_clock_cuts_playouts_short():
    assert seconds_for_a_move(lambda e: e.set_time_left("b", 1, 1), playouts=10**9) < 1.1


def test_an_empty_clock_still_gets_a_move():
    def setup(engine):
        engine.set_time_control(TimeControl(60))
        engine.set_time_left("b", 0, 0)

    assert seconds_for_a_move(setup) < 0.2


@pytest.mark.parametrize(
    ("system", "spent", "left", "available"),
    [
        ("absolute 10", [3, 4], (3, 0), 3),
        ("canadian 5 10 3", [7], (8, 2), 8),
        ("canadian 5 10 3", [7, 1, 1], (10, 3), 10),
        ("byoyomi 5 2 3", [6], (2, 3), 6),
        ("byoyomi 5 2 3", [6, 4.5], (2, 1), 2),
        ("fischer 10 2", [5], (7, 0), 7),
        ("fischer-capped 10 5 12 4", [1], (12, 0), 4),
    ],
)
def test_clock_arithmetic(system, spent, left, available):
    clock = Clock(control(system))
    for seconds in spent:
        clock.spend(seconds)
    assert (clock.time_left(), clock.available) == (left, available)


@pytest.mark.parametrize("system", ["absolute 300", "fischer 300 5"])
def test_a_count_of_stones_means_nothing_without_overtime(system):
    clock = Clock(control(system))
    clock.set_time_left(290, 1)
    assert clock.time_left() == (290, 0)
