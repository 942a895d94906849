"""GoGui's extensions: setup, quick synchronising, analyze commands and live graphics."""

from collections.abc import Callable, Iterable
from itertools import cycle

from gtp.commands.session import CommandSet
from gtp.engine import Analysis, Candidate
from gtp.framing import Color, GtpError, parse_color, parse_vertex
from gtp.server import command

ANALYZE_COMMANDS = """\
gfx/Best Line/gopher-best_line
dboard/Ownership/gopher-ownership
gfx/Visits/gopher-visits
gfx/Winning Rates/gopher-winrates
gfx/Priors/gopher-priors
gfx/RAVE Values/gopher-rave
gfx/Book Moves/gopher-book
param/Parameters/gopher-param
plist/Dead Stones/final_status_list dead
plist/Stones in Seki/final_status_list seki
string/Score/final_score
string/Show Board/showboard"""


def best_line(analysis: Analysis) -> str:
    colors = cycle("bw" if analysis.color == "black" else "wb")
    moves = " ".join(f"{next(colors)} {move}" for move in analysis.candidates[0].variation)
    return (
        f"VAR {moves}\nTEXT {analysis.color} wins {analysis.winrate:.1%}, lead"
        f" {analysis.lead:+.1f}, after {analysis.visits} visits"
    )


def labels(candidates: Iterable[Candidate], label: Callable[[Candidate], object]) -> str:
    return "LABEL " + " ".join(f"{c.move} {label(c)}" for c in candidates if c.move != "pass")


def parse_moves(words: tuple[str, ...]) -> list[tuple[str, str]]:
    if len(words) % 2:
        raise GtpError("syntax error: expected pairs of a color and a vertex")
    return list(zip(map(parse_color, words[::2]), map(parse_vertex, words[1::2]), strict=True))


class GoGuiCommands(CommandSet):
    @command("gogui-analyze_commands")
    def analyze_commands(self) -> str:
        # Only a client that asks for these can draw; to others live graphics would be noise.
        self.session.live_graphics = self._draw
        return ANALYZE_COMMANDS

    def _draw(self, analysis: Analysis) -> None:
        self.session.write_aside(f"gogui-gfx:\n{best_line(analysis)}\n")

    @command("gogui-interrupt")
    def interrupt(self) -> None:
        """Listing this promises that the server heeds `# interrupt`."""

    @command("gogui-setup")
    def setup(self, *stones: str) -> None:
        self.check_empty()
        placed = parse_moves(stones)
        if len({vertex for _, vertex in placed}) < len(placed):
            raise GtpError("bad vertex list: a point is named twice")
        black, white = ([v for c, v in placed if c == color] for color in ("black", "white"))
        self.engine.setup(black, white)

    @command("gogui-setup_player")
    def setup_player(self, color: Color) -> None:
        self.engine.set_to_move(color)

    @command("gogui-play_sequence")
    def play_sequence(self, *moves: str) -> None:
        to_move = self.engine.game.to_move
        for played, move in enumerate(parse_moves(moves)):
            try:
                self.play_move(*move)
            except ValueError:
                self.engine.undo(played)
                self.engine.set_to_move(to_move)
                raise

    @command("gg-undo")
    def undo(self, moves: int = 1) -> None:
        self.engine.undo(moves)

    def _analysis(self) -> Analysis:
        analysis = self.engine.analyze(None, watch=self.session.watch())
        self.session.clear_graphics()
        return analysis

    def _visited(self) -> list[Candidate]:
        return [candidate for candidate in self._analysis().candidates if candidate.visits]

    @command("gopher-best_line")
    def best_line(self) -> str:
        return best_line(self._analysis())

    @command("gopher-ownership")
    def ownership(self) -> str:
        analysis = self._analysis()
        sign = 1 if analysis.color == "black" else -1
        return "\n".join(" ".join(f"{sign * x:.2f}" for x in row) for row in analysis.ownership)

    @command("gopher-visits")
    def visits(self) -> str:
        return labels(self._visited(), lambda c: c.visits)

    @command("gopher-winrates")
    def winrates(self) -> str:
        return labels(self._visited(), lambda c: round(100 * c.winrate))

    @command("gopher-priors")
    def priors(self) -> str:
        return labels(self._analysis().candidates, lambda c: f"{100 * c.prior:.1f}")

    @command("gopher-rave")
    def rave(self) -> str:
        return labels(self._analysis().candidates, lambda c: round(100 * c.rave))

    @command("gopher-book")
    def book(self) -> str:
        moves = self.engine.book_moves()
        if not moves:
            return "TEXT The book has no move here"
        games = " ".join(f"{vertex} {move.games}" for move in moves for vertex in move.vertices)
        played = " ".join(vertex for move in moves if move.chance for vertex in move.vertices)
        return (
            f"LABEL {games}\nCOLOR green {played}\n"
            "TEXT Games in the book with each move; the green ones are played"
        )

    @command("gopher-param")
    def param(self, name: str = "", *words: str) -> str | None:
        if name:
            self.engine.set_parameter(name, " ".join(words))
            return None
        lines = []
        for key, setting, choices in self.engine.parameters():
            if isinstance(setting, bool):
                lines.append(f"[bool] {key} {int(setting)}")
            else:
                kind = "/".join(["list", *choices]) if choices else "string"
                lines.append(f"[{kind}] {key} {'none' if setting is None else setting}")
        return "\n".join(lines)
