"""The numbers that steer the search. No kernel is imported here, so settings can check them."""

from dataclasses import dataclass, fields

from gopher.files import key_for, known_key

LEAST, MOST = 1e-6, 1e6


@dataclass(frozen=True)
class Tuning:
    """What `--tuning` sets, and `gopher tune` can fit by games."""

    rave_equivalence: float = 3000  # visits at which a move's own results match its RAVE value
    even_games: float = 14  # virtual games, half of them won, that every move starts with
    prior_games: float = 150  # virtual wins for a move whose prior is 1
    doubt: float = 0.08  # taken off the urgency of an untried move whose prior is 0
    doubt_below: float = 0.0005  # the prior that halves the doubt
    doubt_visits: float = 5000  # and the visits that do
    expand_visits: float = 4  # that a leaf needs to be given children
    # The best of many little-tried moves is a lucky one, so the max backups ask for so many visits.
    best_visits: float = 512
    # Factors on the learned rollouts' weights. People can leave a fight and come back in time;
    # a rollout cannot.
    shape_boost: float = 5.5  # next to the last move
    tactic_boost: float = 12
    capture_boost: float = 7.4  # on top of the last
    # The rest apply to a search with a network.
    network_best_visits: float = 8
    first_play: float = 0.07  # an untried move is taken to be up to so much worse than its parent
    virtual_loss: float = 0.05  # taken off the reward of a simulation that is under way
    visits_per_row: float = 16  # a batch has a row for so many of the root's visits
    policy_temperature: float = 1
    score_share: float = 0.25  # of the reward
    score_scale: float = 0.75  # the lead that earns half of that, per line of the board
    confidence: float = 4  # standard errors that a move's value is marked down by, when choosing
    rollout_share: float = 0.15  # of a leaf's value, under `mix`

    @classmethod
    def parse(cls, text: str | None) -> Tuning:
        """From text like "doubt=0.1,prior-games=200"."""
        values = {}
        for item in (text or "").replace(",", " ").split():
            key, _, number = item.partition("=")
            name = known_key(key, [field.name for field in fields(cls)])
            try:
                values[name] = float(number)
            except ValueError:
                values[name] = 0
            if not LEAST <= values[name] <= MOST:
                raise ValueError(f"{key_for(name)} must be a number from {LEAST:g} to {MOST:g}")
        return cls(**values)

    @property
    def boosts(self) -> tuple[float, float, float]:
        return self.shape_boost, self.tactic_boost, self.capture_boost


@dataclass(frozen=True)
class Constants:
    exploration: float
    rave: bool
    backup: str = "mean"
    lambda_: float = 1
    tuning: Tuning = Tuning()
    evaluator: str = "rollout"
    rollout: str = "learned"
