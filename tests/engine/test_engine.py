import doctest
import re

import numpy as np
import pytest

from gopher import Engine, Game, Settings
from gopher.engine.timing import Budget, is_settled
from gopher.search.summary import Summary
from tests.helpers import ROOT


def opening(**options):
    engine = Engine(game=Game(9), threads=1, memory=8, playouts=100, **options)
    return [engine.genmove() for _ in range(12)]


def test_a_seed_repeats_a_game_and_its_absence_does_not():
    assert opening(seed=3) == opening(seed=3) != opening(seed=4)
    assert opening() != opening()


def test_choose_move_plays_nothing_and_is_repeatable():
    engine = Engine(game=Game(9), threads=2, memory=8, playouts=300)
    assert len({engine.choose_move() for _ in range(5)}) == 1
    assert engine.game.moves == []


def test_playouts_are_exact_and_new():
    engine = Engine(game=Game(9), threads=2, memory=8, playouts=123)
    assert [engine.analyze().visits for _ in range(2)] == [123, 246]


@pytest.mark.parametrize("end", [Engine.rest, Engine.new_game, Engine.undo, Engine.judge])
def test_pondering_runs_until_the_game_moves_on(end):
    engine = Engine(game=Game(9), threads=1, memory=8, playouts=10, ponder=True)
    engine.genmove()
    search = engine._thinker.search
    while search.simulations < 200:
        assert not search.wait(0.001)
    end(engine)
    assert search.wait(60)


def summary_with(*visits):
    figures = np.full(len(visits), 0.5)
    return Summary(figures, np.array(visits), *[figures] * 5, [], sum(visits), False, 0, figures)


def test_a_settled_move_stops_early_and_an_unclear_one_runs_on():
    budget = Budget(target=10, limit=25)
    assert is_settled(summary_with(9000, 100), 6, budget)
    assert not is_settled(summary_with(5000, 4000), 6, budget)
    assert not is_settled(summary_with(5000, 4000), 12, budget)
    assert is_settled(summary_with(7000, 4000), 12, budget)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("playots = 5", "unknown setting 'playots'; did you mean 'playouts'"),
        ("threads = 'two'", "threads must be a whole number from 1 to 256"),
        ("rave = 1", "rave must be true or false"),
        ("move-time = nan", "move-time must be a number"),
        ("version = 2", "version 2"),
        ("threads = ", "line 1|end of document"),
    ],
)
def test_a_bad_settings_file_is_explained(tmp_path, text, message):
    (tmp_path / "a.toml").write_text(text)
    with pytest.raises(ValueError, match=f"a.toml: .*({message})"):
        Settings.load(tmp_path / "a.toml")


def test_settings_load_as_windows_saves_them(tmp_path):
    (tmp_path / "a.toml").write_bytes(
        b"\xef\xbb\xbfversion = 1\r\nmove-time = 2\r\nrave = false\r\n"
    )
    assert Settings.load(tmp_path / "a.toml") == Settings(move_time=2, rave=False)


def test_a_settings_file_may_name_the_home_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", "/home/go")
    (tmp_path / "a.toml").write_text("network = '~/net.bin.gz'\nbook-file = 'my.book'")
    settings = Settings.load(tmp_path / "a.toml")
    assert (settings.network, settings.book_file) == ("/home/go/net.bin.gz", f"{tmp_path}/my.book")


def test_numpys_numbers_are_settings_too():
    changed = Settings().changed(playouts=np.int64(5), resign=np.float32(0.5))
    assert changed == Settings(playouts=5, resign=0.5)


def test_a_game_keeps_its_rules_unless_the_engine_is_given_others():
    assert Engine(game=Game(9, rules="aga")).game.rules.name == "aga"
    assert Engine(game=Game(9, rules="aga"), rules="japanese").game.rules.name == "japanese"


def test_saving_keeps_a_file_private(tmp_path):
    (path := tmp_path / "a.sgf").touch(0o600)
    Engine().save_sgf(path)
    assert (path.stat().st_mode & 0o777, path.read_text()[:2]) == (0o600, "(;")


def test_the_python_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = re.sub("(?m)^```.*", "", (ROOT / "docs/python.md").read_text())
    examples = doctest.DocTestParser().get_doctest(text, {}, "python.md", None, 0)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert (failed, attempted > 10) == (0, True)


def test_the_reference_page_is_that_of_the_declaration():
    assert Settings.reference() in (ROOT / "docs/settings.md").read_text()
