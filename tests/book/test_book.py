import gzip
import random

import numpy as np
import pytest

from gopher import BLACK, Engine, Game
from gopher.archives import write_arrays
from gopher.board.notation import VERTICES, parse_vertex
from gopher.board.symmetry import symmetries
from gopher.book.book import Book
from gopher.book.building import count_openings
from gopher.book.storage import FIELDS, SHIPPED, read_entries, write_entries
from gopher.records.collection import read_collection
from gopher.records.writing import format_game
from gopher.train.book import extend_book, usual_first_moves
from gtp.engine import Restriction
from gtp.framing import GtpError
from tests.helpers import parse_info, play_all, random_game, run_gopher, send_all, start_gopher


def after(moves, size=9, komi=7.5):
    game = Game(size, komi)
    for vertex in moves.split():
        game.play(game.to_move, vertex)
    return game


def record(moves, result="B+R", komi=7.5, size=9):
    return format_game(after(moves, size, komi), {"RE": result})


def known(book, moves, size=9):
    game = after(moves, size)
    return {" ".join(sorted(move.vertices)): move for move in book.moves(game, game.to_move)}


@pytest.fixture
def build(tmp_path):
    def build(*records, depth=30):
        (tmp_path / "games.sgf").write_text("\n".join(records))
        return count_openings(read_collection(tmp_path / "games.sgf", pytest.fail), depth, None)

    return build


def test_symmetries_and_move_orders_merge(build):
    book = build(
        record("C3 G6 D7 F3", "W+2.5"),
        record("D7 G6 C3 F3", "B+R"),
        record("G3 C6 F7 D3", "0"),  # the first, reflected
        record("C3 G6 D7 F3", "B+R", komi=0.5),
    )
    assert {name: move[1:3] for name, move in known(book, "C3 G6 D7").items()} == {"F3": (4, 0.5)}
    assert list(known(book, "C7 G4 D3")) == ["F7"]
    assert known(book, "")["C3 C7 G3 G7"].games == 3


def test_moves_map_back_under_every_symmetry(build):
    rng = random.Random(1)
    for size in (5, 9, 19):
        line = [vertex for _, vertex in random_game(rng, size, 30).moves]
        line = line[: [*line, "pass"].index("pass")]
        book = build(record(" ".join(line), size=size))
        for view in symmetries(size):
            game = Game(size)
            for vertex in (VERTICES[view[parse_vertex(vertex, size)]] for vertex in line):
                assert any(vertex in move.vertices for move in book.moves(game, game.to_move))
                game.play(game.to_move, vertex)


def test_a_ko_is_not_retaken(build):
    book = build(record("B3 D4 C4 D2 C2 E3 D3 G6 G7 C3"))
    assert list(known(book, "B3 D4 C4 D2 C2 E3 D3 G6 G7")) == ["C3"]
    assert known(book, "B3 D4 C4 D2 C2 E3 G7 C3 pass G6 D3") == {}


def test_it_varies_among_good_moves_only(build):
    book = build(
        *[record("E5", result) for result in ["B+R", "W+R"] * 40],
        *[record("D4", result) for result in ["B+R", "W+R"] * 20],
        *[record("B2", "W+R")] * 40,
        record("A1"),
    )
    chosen = {book.choose(Game(9), BLACK, seed) for seed in range(200)}
    assert chosen == {"E5", "D4", "D6", "F4", "F6"}


@pytest.mark.parametrize("size", [9, 13, 19])
def test_the_shipped_books_answer_every_usual_first_move(size):
    book = Book.load()
    for first in ["", *usual_first_moves(size)]:
        assert any(move.chance for move in known(book, first, size).values()), first
    assert sum(path.stat().st_size for path in SHIPPED) < 2_000_000


def test_when_the_engine_uses_its_book(build, tmp_path):
    write_entries(build(record("A1 A2")).entries, tmp_path / "odd.book")

    def in_book(game, restrictions=(), **options):
        options = {"playouts": 50, "seed": 1, "memory": 16} | options
        engine = Engine(game=game, book_file=tmp_path / "odd.book", threads=1, **options)
        return engine.genmove(restrictions=restrictions) in ("A1", "A9", "J1", "J9", "A2", "B1")

    for rules in ("chinese", "japanese", "aga", "new-zealand", "tromp-taylor"):
        assert all(in_book(Game(9, komi, rules)) for komi in (5.5, 7, 7.5))
    assert in_book(after("A1"))
    assert not any(in_book(Game(9, komi)) for komi in (0.5, 5, 8))
    assert not in_book(Game(13))
    assert not in_book(Game(9), book=False)
    assert not in_book(Game(9), playouts=0)
    assert not in_book(Game(9), [Restriction("black", ["E5"], only=True)])
    assert not in_book(play_all(Game(9), "b pass"))
    set_up = Game(9)
    set_up.setup(["A1"], to_move="white")
    assert not in_book(set_up)


