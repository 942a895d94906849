"""The rule sets, and what tells them apart."""

from dataclasses import dataclass

SIMPLE_KO, POSITIONAL, SITUATIONAL = range(3)


@dataclass(frozen=True)
class Rules:
    name: str
    ko: int
    territory: bool = False  # count territory and prisoners, not area
    suicide: bool = False  # of two stones or more; a lone stone's is never a move
    all_alive: bool = False  # the final position counts as it stands
    unpaid_stones: int | None = None  # White gets a point per handicap stone beyond these

    def compensation(self, handicap: int) -> int:
        """The points that White gets, beside komi, for Black's handicap stones."""
        return 0 if self.unpaid_stones is None or handicap < 2 else handicap - self.unpaid_stones


RULES = {
    rules.name: rules
    for rules in (
        Rules("chinese", POSITIONAL, unpaid_stones=0),
        Rules("japanese", SIMPLE_KO, territory=True),
        Rules("aga", SITUATIONAL, unpaid_stones=1),
        Rules("new-zealand", SITUATIONAL, suicide=True),
        Rules("tromp-taylor", POSITIONAL, suicide=True, all_alive=True),
    )
}
# What servers, KataGo and SGF files call the same rules.
_OTHER_NAMES = {
    "chinese-kgs": "chinese",
    "chinese-ogs": "chinese",
    "cn": "chinese",
    "jp": "japanese",
    "korean": "japanese",
    "bga": "aga",
    "french": "aga",
    "nz": "new-zealand",
    "newzealand": "new-zealand",
    "tromptaylor": "tromp-taylor",
}


def rules_named(name: str) -> Rules:
    key = str(name).strip().lower().replace("_", "-").replace(" ", "-")
    try:
        return RULES[_OTHER_NAMES.get(key, key)]
    except KeyError:
        raise ValueError(f"unknown rules {name!r}: choose from {', '.join(RULES)}") from None
