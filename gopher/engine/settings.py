"""Every setting, declared once. Options, TOML keys, GoGui's dialog and the docs come from here."""

import math
import os
import shlex
from dataclasses import dataclass, field, fields, replace
from numbers import Real
from pathlib import Path
from typing import Any, NamedTuple

from gopher.board.rules import RULES
from gopher.engine.levels import FULL_STRENGTH, LEVELS, Level
from gopher.files import key_for, known_key, naming, path_from, read_toml
from gopher.parallel import available_cores
from gopher.policy import POLICIES
from gopher.search import BACKUPS, EVALUATORS
from gopher.search.constants import Constants, Tuning

FORMAT_VERSION = 1
OWN_NETWORK = Path(__file__).parents[1] / "data" / "network.bin.gz"
RAVE_EXPLORATION, PLAIN_EXPLORATION, NETWORK_EXPLORATION = 0.0, 0.03, 0.36
_WORDS = {"1": True, "true": True, "on": True, "0": False, "false": False, "off": False}


class Spec(NamedTuple):
    kind: type
    help: str
    low: float = 0
    high: float = math.inf
    choices: tuple[str, ...] = ()
    metavar: str = "N"


def _setting(default: Any, *spec: Any, **more: Any) -> Any:
    return field(default=default, metadata={"spec": Spec(*spec, **more)})


