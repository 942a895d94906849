import random
import re

import pytest
from sgfmill import sgf

from gopher import Settings
from gopher.board.notation import BLACK, Move, parse_vertex
from gopher.files import write_atomically
from gopher.records.reading import load_game, replay
from gopher.records.sgf_text import main_line, parse_tree
from gopher.records.writing import format_game
from gopher.review.findings import Standing
from gopher.review.record import Record
from gopher.review.reviewer import Reviewer
from tests.helpers import SHARED, from_diagram, needs_shared, play_all, random_game, run_gopher

NAME = "</script><img src=x onerror=alert(1)>"
# D1 decides the life of White's group, and both sides overlook it.
PROBLEM = """
    . X . . . X .
    . X . . . X .
    X X X X X X X
    . . . X . . .
    X X X X X X X
    O O O O O O O
    O O . . . O O"""
SHORT = "(;SZ[5];B[cc];W[bb])"


def oversight(**information):
    game = play_all(from_diagram(PROBLEM, 24.5), "b D7 w D1 b pass w pass")
    return format_game(game, information)


def review(*arguments, playouts=8, **more):
    return run_gopher("review", *arguments, "--playouts", playouts, "--seed", 1, **more)


def nodes_of(path):
    return sgf.Sgf_game.from_bytes(path.read_bytes()).get_main_sequence()


@pytest.fixture(scope="module")
def reviewed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("review")
    text = oversight(PB=NAME, PW="이창호").replace(";B[da]", f";B[da]C[{NAME} \\] é]XY[mine]")
    text = text.replace(";W[dg]", "(;W[dg]").replace(")\n", ")(;W[cg]C[a variation];B[dg]))")
    (folder / "game.sgf").write_text(text)
    run = review(folder / "game.sgf", "--out", folder, playouts=1000)
    assert (run.returncode, run.stderr) == (0, "")
    assert (folder / "game.sgf").read_text() == text
    return folder


def test_the_mistake_is_marked_and_the_better_line_is_a_variation(reviewed):
    root, mistake, *others = nodes_of(reviewed / "game.review.sgf")
    assert [node.has_property("BM") for node in (mistake, *others)] == [True, False, False, False]
    assert re.search(r"Blunder: lost \d\d\.\d points; D1 is better", mistake.get("C"))
    assert [child.get_move() for child in root] == [("b", (6, 3)), ("b", (0, 3))]
    assert root[1].get("V") > 10 > 0 > mistake.get("V")
    assert float(root[1].get("SBKV")) > 90 > 10 > float(mistake.get("SBKV"))


def test_what_the_record_held_is_kept(reviewed):
    root, mistake, *_ = nodes_of(reviewed / "game.review.sgf")
    assert (root.get("PB"), root.get("PW"), mistake.get("XY")) == (NAME, "이창호", "mine")
    assert mistake.get("C").startswith(f"{NAME} ] é\n\ngopher: ")
    assert mistake[1].get("C") == "a variation"
    assert mistake[1][0].get_move() == ("b", (0, 3))
    assert load_game(reviewed / "game.review.sgf").moves == load_game(reviewed / "game.sgf").moves


def test_the_page_stands_alone_and_its_text_stays_text(reviewed):
    page = (reviewed / "game.review.html").read_text()
    assert not re.search("<img|<link|https?:|<script[^>]* src", page)


def test_the_page_in_a_browser(reviewed, browse):
    page = browse(reviewed / "game.review.html", width=360)
    assert NAME in page.inner_text("h1") and NAME in page.inner_text("#summary")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    stones = len(from_diagram(PROBLEM).stones("b"))
    assert page.locator("#board .black").count() == stones

    page.keyboard.press("ArrowRight")
    assert page.inner_text("#where") == "Move 1 of 4: black D7"
    assert page.inner_text("#comment") == f"{NAME} ] é"
    assert page.locator("#board .black").count() == stones + 1
    assert page.get_attribute("#board .better", "cy") == "6"
    page.keyboard.press("b")
    assert page.locator("#board .black[cx='3'][cy='0']").count() == 0
    assert page.locator("#board text[class^=on-]").count() > 0
    assert "D1 is better than D7" in page.inner_text("#text")

    box = page.locator("#score").bounding_box()
    page.click("#score", position={"x": 0.74 * box["width"], "y": 20})
    assert page.inner_text("#where") == "Move 3 of 4: black pass"
    page.click("#ownership")
    assert page.locator("#board .owned-white").count() == 2
    assert page.locator("#board .owned-black").count() > 10
    page.keyboard.press("p")
    assert page.inner_text("#where").startswith("Move 1 ")
    page.keyboard.press("End")
    page.click("#black-mistakes [data-move]")
    assert "D1 is better" in page.inner_text("#text")


