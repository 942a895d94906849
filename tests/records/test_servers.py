import pytest

from gopher.records.reading import load_game, read_records
from gopher.records.sgf_text import text_of
from tests.helpers import SHARED, needs_shared

GIB = r"""\HS
\[GAMEDATE=2020- 1- 2-10-00-00\]
\[GAMEWHITENAME=백 (선수) (3단)\]
\[GAMEBLACKNAME=a]b\]
\[GAMEINFOMAIN=GTYPE:1,GRLT:1,ZIPSU:125,DUM:0,GONGJE:5,TCNT:3\]
\HE
\GS
2 1 0
5 0 &4
INI 0 1 3 &4
STO 0 2 2 16 15
SKI 0 3
STO 0 4 2 0 1
\GE
"""
NGF = """Friendly game
9
Lee Two    7D*
One        5K
a server
0
0
6
20200102 [10:00]
5
White loses on time!
3
PMABBFFFF
PMACWAAAA
PMADBBCCB
"""


def read(path, *names):
    root = next(read_records(path))[0]
    return load_game(path), [text_of(root, name) for name in names]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp949", "utf-16"])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_gib(tmp_path, encoding, ending):
    (tmp_path / "a.GIB").write_bytes(GIB.replace("\n", ending).encode(encoding))
    game, texts = read(tmp_path / "a.GIB", "PB", "PW", "WR", "RE", "DT")
    assert texts == ["a]b", "백 (선수)", "3단", "W+12.5", "2020-01-02"]
    assert (game.komi, game.rules.name, game.stones("b")) == (0.5, "japanese", ["D16", "Q16", "D4"])
    assert game.moves == [("white", "R4"), ("black", "pass"), ("white", "A18")]


@pytest.mark.parametrize("space", [" ", "\N{NO-BREAK SPACE}"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_ngf(tmp_path, encoding, space):
    (tmp_path / "a.ngf").write_text(NGF.replace(" ", space), encoding, newline="\r\n")
    game, texts = read(tmp_path / "a.ngf", "EV", "PB", "PW", "WR", "RE", "DT")
    assert texts == ["Friendly game", "One", "Lee Two", "7D*", "B+T", "2020-01-02"]
    assert (game.size, game.komi) == (9, 6.5)
    assert game.moves == [("black", "E5"), ("white", "pass"), ("black", "A8")]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.gib", NGF, "it is not a GIB record"),
        ("a.gib", GIB[:-8], "cut short"),
        ("a.gib", GIB.replace("2 0 1", "2 0 19"), "move 3: it is off the 19x19 board"),
        ("a.gib", GIB.replace("2 0 1", "2 3 3"), "move 3: white cannot play D16"),
        ("a.ngf", GIB, "it is not an NGF record"),
        ("a.ngf", "", "it is not an NGF record"),
        ("a.ngf", NGF[:-5], "move 3: 'PMADB' is not a move"),
    ],
)
def test_faults_are_named(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(ValueError, match=message):
        load_game(tmp_path / name)


@needs_shared
@pytest.mark.parametrize(
    ("name", "moves", "handicap", "komi", "texts"),
    [
        ("tygem-euc-kr.gib", 49, 0, 6.5, ["dustkd1015", "1급", "B+T"]),
        ("tygem-handicap.gib", 118, 3, -5, ["jy512", "15K", ""]),
        ("cyberoro-even.ngf", 333, 0, 7.5, ["CYY", "9DP", "B+0.5"]),
        ("cyberoro-handicap.ngf", 189, 2, 0, ["p81587", "5D*", "W+R"]),
    ],
)
def test_the_servers_own_files(name, moves, handicap, komi, texts):
    game, found = read(SHARED / "records" / name, "PB", "BR", "RE")
    assert (len(game.moves), game.handicap, game.komi, found) == (moves, handicap, komi, texts)
