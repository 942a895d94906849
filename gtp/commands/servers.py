"""Rules and the end of the game, as Go servers speak of them."""

import json
import time

from gtp.commands.session import CommandSet
from gtp.framing import Color
from gtp.server import command


class ServerCommands(CommandSet):
    @command("kgs-rules", "kata-set-rules")
    def set_rules(self, rules: str, *more: str) -> None:
        self.engine.set_rules(" ".join((rules, *more)))

    @command("kata-get-rules")
    def get_rules(self) -> str:
        return json.dumps(self.engine.describe_rules(), separators=(",", ":"))

    @command("kgs-genmove_cleanup")
    def genmove_cleanup(self, color: Color) -> str:
        return self.session.genmove(color, cleanup=True)

    @command("kgs-game_over", "cgos-gameover")
    def game_over(self, *result: str) -> None:
        self.engine.rest()

    @command("cputime", "gomill-cpu_time")
    def cputime(self) -> str:
        return f"{time.process_time():.3f}"