def test_a_first_choice_that_turns_out_badly_is_a_mistake_too(monkeypatch):
    standing_of = Standing.of

    def misread(summary, color, size):
        """Wherever Black may play D7, the search takes it for the best move."""
        found = standing_of(summary, color, size)
        likes = color is BLACK and parse_vertex("D7", size) in summary.moves
        return found._replace(line=[Move(BLACK, "D7")]) if likes else found

    monkeypatch.setattr(Standing, "of", misread)
    reviewer = Reviewer(Settings(playouts=200, seed=1, threads=1))
    first = reviewer.review(Record.parse(oversight().strip(), "chinese"), lambda share: None)[0]
    assert (first.severity, first.before.line[0].vertex) == (2, "D1")


def test_a_seed_gives_one_review_on_any_number_of_threads(tmp_path):
    (tmp_path / "a.sgf").write_text(format_game(random_game(random.Random(1), 7, 40)))
    for threads in (1, 3):
        review(tmp_path / "a.sgf", "--out", tmp_path / str(threads), "--threads", threads)
    one, three = ((tmp_path / name / "a.review.sgf").read_text() for name in "13")
    assert one == three


def test_bad_files_are_named_and_the_rest_are_done(tmp_path):
    games = tmp_path / "games"
    for folder in ("club", ".trash"):
        (games / folder).mkdir(parents=True)
    files = {
        "a.sgf": SHORT,
        "a.SGF.gz": SHORT,
        "club/a.sgf": SHORT,
        "club/a.review.sgf": SHORT,
        "empty.sgf": "",
        "many.sgf": SHORT + "(;SZ[5];B[cc];W[cc])(;SZ[5];B[c" + SHORT,
        "notes.txt": "not a record",
        "position.sgf": "(;SZ[5]AB[cc])",
        ".trash/a.sgf": SHORT,
        "n" * 250 + ".sgf": SHORT,
        "cut.sgf": "(;SZ[13]PB[Lee" + SHORT,
        "short.gib": "\\HS\n\\HE\n\\GS\nSTO 0 2 1 3 3",
    }
    for name, text in files.items():
        write_atomically(games / name, text)
    run = review("games", "missing.sgf", "--out", "out", cwd=tmp_path)
    assert run.returncode == 2
    assert run.stderr.splitlines() == [
        "gopher: games/cut.sgf, game 1: the record is cut short, or has a bracket or parenthesis"
        " out of place",
        "gopher: games/empty.sgf: it holds no SGF record",
        "gopher: games/many.sgf, game 2: move 2: white cannot play C3: the point is occupied",
        "gopher: games/many.sgf, game 3: the record is cut short, or has a bracket or parenthesis"
        " out of place",
        f"gopher: out/{'n' * 250}.review.html: File name too long",
        "gopher: games/position.sgf: it has no moves",
        "gopher: games/short.gib: the record is cut short",
        "gopher: missing.sgf: No such file or directory",
    ]
    out = tmp_path / "out"
    written = {str(file.relative_to(out)) for file in out.rglob("*.*")}
    stems = ("a", "a (2)", "club/a", "cut-2", "many-1", "many-4")
    assert written == {f"{stem}.review.{kind}" for stem in stems for kind in ("sgf", "html")}