def _most_megabytes() -> int:
    """The machine's memory, or what 32-bit node numbers can address."""
    if not hasattr(os, "sysconf"):
        return 2**16
    return min(2**16, os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") >> 20)


@dataclass(frozen=True)
class Settings:
    level: int = _setting(
        FULL_STRENGTH,
        int,
        f"How well to play, from 1 for a beginner's opponent to {FULL_STRENGTH} for full strength.",
        1,
        FULL_STRENGTH,
    )
    threads: int | None = _setting(
        None, int, "Search threads. By default, one for each available core.", 1, 256
    )
    playouts: int | None = _setting(
        None,
        int,
        "Exactly N new simulations a move, unless a clock cuts it short."
        " 0 plays the prior's first choice.",
        high=2 * 10**9,
    )
    move_time: float | None = _setting(
        None,
        float,
        "At most S seconds a move. With no clock or limit, a move takes up to 3 s.",
        0.001,
        10**7,
        metavar="S",
    )
    seed: int | None = _setting(
        None, int, "With one thread and --playouts, play the same moves every time."
    )
    memory: int = _setting(
        512,
        int,
        "Bound on the tree and a network's cache. A full tree is pruned.",
        1,
        _most_megabytes(),
        metavar="MB",
    )
    backup: str = _setting(
        "mean", str, "How results go up the tree.", choices=BACKUPS, metavar="NAME"
    )
    lambda_: float = _setting(
        0.8,
        float,
        "For the lambda backups: 1 trusts the leaf's value alone, 0 the tree.",
        high=1,
        metavar="X",
    )
    exploration: float | None = _setting(
        None,
        float,
        "UCT's constant, or PUCT's. The default depends on the evaluator and on RAVE.",
        high=5,
        metavar="C",
    )
    rollout: str | None = _setting(
        None, str, "The rollout policy; learned by default.", choices=POLICIES, metavar="NAME"
    )
    evaluator: str | None = _setting(
        None,
        str,
        "What values a leaf; net by default. --rollout or --rave/--no-rave without --network"
        " makes the default rollout.",
        choices=EVALUATORS,
        metavar="NAME",
    )
    network: str | None = _setting(
        None, str, "A network in KataGo's format, in place of gopher's own.", metavar="FILE"
    )
    quantise: bool = _setting(True, bool, "Run the network in 8-bit integers where that is safe.")
    gpu: bool = _setting(False, bool, "Run the network on ONNX Runtime's GPU provider.")
    rave: bool | None = _setting(
        None, bool, "Rapid action value estimation, for the rollout evaluator; on by default."
    )
    tuning: str | None = _setting(
        None,
        str,
        "The search's other constants, such as first-play=0.1,confidence=3.",
        metavar="LIST",
    )
    book: bool = _setting(True, bool, "Play from the opening book.")
    book_file: str | None = _setting(
        None, str, "An opening book to use in place of gopher's own.", metavar="FILE"
    )
    ponder: bool = _setting(False, bool, "Think on the opponent's time.")
    rules: str = _setting(
        "chinese",
        str,
        "The rules, until the client sets others.",
        choices=tuple(RULES),
        metavar="NAME",
    )
    resign: float = _setting(
        0.1, float, "Resign below this winning rate; 0 never resigns.", high=1, metavar="X"
    )
    lag: float = _setting(
        0.1, float, "Seconds that each move may lose on its way to the clock.", high=60, metavar="S"
    )
    verbose: bool = _setting(False, bool, "Describe each search on standard error.")

    def __post_init__(self) -> None:
        for setting in fields(self):
            value = getattr(self, setting.name)
            if value is not None or setting.default is not None:
                _check(setting.name, value)
        Tuning.parse(self.tuning)

    @property
    def thread_count(self) -> int:
        return self.threads or available_cores()

    @property
    def weakened(self) -> Level | None:
        """None at full strength."""
        return LEVELS[self.level - 1] if self.level < FULL_STRENGTH else None

    @property
    def uses_network(self) -> bool:
        if self.evaluator:
            return self.evaluator != "rollout"
        return self.network is not None or (self.rollout is None and self.rave is None)

    @property
    def network_file(self) -> str | Path:
        return self.network or OWN_NETWORK

    def constants(self) -> Constants:
        """For the search, with the defaults that depend on other settings filled in."""
        evaluator = self.evaluator or ("net" if self.uses_network else "rollout")
        rave, rollout = self.rave is not False, self.rollout or Constants.rollout
        usual = RAVE_EXPLORATION if rave else PLAIN_EXPLORATION
        usual = NETWORK_EXPLORATION if self.uses_network else usual
        exploration = usual if self.exploration is None else self.exploration
        tuning = Tuning.parse(self.tuning)
        return Constants(exploration, rave, self.backup, self.lambda_, tuning, evaluator, rollout)

    def check_network(self) -> None:
        """Refuse a network that cannot be used, as far as a quick look can tell."""
        if self.network:
            from gopher.net.reading import check_model

            check_model(self.network)
        if self.gpu:
            from gopher.net.network import gpu_provider

            if not gpu_provider():
                raise ValueError("ONNX Runtime has no GPU provider here: install onnxruntime-gpu")

    def changed(self, /, **changes: Any) -> Settings:
        """A copy with other values. Names may be spelt with hyphens, as options are."""
        values = {known_key(key, SPECS): value for key, value in changes.items()}
        for name, value in values.items():
            if isinstance(value, os.PathLike):
                values[name] = os.fspath(value)
            elif isinstance(value, Real) and hasattr(value, "item"):  # one of numpy's numbers
                values[name] = value.item()
            elif SPECS[name].choices and isinstance(value, str):
                values[name] = value.lower()
        return replace(self, **values)

    def command(self) -> str:
        """The command line that starts an engine with these settings."""
        words = ["gopher"]
        for setting in fields(self):
            name, value = key_for(setting.name), getattr(self, setting.name)
            if value != setting.default:
                switch = f"--{'' if value else 'no-'}{name}"
                words += [switch] if type(value) is bool else [f"--{name}", str(value)]
        return shlex.join(words)

    @staticmethod
    def parse(key: str, text: str) -> Any:
        """A setting's value from text, in which "none" unsets an optional one."""
        kind = SPECS[known_key(key, SPECS)].kind
        try:
            return None if text == "none" else _WORDS[text.lower()] if kind is bool else kind(text)
        except KeyError, ValueError:
            return text  # `changed` will say what is wanted

    @classmethod
    def reference(cls) -> str:
        """The table in docs/settings.md."""
        rows = ["| Option | Default | Meaning |", "|---|---|---|"]
        for setting in fields(cls):
            spec, default = SPECS[setting.name], setting.default
            usage = f"{flag(setting.name)} {'' if spec.kind is bool else spec.metavar}".strip()
            shown = {"None": "", "True": "on", "False": "off"}.get(str(default), default)
            choices = f" One of {', '.join(spec.choices)}." if spec.choices else ""
            rows.append(f"| `{usage}` | {shown} | {spec.help}{choices} |")
        return "\n".join(rows)

    @classmethod
    def load(cls, path: str | Path) -> Settings:
        """The files that it names are found from its own folder."""
        table, folder = read_toml(path, FORMAT_VERSION), Path(path).parent
        with naming(path):
            settings = cls().changed(**table)
        files = {name: getattr(settings, name) for name in SPECS if SPECS[name].metavar == "FILE"}
        return settings.changed(**{n: path_from(folder, f) for n, f in files.items() if f})


SPECS: dict[str, Spec] = {setting.name: setting.metadata["spec"] for setting in fields(Settings)}


def flag(name: str) -> str:
    option = key_for(name)
    return f"--{option}/--no-{option}" if SPECS[name].kind is bool else f"--{option}"


def _check(name: str, value: Any) -> None:
    spec = SPECS[name]
    if spec.choices:
        valid, wanted = value in spec.choices, f"one of {', '.join(spec.choices)}"
    elif spec.kind is str:
        valid, wanted = isinstance(value, str) and bool(value), "some text"
    elif spec.kind is bool:
        valid, wanted = isinstance(value, bool), "true or false"
    else:
        valid = type(value) in (int, spec.kind) and spec.low <= value <= spec.high
        limits = f"from {spec.low} " + (f"to {spec.high}" if spec.high < math.inf else "up")
        wanted = f"a {'whole ' if spec.kind is int else ''}number {limits}"
    if not valid:
        raise ValueError(f"{key_for(name)} must be {wanted}, not {value!r}")