def test_the_book_over_gtp(build, tmp_path):
    path = tmp_path / "My Games" / "围棋" / "odd.book"
    path.parent.mkdir(parents=True)
    write_entries(build(record("B1 A5")).entries, path)
    (path.parent / "settings.toml").write_text('book-file = "odd.book"\nplayouts = 200')
    with start_gopher("--book", "--config", str(path.parent / "settings.toml")) as gtp:
        assert "LABEL A5 1\nCOLOR green A5" in send_all(gtp, "boardsize 9; play b B1; gopher-book")
        assert gtp.send("reg_genmove w") == "A5"
        *reports, last = filter(str.strip, gtp.stream("lz-genmove_analyze w 10"))
        assert last.strip() == "play A5"
        assert parse_info(reports[-1])[0]["move"] != "A5"
        move = send_all(gtp, "clear_board; set_free_handicap C3 G7 C7; genmove w")
        assert move in set(Game(9).legal_moves("w")) - {"C3", "G7", "C7", "pass"}
        with pytest.raises(GtpError, match="not an opening book"):
            gtp.send(f"gopher-param book-file {path.parent / 'settings.toml'}")
        assert send_all(gtp, "clear_board; play b B1; genmove w") == "A5"


def test_search_extends_a_book_and_overrules_a_bad_move(build):
    book, engine = build(*[record("A1", size=5)] * 9), Engine(threads=1, seed=1, memory=16)
    searched = extend_book(book, engine, 5, 3000)
    assert [len(next(searched).moves) for _ in range(2)] == [0, 1]
    first = known(book, "", 5)
    assert first["A1 A5 E1 E5"].chance == 0
    assert first["C3"].chance > 0.5
    assert any(move.chance for move in known(book, "C3", 5).values())
    assert len(next(extend_book(book, engine, 5, 100)).moves) == 2  # it goes on from there


def test_building_and_showing(tmp_path):
    folder, out = tmp_path / "games", tmp_path / "my.book"
    folder.mkdir()
    good = record("E5 C4 G4")
    (folder / "a.sgf.gz").write_bytes(gzip.compress(f"{good}(;SZ[9];B[e\n{good}".encode()))
    (folder / "b.sgf").write_text("no game")
    built = run_gopher("book", "build", folder, "--out", out)
    assert "3 moves in 3 positions" in built.stdout
    assert "a.sgf.gz: game 2 is skipped" in built.stderr
    assert "b.sgf" in built.stderr
    shown = run_gopher("book", "show", "--book-file", out, "--size", 9, "E5", "G6").stdout
    assert " 6 . . a . . . O . . 6" in shown
    assert shown.splitlines()[-1].split() == ["a", "C6", "2", "100.0%", "-", "100.0%"]
    run_gopher("book", "build", "--from", out, "--out", out, "--search", 2, "--playouts", 200)
    assert known(Book.load(out), "")["E5"].value is not None

    before = out.read_bytes()
    for records, target in ((folder / "b.sgf", out), (out, out), (folder, folder / "b.sgf")):
        assert run_gopher("book", "build", records, "--out", target).returncode == 2
    assert out.read_bytes() == before


def test_a_damaged_book_is_refused(build, tmp_path):
    path, entries, rng = tmp_path / "my.book", build(record("E5 C4")).entries, random.Random(2)
    write_entries(entries, path)
    whole = path.read_bytes()
    for index in range(300):
        data, place = bytearray(whole), rng.randrange(len(whole))
        data[place] ^= 1 << rng.randrange(8)
        path.write_bytes(data if index % 3 else whole[:place])
        try:
            assert np.array_equal(read_entries(path), entries)
        except ValueError as error:
            assert "my.book" in str(error)
    write_arrays(path, 2, **{name: entries[name] for name in FIELDS})
    with pytest.raises(ValueError, match="version 2"):
        read_entries(path)
    entries["move"] = 400
    write_entries(entries, path)
    result = run_gopher("--book-file", path, script="name\n")
    assert (result.returncode, result.stdout) == (2, "")
    assert result.stderr == f"gopher: {path}: it is damaged, or not an opening book\n"
