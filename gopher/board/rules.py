"""The rule sets, and what tells them apart."""

import json
from dataclasses import dataclass, replace
from typing import Any

SIMPLE_KO, POSITIONAL, SITUATIONAL = range(3)
KOMI = 7.5  # where none is given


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


# The keys of KataGo's JSON for rules: the field that each sets, and its values.
_KATAGO_KEYS: dict[str, tuple[str, dict[Any, Any]]] = {
    "ko": ("ko", {"SIMPLE": SIMPLE_KO, "POSITIONAL": POSITIONAL, "SITUATIONAL": SITUATIONAL}),
    "scoring": ("territory", {"AREA": False, "TERRITORY": True}),
    "suicide": ("suicide", {False: False, True: True}),
    "friendlyPassOk": ("all_alive", {True: False, False: True}),
    "whiteHandicapBonus": ("unpaid_stones", {"0": None, "N": 0, "N-1": 1}),
}


def describe_rules(rules: Rules) -> dict[str, Any]:
    """The rules in KataGo's terms."""
    described = {
        key: next(word for word, value in values.items() if value == getattr(rules, name))
        for key, (name, values) in _KATAGO_KEYS.items()
    }
    return described | {"tax": "SEKI" if rules.territory else "NONE", "hasButton": False}


def _rules_described(text: str) -> Rules:
    try:
        described = json.loads(text)
        fields = {
            name: values[described[key]]
            for key, (name, values) in _KATAGO_KEYS.items()
            if key in described
        }
    except ValueError, KeyError, TypeError, RecursionError:
        raise ValueError("unknown rules: expected KataGo's JSON for them") from None
    rules = replace(Rules("", POSITIONAL), **fields)
    # KataGo plays out disputes under territory rules; gopher judges them.
    rules = replace(rules, all_alive=rules.all_alive and not rules.territory)
    ours = describe_rules(rules)
    for key in described.keys() - _KATAGO_KEYS.keys():
        if described[key] != ours.get(key):
            raise ValueError(f"unsupported rules: {key[:40]} is {described[key]!r:.40}")
    named = (known for known in RULES.values() if describe_rules(known) == ours)
    return next(named, replace(rules, name=json.dumps(ours)))


def rules_named(name: str) -> Rules:
    """The rules of that name, or those that KataGo's JSON describes."""
    key = str(name).strip().lower().replace("_", "-").replace(" ", "-")
    if key.startswith("{"):
        return _rules_described(name)
    try:
        return RULES[_OTHER_NAMES.get(key, key)]
    except KeyError:
        raise ValueError(f"unknown rules {name!r:.40}: choose from {', '.join(RULES)}") from None
