import csv
import gzip
import random

import pytest
from sgfmill import sgf, sgf_moves

from gopher import Game
from gopher.board.notation import VERTICES
from gopher.records.collection import read_collection
from gopher.records.encoding import decode
from gopher.records.reading import load_game
from gopher.records.writing import format_game
from tests.helpers import ROOT, SHARED, needs_shared, random_game

VARIATIONS = r"(;SZ[9]KM[0.5]HA[2]AB[cg][gc]C[a \] b];W[ee](;B[tt];W[cc])(;B[gg]))"


@pytest.fixture
def load(tmp_path):
    def load(content, *arguments):
        path = tmp_path / "game.sgf"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return load_game(path, *arguments)

    return load


def test_setup_variations_and_move_numbers(load):
    game = load(VARIATIONS)
    assert (game.stones("b"), game.stones("w"), game.to_move) == (
        ["G7", "C3"],
        ["C7", "E5"],
        "black",
    )
    assert (game.komi, game.handicap) == (0.5, 2)
    assert load(VARIATIONS, 2).stones("w") == ["E5"]
    assert (load(VARIATIONS, 1).stones("w"), load(VARIATIONS, 1).to_move) == ([], "white")


@pytest.mark.parametrize(
    "content",
    [
        "(;SZ[9];AB[cg][gc];W[ee])",
        "(;SZ[9]HA[5]AB[cg][gc];W[ee])",
        "(;SZ[9]HA[2];W[ee])",
        "(;SZ[9]HA[2];B[cg];B[gc];W[ee])",
        "From: a (b) ;-)\nSubject: (;-) [go]\n\n(;SZ[9]AB[cg][gc];W[ee])\n-- \nbye (",
        "(SZ[9:9]AB[cg]AB[gc];W[ee];))",
        "(;SiZe[9]AddBlack[cg][gc];White[ee])",
        "(;SZ[9]AB[cg:ch][gc][aa];AE[ch][aa];W[ee])",
        "(;GM[3];B[aa])(;SZ[9]AB[cg][gc];W[ee])(;B[",
        "(;SZ[9]AB[cg][gc]" + "(;C[]" * 20_000 + ";W[ee]" + ")" * 20_001,
        "(;SZ[9]CA[Shift_JIS]PB[表]AB[cg][gc];W[ee])".encode("shift_jis"),
        "(;SZ[9]CA[UTF-8]PB[이창호]AB[cg][gc];W[ee])".encode("euc-kr"),
        "(;SZ[9]CA[GB2312]PB[柯]AB[cg][gc];W[ee])",
        "(;SZ[9]CA[nonsense]PB[René]AB[cg][gc]C[café];W[ee])".encode("latin-1"),
        "(;SZ[9]PB[表]AB[cg][gc]C[黒の可能];W[ee])".encode("shift_jis"),
        "(;SZ[9]PB[許功]AB[cg][gc]C[也];W[ee])".encode("big5"),
        "(;SZ[9]PB[誠]AB[cg][gc]C[昞];W[ee])".encode("gbk"),
        "Subject: a game (Kim[9p])\n\n(;SZ[9]AB[cg][gc];W[ee])",
        "(;SZ[9]CA[ISO-2022-JP]C[まぽ]AB[cg][gc];W[ee])".encode("iso-2022-jp"),
        b"(;SZ[9]CA[Shift_JIS]AB[cg][gc]C[\x95\\];W[ee]C[\x81 ])",
        "(;SZ[9]CA[UTF-8]AB[cg][gc];W[ee])".encode("utf-16"),
    ],
    ids=range(21),
)
def test_records_as_people_bring_them(load, content):
    game = load(content)
    assert (game.size, game.stones("b"), game.stones("w")) == (9, ["G7", "C3"], ["E5"])


@pytest.mark.parametrize(
    ("text", "komi"),
    [
        ("6,5", 6.5),
        ("375", 7.5),
        ("650", 6.5),
        ("3.75", 7.5),
        ("-1.50", -1.5),
        ("6目半", 6.5),
        ("", 7.5),
        ("100", 100),
    ],
)
def test_komi(load, text, komi):
    assert load(f"(;KM[{text}])").komi == komi


def test_any_komi_by_fox_is_in_hundredths(load):
    assert load("(;AP[GNU Go:3.8]KM[700]AP[foxwq])").komi == 7


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no SGF record"),
        ("(;SZ[9];B[e", "cut short"),
        ("(;SZ[9];B[zz])", "not a point"),
        ("(;SZ[9];B[aa];W[aa])", "move 2: .*occupied"),
        ("(;SZ[9];B[aa]C[nice [1d]) ok];W[bb])", "out of place"),
        ("(" + ";" * 2_000_000 + ")", "at most 1,000,000 nodes"),
        ("(" + ";AB[aa]" * 3000 + ")", "at most 2000 times"),
        ("(;SZ[9:13])", "rectangular"),
        ("(;SZ[25])", "from 2 to 19"),
        ("(;KM[lots])", "not a komi"),
        ("(;C[" + "x" * 2**25 + "])", "limit of 32 MB"),
    ],
    ids=range(11),
)
def test_a_broken_record_is_refused_with_its_cause(load, content, cause):
    with pytest.raises(ValueError, match=f"game.sgf: .*{cause}"):
        load(content)


