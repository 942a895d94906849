"""Tactical knowledge that rollouts and priors share: self-atari, nakade and short liberties."""

from gopher.board.chains import (
    COUNT_MASK,
    add_counter_captures,
    add_move,
    at_most_one,
    captures,
    chain_after,
    empty_sides,
    liberties_at,
    liberties_without,
    sides_in_atari,
    sole_liberty,
    two_liberties,
)
from gopher.board.layout import (
    EMPTY,
    LIBERTY,
    NO_POINT,
    SIDES,
    Board,
    opponent,
    side_point,
    sides_with,
)
from gopher.board.notation import STRIDE
from gopher.jit.kernel import Int16s, inline, kernel

MAX_NAKADE = 6  # a larger eye space always lives


@inline
def size_class(stones: int) -> int:
    return int(stones > 1) + int(stones > 2) + int(stones > 4)


@inline
def chain_class(board: Board, stone: int) -> int:
    return size_class(board["stones"][board["chain"][stone]])


@inline
def self_atari_stones(board: Board, point: int, color: int) -> int:
    """How many stones a move leaves in atari while capturing nothing; 0 if it is safe."""
    if empty_sides(board, point) >= 2:
        return 0
    stones, liberties = chain_after(board, point, color)
    return stones if at_most_one(liberties) and not captures(board, point, color) else 0


@inline
def is_needless_connection(board: Board, point: int, color: int) -> bool:
    """Whether a move fills a false eye with nothing in atari. In a seki that would be fatal."""
    shape = board["shape"][point]
    if sides_with(shape, EMPTY) | sides_with(shape, opponent(color)):
        return False
    return not sides_with(shape, color) & sides_in_atari(board, point)


@kernel
def gather(board: Board, start: int, color: int, region: Int16s) -> int:
    """List `start` and the points of `color` connected to it, stopping once past MAX_NAKADE."""
    region[0] = start
    count, visited = 1, 0
    while visited < count <= MAX_NAKADE:
        sides = sides_with(board["shape"][region[visited]], color)
        while sides:
            count = add_move(region, count, side_point(region[visited], sides))
            sides &= sides - 1
        visited += 1
    return count


@kernel
def vital_point(region: Int16s, count: int) -> int:
    """The point that reduces an eye space to one eye, or NO_POINT if the space lives anyway.

    In each killing shape, one point touches all the others, but for the far corner of a square.
    """
    centre, most, contacts = NO_POINT, 0, 0
    for index in range(count):
        touching = 0
        for other in range(count):
            distance = abs(region[index] - region[other])
            touching += (distance == 1) | (distance == STRIDE)
        contacts += touching
        if touching > most:
            centre, most = region[index], touching
    has_square = contacts == 2 * count
    return centre if most + has_square == count - 1 else NO_POINT


@kernel
def nakade_point(board: Board, start: int, color: int, region: Int16s) -> int:
    """The vital point of the small space at the empty `start`, if `color` alone encloses it."""
    count = gather(board, start, EMPTY, region)
    if not 3 <= count <= MAX_NAKADE:
        return NO_POINT
    for index in range(count):
        if sides_with(board["shape"][region[index]], opponent(color)):
            return NO_POINT
    return vital_point(region, count)


@inline
def list_nakades(board: Board, moves: Int16s, region: Int16s) -> int:
    """List the vital points of the eye spaces that the last move closed or emptied."""
    last, color, count = board["last"], board["to_move"], 0
    spaces = sides_with(board["shape"][last], EMPTY)
    while spaces:
        start = side_point(last, spaces)
        if board["vacated"][start] and not sides_with(board["shape"][start], color):
            point = nakade_point(board, start, opponent(color), region)
            if point != NO_POINT:
                count = add_move(moves, count, point)
        spaces &= spaces - 1
    return count


@kernel
def is_nakade_sacrifice(board: Board, point: int, color: int, region: Int16s) -> bool:
    """Whether a self-atari kills: it fills an eye space with a dead shape, and nothing is outside.

    Any other self-atari of several stones only loses them, or breaks a seki.
    """
    count = gather(board, point, color, region)
    if count > MAX_NAKADE or vital_point(region, count) == NO_POINT:
        return False
    last_liberty = sole_liberty(chain_after(board, point, color)[1])
    for index in range(count):
        enemies = sides_with(board["shape"][region[index]], opponent(color))
        while enemies:
            others = liberties_without(board, side_point(region[index], enemies), point)
            if others != (others & COUNT_MASK) * LIBERTY[last_liberty]:
                return False
            enemies &= enemies - 1
    return True


@inline
def is_waste(board: Board, point: int, color: int, region: Int16s) -> bool:
    """Whether a legal move throws stones away. A lone throw-in or a nakade does not."""
    stones = self_atari_stones(board, point, color)
    return stones > 1 and not is_nakade_sacrifice(board, point, color, region)


@kernel
def add_rescues(board: Board, stone: int, moves: Int16s, count: int) -> int:
    """Append the moves that take the chain at `stone` out of atari."""
    liberty = sole_liberty(liberties_at(board, stone))
    if not self_atari_stones(board, liberty, board["color"][stone]):
        count = add_move(moves, count, liberty)
    return add_counter_captures(board, stone, moves, count)


@kernel
def gains_liberties(board: Board, stone: int, liberty: int) -> bool:
    """Whether a chain with two liberties would have more after extending at `liberty`."""
    color, chain = board["color"][stone], board["chain"][stone]
    gained = 0
    for step in SIDES:
        point = liberty + step
        if board["color"][point] == EMPTY:
            gained += liberties_without(board, stone, point) == board["liberties"][chain]
        elif board["color"][point] == color and board["chain"][point] != chain:
            others = liberties_without(board, point, liberty)
            gained += int(others != 0) + int(not at_most_one(others))
    return gained >= 2


@kernel
def add_liberty_fights(board: Board, stone: int, moves: Int16s, count: int) -> int:
    """For a chain with two liberties, append the one it can run through: both sides want it."""
    first, second = two_liberties(board, stone)
    if first == NO_POINT:
        return count
    by_first, by_second = (
        gains_liberties(board, stone, first),
        gains_liberties(board, stone, second),
    )
    if by_first == by_second:
        return count  # either serves, or neither does
    return add_move(moves, count, first if by_first else second)
