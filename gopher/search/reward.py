"""What a finished simulation is worth."""

import math

from gopher.jit.kernel import inline, kernel
from gopher.search.state import Tally, Task

# The score's share of the reward in an even game, and in one that is decided. Where nearly every
# simulation has the same winner, as with a handicap, only the score tells moves apart.
EVEN_SHARE, DECIDED_SHARE = 0.06, 0.8
DECIDED_FROM = 0.7  # the winning rate at which the share starts to grow


@inline
def win_of(lead: float) -> float:
    return 0.5 if lead == 0 else 1.0 if lead > 0 else 0.0


@kernel
def reward_of(tally: Tally, lead: float) -> float:
    """Black's reward, from 0 to 1: the win, and how the lead compares with the usual so far."""
    games = tally["simulations"]
    winrate = (tally["wins"] + 5) / (games + 10)
    decided = max(0.0, (max(winrate, 1 - winrate) - DECIDED_FROM) / (1 - DECIDED_FROM))
    share = EVEN_SHARE + (DECIDED_SHARE - EVEN_SHARE) * decided * decided
    usual = tally["lead"] / games
    spread = math.sqrt(max(0.0, tally["lead_squares"] / games - usual * usual)) + 1
    surprise = (lead - usual) / (abs(lead - usual) + 0.5 * spread)
    return (1 - share) * win_of(lead) + share * (0.5 + 0.5 * surprise)


@inline
def network_reward(task: Task, winrate: float, lead: float) -> float:
    """Black's reward: its winning rate, and how the lead compares with what the root expects."""
    tuning = task["tuning"]
    surprise = (lead - task["expected_lead"]) / (tuning["score_scale"] * task["board"]["size"])
    share = min(tuning["score_share"], 1.0)
    return (1 - share) * winrate + share * (0.5 + math.atan(surprise) / math.pi)