def test_no_input_is_overwritten(tmp_path):
    for name in ("a.sgf", "a.review.sgf"):
        (tmp_path / name).write_text(SHORT)
    assert review("a.sgf", "a.review.sgf", cwd=tmp_path).returncode == 0
    assert {(tmp_path / name).read_text() for name in ("a.sgf", "a.review.sgf")} == {SHORT}
    assert len(list(tmp_path.glob("*.html"))) == 2


def test_an_earlier_review_is_replaced_unless_it_was_edited(tmp_path):
    (tmp_path / "a.sgf").write_text(SHORT)
    for _ in range(2):
        review(".", cwd=tmp_path)
    assert len(list(tmp_path.iterdir())) == 3
    edited = (tmp_path / "a.review.sgf").read_text().replace("gopher:", "My note.", 1)
    (tmp_path / "a.review.sgf").write_text(edited)
    assert review(".", cwd=tmp_path).stdout.startswith("a (2).review.html\n")
    assert (tmp_path / "a.review.sgf").read_text() == edited


def test_the_review_of_another_game_of_the_same_name_stays(tmp_path):
    for move, name in (("aa", "a"), ("bb", "a (2)"), ("aa", "a")):
        (tmp_path / "a.sgf").write_text(f"(;SZ[5];B[{move}])")
        assert review("a.sgf", cwd=tmp_path).stdout.startswith(f"{name}.review.html\n")


def test_a_page_stays_when_its_sgf_has_been_moved(tmp_path):
    (tmp_path / "a.sgf").write_text(SHORT)
    (tmp_path / "a.review.html").write_text("another game")
    assert review("a.sgf", cwd=tmp_path).stdout.startswith("a (2).review.html\n")


def every_line(tree, before=()):
    nodes = [*before, *tree.sequence]
    return [line for child in tree.children for line in every_line(child, nodes)] or [nodes]


@pytest.mark.parametrize(
    ("evaluator", "text"),
    [
        ("rollout", "(;SZ[7]B[aa];W[ga];B[ag];W[gg])"),
        ("rollout", "(;SZ[7];B[aa];W[ga]AE[aa]AB[dd];B[aa];B[ab](;W[gg];AW[bb];B[ag])(;W[cc]))"),
        ("mix", "(;SZ[7]HA[2]RU[Japanese];B[ce];B[ec];W[aa];B[];W[];B[ga];W[gg])"),
        ("net", "(;SZ[2];B[aa]note[x];W[bb];B[ab];W[ba])"),
    ],
)
def test_odd_records_give_legal_variations(tmp_path, toy_file, text, evaluator):
    (tmp_path / "a.sgf").write_text(text)
    options = ("--evaluator", evaluator, "--network", toy_file, "--no-quantise")
    assert review("a.sgf", *options, cwd=tmp_path).returncode == 0
    tree = parse_tree((tmp_path / "a.review.sgf").read_text().strip())
    games = [replay(nodes, None, 0, "chinese") for nodes in every_line(tree)]
    assert str(games[0]) == str(load_game(tmp_path / "a.sgf"))
    assert all("V" in node for node in main_line(tree) if "B" in node or "W" in node)


@pytest.mark.parametrize("stones", ["HA[3];B[aa];B[ia];B[ai]", "HA[2];B[aa];W[];B[ia]"])
def test_handicap_stones_played_as_moves_are_no_mistakes(tmp_path, stones):
    (tmp_path / "a.sgf").write_text(f"(;SZ[9]{stones};W[ee])")
    review("a.sgf", cwd=tmp_path, playouts=200)
    assert all("Lost 0.0" in node.get("C") for node in nodes_of(tmp_path / "a.review.sgf")[1:4])


@needs_shared
@pytest.mark.slow
def test_records_as_users_bring_them(tmp_path):
    run = review(SHARED / "records", "--out", tmp_path, playouts=1)
    assert "rectangular-9x13.sgf: the board is rectangular" in run.stderr
    for file in (SHARED / "records").glob("*.[sgn][gi][fb]"):
        if file.name not in run.stderr:
            written = min(tmp_path.glob(f"{file.stem}[.-][r1][e.]*sgf"))
            assert load_game(written).moves == load_game(file).moves
