"""Ladder reading: a depth-first search of ataris and escapes.

Most moves of a ladder are forced and are played in place. The board is copied only at a choice.
KataGo's networks take ladders as an input, so what counts as one is what counted in their training.
"""

from typing import Annotated, Any

import numpy as np

from gopher.board.chains import (
    add_counter_captures,
    add_move,
    at_most_one,
    captures,
    chain_after,
    empty_sides,
    in_atari,
    liberties_at,
    sole_liberty,
    two_liberties,
)
from gopher.board.layout import (
    BOARD,
    EMPTY,
    LIBERTY,
    NO_POINT,
    SIDES,
    Board,
    opponent,
    side_point,
    sides_with,
)
from gopher.board.moves import is_legal, is_suicide, play
from gopher.board.notation import PASS, STRIDE
from gopher.jit.intrinsics import copy_record
from gopher.jit.kernel import Int16s, inline, kernel

MAX_CHOICES = 48  # along one line
BRIEF, THOROUGH = 600, 25_000  # moves to try in all, after which the prey counts as escaped
MAX_OPTIONS = 8
WON = -1

LADDER = np.dtype(
    [
        ("boards", BOARD, MAX_CHOICES + 1),  # the position at each open choice
        ("options", "i2", (MAX_CHOICES + 1, MAX_OPTIONS)),
        ("untried", "i8", MAX_CHOICES + 1),
        ("lengths", "i8", MAX_CHOICES + 1),  # of the line that led there
    ],
    align=True,
)
Ladder = Annotated[Any, LADDER]


@kernel
def list_escapes(board: Board, prey: int, options: Int16s) -> int:
    """List the moves for a chain in atari. A ko is more than a ladder, so it counts as WON."""
    if not in_atari(board, prey) or board["ko"] != NO_POINT:
        return WON
    count = 0
    liberty = sole_liberty(liberties_at(board, prey))
    if is_legal(board, liberty):
        count = add_move(options, count, liberty)
    return add_counter_captures(board, prey, options, count)


@inline
def may_chase(board: Board, hunter: int, atari: int, way_out: int) -> bool:
    """Whether an atari is legal, and the prey would not plainly gain three liberties."""
    apart = abs(atari - way_out) != 1 and abs(atari - way_out) != STRIDE
    if apart and empty_sides(board, way_out) >= 3:
        return False
    return atari != board["ko"] and not is_suicide(board, atari, hunter)


@kernel
def is_lost_ko(board: Board, hunter: int, liberty: int, other: int) -> bool:
    """Whether the hunter would take a ko at `liberty`, and filling it would gain the prey none."""
    shape, taken = board["shape"][liberty], captures(board, liberty, hunter)
    if sides_with(shape, EMPTY) or sides_with(shape, hunter) or not taken or taken & taken - 1:
        return False
    _, rest = chain_after(board, liberty, opponent(hunter))
    for step in SIDES:
        joined = False
        for side in SIDES:
            joined |= board["chain"][other + step] == board["chain"][liberty + side]
        if joined and board["color"][other + step] == opponent(hunter):
            rest -= LIBERTY[other]
    return board["stones"][board["chain"][side_point(liberty, taken)]] == 1 and at_most_one(rest)


@kernel
def list_ataris(board: Board, prey: int, options: Int16s) -> int:
    """List the ataris that could keep the chase going; WON if the prey is as good as taken."""
    if in_atari(board, prey):
        return WON
    first, second = two_liberties(board, prey)
    if first == NO_POINT:
        return 0
    hunter = board["to_move"]
    if (
        is_lost_ko(board, hunter, first, second)
        and is_lost_ko(board, hunter, second, first)
        and not add_counter_captures(board, prey, options, 0)
    ):
        return WON  # dead in double ko
    count = 0
    for atari, way_out in ((first, second), (second, first)):
        if may_chase(board, hunter, atari, way_out):
            count = add_move(options, count, atari)
    return count


@kernel
def chase(ladder: Ladder, prey: int, steps: int) -> bool:
    """Whether the chain at `prey` dies, from the ladder's first board."""
    boards, untried, lengths = ladder["boards"], ladder["untried"], ladder["lengths"]
    runner, longest = boards[0]["color"][prey], boards[0]["size"] * boards[0]["size"] * 3 // 2
    level = length = 0
    for _ in range(steps):
        board, options = boards[level], ladder["options"][level]
        mover = board["to_move"]
        if length >= longest or level == MAX_CHOICES:  # running in circles is no escape
            count = 0 if mover == runner else WON
        elif mover == runner:
            count = list_escapes(board, prey, options)
        else:
            count = list_ataris(board, prey, options)
        move = options[0]
        if count != 1:
            untried[level], lengths[level] = count, length
            if count <= 0:
                winner = mover if count == WON else opponent(mover)
                # Go back to the latest choice at which the loser has another option.
                while boards[level]["to_move"] == winner or untried[level] <= 0:
                    level -= 1
                    if level < 0:
                        return winner != runner
            untried[level] -= 1
            move, length = ladder["options"][level][untried[level]], lengths[level]
            copy_record(boards[level + 1], boards[level])
            level += 1
        play(boards[level], move)
        length += 1
    return False


@kernel
def is_caught(ladder: Ladder, start: Board, move: int, prey: int) -> bool:
    """Whether the chain at `prey` dies in a ladder once the side to move has played `move`.

    The move must be legal and capture no `prey`; it may be the prey's own, or be `prey` itself.
    """
    copy_record(ladder["boards"][0], start)
    play(ladder["boards"][0], move)
    return chase(ladder, prey, BRIEF)


@kernel
def cannot_run(ladder: Ladder, start: Board, atari: int, prey: int) -> bool:
    """Whether the chain dies after the hunter's `atari`, or PASS, with no ko in its way."""
    board = ladder["boards"][0]
    copy_record(board, start)
    board["to_move"] = opponent(board["color"][prey])
    play(board, atari)
    board["ko"] = NO_POINT
    return chase(ladder, prey, THOROUGH)


@kernel
def read_ladder(ladder: Ladder, board: Board, prey: int) -> tuple[bool, int, int]:
    """Whether a chain is laddered, whoever is to move; and the ataris that do it, or NO_POINT."""
    if in_atari(board, prey):
        return cannot_run(ladder, board, PASS, prey), NO_POINT, NO_POINT
    first, second = two_liberties(board, prey)
    if first == NO_POINT:
        return False, NO_POINT, NO_POINT
    hunter = opponent(board["color"][prey])
    by_first = may_chase(board, hunter, first, second) and cannot_run(ladder, board, first, prey)
    by_second = may_chase(board, hunter, second, first) and cannot_run(ladder, board, second, prey)
    return by_first or by_second, first if by_first else NO_POINT, second if by_second else NO_POINT