@pytest.mark.parametrize("rules", ["chinese", "japanese", "aga", "new-zealand", "tromp-taylor"])
def test_what_is_written_reads_back(load, rules):
    game = Game(7, 3.75, rules)
    game.set_handicap(["C3", "E5", "A1"])
    rng = random.Random(1)
    for _ in range(100):
        game.play(game.to_move, rng.choice(game.legal_moves(game.to_move)))
    text = format_game(game, {"PB": "围棋 ];B[aa] \\"})
    twin = load(text)
    assert (twin.moves, str(twin), twin.score(), twin.rules) == (
        game.moves,
        str(game),
        game.score(),
        game.rules,
    )
    assert sgf.Sgf_game.from_bytes(text.encode()).get_player_name("b") == "围棋 ];B[aa] \\"


def test_damaged_records_load_or_are_refused(load):
    rng, text = random.Random(5), format_game(random_game(random.Random(5), 9, 30)).encode()
    loaded = 0
    for _ in range(1500):
        damaged = bytearray(rng.choice([text, VARIATIONS.encode()]))
        for _ in range(rng.randint(1, 3)):
            start = rng.randrange(len(damaged))
            damaged[start : start + rng.randint(0, 3)] = rng.choices(
                b"()[];\\:BWAE19tz \0\xff", k=rng.randint(0, 2)
            )
        try:
            loaded += load(bytes(damaged)).size >= 2
        except ValueError as error:
            assert "game.sgf: " in str(error)
    assert 100 < loaded < 1400


def test_a_collection_skips_and_names_what_is_broken(tmp_path):
    (tmp_path / "a.SGF.gz").write_bytes(
        gzip.compress(b"(;SZ[9];B[aa];W[bb])(;SZ[9];B[zz])(;B[cc])")
    )
    warnings = []
    games = list(read_collection(tmp_path, warnings.append))
    assert [(game.size, len(game.points)) for game in games] == [(9, 2), (19, 1)]
    assert len(warnings) == 1
    assert "game 2" in warnings[0]


@pytest.mark.parametrize(
    "fault", [";B[e", ";B[ee]", ";B[ee];W[ee])", ";B[jj])", "KM[x];B[aa])", "DT[20"]
)
@pytest.mark.parametrize("root", ["SZ[9]", "PB[a]SZ[9]"])
def test_a_broken_record_takes_no_other_with_it(tmp_path, fault, root):
    good = f"(;{root};B[aa];W[bb])\n"
    (tmp_path / "a.sgf").write_text(f"{good}(;SZ[9]{fault}\n{good}{good}")
    warnings = []
    assert len(list(read_collection(tmp_path, warnings.append))) == 3
    assert [warning.split(": ")[1] for warning in warnings] == ["game 2 is skipped"]


def test_a_collection_reads_headers_as_loadsgf_does(tmp_path):
    padding = b"(;SZ[9]C[" + b"a" * 2**20 + b"];B[aa])"
    rest = "(;GM[1];SZ[13];B[ee])(;HA[2];B[pd];B[dp])(;SZ[7]PB[表]PW[本因坊秀策];B[aa];W[bb])"
    (tmp_path / "a.sgf").write_bytes(padding + rest.encode("shift_jis"))
    games = read_collection(tmp_path, pytest.fail)
    assert [(game.size, len(game.points)) for game in games] == [(9, 1), (13, 1), (7, 2)]


def test_bare_moves_read_as_the_parser_reads_them(tmp_path):
    rng = random.Random(3)
    for size in (2, 9, 19):
        game = random_game(rng, size, 60)
        bare = format_game(game, {"RE": "W+R"})
        (tmp_path / "a.sgf").write_text(bare + bare.rstrip()[:-1] + "C[the end])")
        for read in (games := list(read_collection(tmp_path, pytest.fail))):
            assert [VERTICES[point] for point in read.points] == [v for _, v in game.moves]
            assert (read.komi, read.black_wins) == (7.5, 0)
        assert len(games) == 2


@pytest.mark.parametrize("path", sorted(ROOT.glob("sgf_samples/*.sgf")), ids=lambda path: path.name)
def test_the_samples_agree_with_sgfmill(path):
    board, moves = sgf_moves.get_setup_and_moves(sgf.Sgf_game.from_bytes(path.read_bytes()))
    for color, point in moves:
        if point:
            board.play(*point, color)
    assert load_game(path).owners().sum() == board.area_score()


@needs_shared
def test_the_shared_records():
    with (SHARED / "records/MANIFEST.tsv").open() as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if row["file"].endswith(".sgf")]
    for row in rows:
        if row["file"].startswith("rectangular"):
            continue
        game = load_game(SHARED / "records" / row["file"])
        assert row["sgfmill_reads"] == "yes" or len(game.moves) >= 8
        if row["sgfmill_reads"] == "yes":
            komi = {"375": 7.5, "325": 6.5, "none": 7.5}.get(
                row["komi_as_written"], row["komi_as_written"]
            )
            expected = (
                row["size"],
                komi,
                row["main_line_moves"],
                row["black_stones"],
                row["white_stones"],
            )
            found = (
                game.size,
                game.komi,
                len(game.moves),
                len(game.stones("b")),
                len(game.stones("w")),
            )
            assert found == tuple(map(float, expected)), row["file"]


def test_a_character_cut_in_half_spoils_no_other():
    data = "(;PB[이창호]PW[조훈현".encode()[:-1] + b"];B[pd])"
    assert decode(data) == "(;PB[이창호]PW[조훈\ufffd];B[pd])"
