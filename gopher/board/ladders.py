"""Ladder reading: a depth-first search of ataris and escapes.

Most moves of a ladder are forced and are played in place. The board is copied only at a choice.
"""

from typing import Annotated, Any

import numpy as np

from gopher.board.chains import (
    add_counter_captures,
    add_move,
    empty_sides,
    in_atari,
    liberties_at,
    sole_liberty,
    two_liberties,
)
from gopher.board.layout import BOARD, NO_POINT, Board, opponent
from gopher.board.moves import is_legal, play
from gopher.board.notation import STRIDE
from gopher.jit.intrinsics import copy_record
from gopher.jit.kernel import Int16s, kernel

MAX_CHOICES = 48  # along one line; past this, or past MAX_STEPS, the prey counts as escaped
MAX_STEPS = 600
MAX_OPTIONS = 8
WON = -1

LADDER = np.dtype(
    [
        ("boards", BOARD, MAX_CHOICES + 1),  # the position at each open choice
        ("options", "i2", (MAX_CHOICES + 1, MAX_OPTIONS)),
        ("untried", "i8", MAX_CHOICES + 1),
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


@kernel
def list_ataris(board: Board, prey: int, options: Int16s) -> int:
    """List the ataris that could keep the chase going; WON if the prey can be taken at once."""
    if in_atari(board, prey):
        return WON
    first, second = two_liberties(board, prey)
    if first == NO_POINT:
        return 0
    apart = abs(first - second) != 1 and abs(first - second) != STRIDE
    count = 0
    for atari, way_out in ((first, second), (second, first)):
        if is_legal(board, atari) and not (apart and empty_sides(board, way_out) >= 3):
            count = add_move(options, count, atari)
    return count


@kernel
def is_caught(ladder: Ladder, start: Board, move: int, prey: int) -> bool:
    """Whether the chain at `prey` dies in a ladder once the side to move has played `move`.

    The move must be legal and capture no `prey`; it may be the prey's own, or be `prey` itself.
    """
    boards, untried = ladder["boards"], ladder["untried"]
    level = 0
    copy_record(boards[0], start)
    for _ in range(MAX_STEPS):
        board, options = boards[level], ladder["options"][level]
        play(board, move)
        mover, runner = board["to_move"], board["color"][prey]
        if mover == runner:
            count = list_escapes(board, prey, options)
        else:
            count = list_ataris(board, prey, options)
        if count == 1:
            move = options[0]
            continue
        untried[level] = count
        if count <= 0:
            winner = mover if count == WON else opponent(mover)
            # Go back to the latest choice at which the loser has another option.
            while boards[level]["to_move"] == winner or untried[level] <= 0:
                level -= 1
                if level < 0:
                    return winner != runner
        if level == MAX_CHOICES:
            break
        untried[level] -= 1
        move = ladder["options"][level][untried[level]]
        copy_record(boards[level + 1], boards[level])
        level += 1
    return False
