"""The commands of the GTP 2 specification, and GNU Go's few that everyone expects."""

from gtp.commands.session import CommandSet
from gtp.framing import Color, GtpError, Vertex, format_score
from gtp.server import command


class StandardCommands(CommandSet):
    @command()
    def protocol_version(self) -> str:
        return "2"

    @command()
    def name(self) -> str:
        return self.session.name

    @command()
    def version(self) -> str:
        return self.session.version

    @command()
    def known_command(self, name: str) -> str:
        return str(name in self.server.command_names).lower()

    @command()
    def list_commands(self) -> str:
        return "\n".join(self.server.command_names)

    @command()
    def quit(self) -> None:
        self.server.finished = True

    @command()
    def boardsize(self, size: int, height: int = 0) -> None:
        try:
            if height not in (0, size):
                raise ValueError("the board must be square")
            self.engine.new_game(size)
        except ValueError as error:
            raise GtpError("unacceptable size") from error

    @command()
    def query_boardsize(self) -> str:
        return str(self.engine.game.size)

    @command()
    def clear_board(self) -> None:
        self.engine.new_game()

    @command()
    def komi(self, komi: float) -> None:
        self.engine.set_komi(komi)

    @command()
    def get_komi(self) -> str:
        return repr(self.engine.game.komi)

    @command()
    def fixed_handicap(self, stones: int) -> str:
        return " ".join(self.engine.place_handicap(stones, True))

    @command()
    def place_free_handicap(self, stones: int) -> str:
        return " ".join(self.engine.place_handicap(stones, False))

    @command()
    def set_free_handicap(self, *vertices: Vertex) -> None:
        self.check_on_board(*vertices)
        self.engine.set_handicap(vertices)

    @command()
    def play(self, color: Color, vertex: Vertex) -> None:
        self.play_move(color, vertex)

    @command()
    def genmove(self, color: Color) -> str:
        return self.session.genmove(color)

    @command()
    def reg_genmove(self, color: Color) -> str:
        move = self.engine.choose_move(color, watch=self.session.watch())
        self.session.clear_graphics()
        return move

    @command()
    def undo(self) -> None:
        self.engine.undo()

    @command()
    def final_score(self) -> str:
        return format_score(self.engine.judge().score)

    @command()
    def final_status_list(self, status: str) -> str:
        if status.lower() not in ("alive", "dead", "seki"):
            raise GtpError("syntax error: the status must be alive, dead or seki")
        return "\n".join(map(" ".join, getattr(self.engine.judge(), status.lower())))

    @command()
    def list_stones(self, color: Color) -> str:
        return " ".join(self.engine.game.stones(color))

    @command()
    def captures(self, color: Color) -> str:
        return str(self.engine.game.prisoners(color))

    @command()
    def showboard(self) -> str:
        game = self.engine.game
        black, white = game.prisoners("black"), game.prisoners("white")
        return f"{game.to_move} to move; prisoners taken: black {black}, white {white}\n{game}"

    @command()
    def loadsgf(self, file: str, move: int = 2**31) -> None:
        try:
            self.engine.load_sgf(file, move)
        except ValueError as error:
            raise GtpError("cannot load file") from error

    @command()
    def printsgf(self, file: str = "-") -> str | None:
        if file == "-":
            return self.engine.sgf()
        self.engine.save_sgf(file)
        return None
