"""What a chain's liberties are, mostly without walking it.

A chain has one *pseudo-liberty* for each pair of a stone and an adjacent empty point. Their
count, sum and sum of squares are packed in one number, so adding a liberty or joining chains
is one addition. They are all the same point, an atari, exactly when count x squares = sum².
An empty point counts as a chain of its own, whose liberties are its empty neighbours.
"""

from gopher.board.layout import (
    EMPTY,
    LIBERTY,
    NO_POINT,
    SIDES,
    SQUARES_SHIFT,
    SUM_SHIFT,
    Board,
    opponent,
    side_point,
    sides_with,
)
from gopher.jit.kernel import Int16s, inline, kernel

COUNT_MASK = (1 << SUM_SHIFT) - 1
SUM_MASK = (1 << SQUARES_SHIFT - SUM_SHIFT) - 1


@inline
def liberties_at(board: Board, point: int) -> int:
    """The packed pseudo-liberties of the chain at `point`."""
    return board["liberties"][board["chain"][point]]


@inline
def at_most_one(liberties: int) -> bool:
    total = liberties >> SUM_SHIFT & SUM_MASK
    return (liberties & COUNT_MASK) * (liberties >> SQUARES_SHIFT) == total * total


@inline
def sole_liberty(liberties: int) -> int:
    """The point, given that there is exactly one."""
    return (liberties >> SUM_SHIFT & SUM_MASK) // (liberties & COUNT_MASK)


@inline
def in_atari(board: Board, stone: int) -> bool:
    return at_most_one(liberties_at(board, stone))


@inline
def liberties_without(board: Board, stone: int, point: int) -> int:
    """The packed pseudo-liberties that the chain at `stone` has apart from the empty `point`."""
    chain = board["chain"][stone]
    contacts = 0
    for step in SIDES:
        contacts += board["chain"][point + step] == chain
    return board["liberties"][chain] - contacts * LIBERTY[point]


@kernel
def two_liberties(board: Board, stone: int) -> tuple[int, int]:
    """Both liberties of a chain that has exactly two; otherwise NO_POINT twice."""
    liberties = liberties_at(board, stone)
    if liberties & COUNT_MASK > 8 or at_most_one(liberties):
        return NO_POINT, NO_POINT
    while not sides_with(board["shape"][stone], EMPTY):
        stone = board["next"][stone]
    first = side_point(stone, sides_with(board["shape"][stone], EMPTY))
    rest = liberties_without(board, stone, first)
    return (first, sole_liberty(rest)) if at_most_one(rest) else (NO_POINT, NO_POINT)


@inline
def empty_sides(board: Board, point: int) -> int:
    """How many empty neighbours an empty point has."""
    return board["liberties"][point] & COUNT_MASK


@inline
def sides_in_atari(board: Board, point: int) -> int:
    """The sides of `point` whose chain has one liberty; meaningless where there is no stone."""
    sides = 0
    for side in range(4):
        sides |= in_atari(board, point + SIDES[side]) << 2 * side
    return sides


@inline
def captures(board: Board, point: int, color: int) -> int:
    """The sides on which a stone of `color` at `point` would capture."""
    return sides_with(board["shape"][point], opponent(color)) & sides_in_atari(board, point)


@inline
def is_last_contact(board: Board, point: int, sides: int) -> bool:
    """Whether no later one of `sides` touches the same chain as the first."""
    chain = board["chain"][side_point(point, sides)]
    sides &= sides - 1
    while sides:
        if board["chain"][side_point(point, sides)] == chain:
            return False
        sides &= sides - 1
    return True


@inline
def chain_after(board: Board, point: int, color: int) -> tuple[int, int]:
    """The stones and packed pseudo-liberties of the chain that a move makes, before captures."""
    stones, liberties = 1, board["liberties"][point]
    friends = sides_with(board["shape"][point], color)
    while friends:
        liberties -= LIBERTY[point]
        if is_last_contact(board, point, friends):
            chain = board["chain"][side_point(point, friends)]
            stones += board["stones"][chain]
            liberties += board["liberties"][chain]
        friends &= friends - 1
    return stones, liberties


@kernel
def add_move(moves: Int16s, count: int, point: int) -> int:
    """Append `point` to the first `count` moves, unless it is among them or they fill the array."""
    for index in range(count):
        if moves[index] == point:
            return count
    if count == len(moves):
        return count
    moves[count] = point
    return count + 1


@kernel
def add_counter_captures(board: Board, start: int, moves: Int16s, count: int) -> int:
    """Append the moves that capture a neighbour of the chain at `start`, and return the count."""
    enemy = opponent(board["color"][start])
    stone = start
    while True:
        enemies = sides_with(board["shape"][stone], enemy)
        while enemies:
            liberties = liberties_at(board, side_point(stone, enemies))
            if at_most_one(liberties):
                count = add_move(moves, count, sole_liberty(liberties))
            enemies &= enemies - 1
        stone = board["next"][stone]
        if stone == start:
            return count
