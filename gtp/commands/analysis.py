"""Streams of analysis, in the dialects of Leela Zero and KataGo."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from gtp.commands.session import CommandSet
from gtp.engine import Analysis, Candidate, Restriction, Watch
from gtp.framing import (
    GtpError,
    coordinates,
    parse_boolean,
    parse_color,
    parse_integer,
    parse_number,
    parse_vertex,
    vertex_at,
)
from gtp.server import command

# KataGo's other switches are accepted and add nothing, since clients parse by key.
SWITCHES = (
    *("ownership", "rootInfo", "ownershipStdev", "movesOwnership", "movesOwnershipStdev"),
    *("pvVisits", "pvEdgeVisits", "noResultValue"),
)
MIN_INTERVAL = 0.01


@dataclass
class Options:
    color: str
    interval: float | None = None  # seconds
    minmoves: int = 0
    maxmoves: int = 2**31
    switches: dict[str, bool] = field(default_factory=dict)
    restrictions: list[Restriction] = field(default_factory=list)


def parse_vertices(text: str) -> Iterator[str]:
    """A list such as `D4,pass,A1:C3`."""
    for item in text.split(","):
        if ":" in item:
            corners = [parse_vertex(word) for word in item.split(":", 1)]
            if "pass" in corners:
                raise GtpError("syntax error: pass is no corner of a rectangle")
            columns, rows = zip(*map(coordinates, corners), strict=True)
            for column in range(min(columns), max(columns) + 1):
                yield from (vertex_at(column, row) for row in range(min(rows), max(rows) + 1))
        elif item and item.lower() != "resign":
            yield parse_vertex(item)


def parse_options(arguments: tuple[str, ...], to_move: str) -> Options:
    options, words = Options(to_move), iter(arguments)

    def value() -> str:
        if (following := next(words, None)) is None:
            raise GtpError(f"syntax error: {word} lacks a value")
        return following

    for word in words:
        if word == "interval" or word[0] in "0123456789.-":
            centiseconds = parse_number(value() if word == "interval" else word)
            if centiseconds < 0:
                raise GtpError("syntax error: the interval must not be negative")
            options.interval = max(centiseconds / 100, MIN_INTERVAL) if centiseconds else None
        elif word in ("minmoves", "maxmoves"):
            count = parse_integer(value())
            if count < 0:
                raise GtpError(f"syntax error: {word} must not be negative")
            setattr(options, word, count)
        elif word in ("allow", "avoid"):
            color, vertices = parse_color(value()), sorted(set(parse_vertices(value())))
            depth = parse_integer(value())
            if depth < 1:
                raise GtpError("syntax error: the depth must be at least 1")
            options.restrictions.append(Restriction(color, vertices, depth, word == "allow"))
        elif word in SWITCHES:
            options.switches[word] = parse_boolean(value())
        elif word.lower() in ("b", "w", "black", "white"):
            options.color = parse_color(word)
        else:
            raise GtpError(f"syntax error: unknown option {word[:40]!r}")
    return options


def _entries(
    analysis: Analysis, options: Options, figures: Callable[[Candidate], str]
) -> list[str]:
    visited = sum(candidate.visits > 0 for candidate in analysis.candidates)
    shown = analysis.candidates[: max(min(max(visited, options.minmoves), options.maxmoves), 1)]
    return [
        f"info move {c.move} visits {c.visits} {figures(c)} order {rank} pv {' '.join(c.variation)}"
        for rank, c in enumerate(shown)
    ]


def leela_line(analysis: Analysis, options: Options) -> str:
    def figures(c: Candidate) -> str:
        return f"winrate {c.winrate * 1e4:.0f} prior {c.prior * 1e4:.0f} lcb {c.lcb * 1e4:.0f}"

    return " ".join(_entries(analysis, options, figures))


def kata_line(analysis: Analysis, options: Options) -> str:
    def outlook(winrate: float, lead: float) -> str:
        return (
            f"winrate {winrate:.6f} scoreMean {lead:.2f} scoreStdev {analysis.lead_spread:.2f}"
            f" scoreLead {lead:.2f}"
        )

    def figures(c: Candidate) -> str:
        return f"{outlook(c.winrate, c.lead)} prior {c.prior:.6f} lcb {c.lcb:.6f}"

    parts = _entries(analysis, options, figures)
    if options.switches.get("rootInfo"):
        parts.append(
            f"rootInfo visits {analysis.visits} {outlook(analysis.winrate, analysis.lead)}"
        )
    if options.switches.get("ownership"):
        parts.append("ownership")
        parts.extend(f"{share:.3f}" for row in analysis.ownership for share in row)
    return " ".join(parts)


type Dialect = Callable[[Analysis, Options], str]


class AnalysisCommands(CommandSet):
    @command("lz-analyze")
    def lz_analyze(self, *options: str) -> None:
        self._analyze(options, leela_line)

    @command("kata-analyze")
    def kata_analyze(self, *options: str) -> None:
        self._analyze(options, kata_line)

    @command("lz-genmove_analyze")
    def lz_genmove_analyze(self, *options: str) -> None:
        self._genmove(options, leela_line)

    @command("kata-genmove_analyze")
    def kata_genmove_analyze(self, *options: str) -> None:
        self._genmove(options, kata_line)

    def _analyze(self, arguments: tuple[str, ...], dialect: Dialect) -> None:
        options, watch = self._begin(arguments, dialect, self.server.has_input)
        self.engine.follow(options.color, watch, options.restrictions)

    def _genmove(self, arguments: tuple[str, ...], dialect: Dialect) -> None:
        options, watch = self._begin(arguments, dialect, self.server.is_interrupted)
        self.server.stream(
            f"play {self.session.genmove(options.color, watch, options.restrictions)}"
        )

    def _begin(
        self, arguments: tuple[str, ...], dialect: Dialect, stop: Callable[[], bool]
    ) -> tuple[Options, Watch]:
        options = parse_options(arguments, self.engine.game.to_move)
        for restriction in options.restrictions:
            self.check_on_board(*restriction.vertices)
        self.server.begin_stream()
        return options, Watch(
            lambda analysis: self.server.stream(dialect(analysis, options)), options.interval, stop
        )
