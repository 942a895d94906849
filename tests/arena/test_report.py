from gopher import Game
from tests.arena.helpers import fake, play, results_in

NAME = "</script><img src=x onerror=alert(1)>"


def test_names_stay_text_in_the_page(tmp_path):
    play(tmp_path, fake(f"name={NAME}"), fake("crash"))
    assert "<img" not in (tmp_path / "report.html").read_text()


def test_the_report_in_a_browser(tmp_path, browse):
    capture = tmp_path / "capture.sgf"
    capture.write_text("(;SZ[7]HA[2];W[aa];B[ba];W[ab];B[bb];W[ca];B[ac])")
    play(tmp_path, fake(), fake(f"name={NAME}"), handicap=2, openings=str(capture), opening_moves=6)
    page = browse(tmp_path / "report.html")
    assert NAME in page.inner_text("#standings")

    page.click("#games tr:nth-child(2)")
    assert NAME in page.inner_text("#title")
    page.keyboard.press("Home")
    game = Game(7)
    game.set_handicap(["C3", "E5"])
    for vertex in results_in(tmp_path)[1]["moves"].split():
        page.keyboard.press("ArrowRight")
        game.play(game.to_move, vertex)
        for color in ("black", "white"):
            assert page.locator(f"#board .{color}").count() == len(game.stones(color))
    assert game.prisoners("black") == 2

    page.fill("#filter", "1")
    assert page.locator("#games tr").count() == 1
