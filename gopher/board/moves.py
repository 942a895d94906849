"""Playing a move: legality, joining, capture and ko."""

from gopher.board.chains import liberties_at, sides_in_atari
from gopher.board.layout import (
    AROUND,
    EMPTY,
    LIBERTY,
    NO_POINT,
    SIDES,
    ZOBRIST,
    Board,
    opponent,
    side_point,
    sides_with,
)
from gopher.board.notation import PASS
from gopher.jit.kernel import inline, kernel


@inline
def is_suicide(board: Board, point: int, color: int) -> bool:
    """Whether a stone on the empty `point` would capture nothing and have no liberty."""
    shape = board["shape"][point]
    if sides_with(shape, EMPTY):
        return False
    ataris = sides_in_atari(board, point)
    return not (sides_with(shape, color) & ~ataris | sides_with(shape, opponent(color)) & ataris)


@inline
def is_legal(board: Board, point: int) -> bool:
    """Whether the side to move may play on the empty `point`, leaving superko aside."""
    return point != board["ko"] and not is_suicide(board, point, board["to_move"])


@inline
def toggle_stone(board: Board, point: int, color: int) -> None:
    """Put a stone on, or take it off, the colours, the hash and its neighbours' shapes."""
    board["color"][point] ^= color
    board["hash"] ^= ZOBRIST[color][point]
    for direction in range(8):
        board["shape"][point - AROUND[direction]] ^= color << 2 * direction


@inline
def join_chains(board: Board, keeper: int, joiner: int) -> None:
    if board["stones"][keeper] < board["stones"][joiner]:
        keeper, joiner = joiner, keeper
    board["liberties"][keeper] += board["liberties"][joiner]
    board["stones"][keeper] += board["stones"][joiner]
    stone = joiner
    while True:
        board["chain"][stone] = keeper
        stone = board["next"][stone]
        if stone == joiner:
            break
    board["next"][keeper], board["next"][joiner] = board["next"][joiner], board["next"][keeper]


@inline
def place_stone(board: Board, point: int, color: int) -> None:
    """Put a stone on an empty point and join it to its friends. Nothing is captured."""
    toggle_stone(board, point, color)
    board["empty_count"] -= 1
    moved = board["empties"][board["empty_count"]]
    board["empties"][board["empty_index"][point]] = moved
    board["empty_index"][moved] = board["empty_index"][point]
    board["stones"][point] = 1
    board["next"][point] = point
    for step in SIDES:
        board["liberties"][board["chain"][point + step]] -= LIBERTY[point]
    friends = sides_with(board["shape"][point], color)
    while friends:
        theirs = board["chain"][side_point(point, friends)]
        if theirs != board["chain"][point]:
            join_chains(board, theirs, board["chain"][point])
        friends &= friends - 1


@kernel
def remove_chain(board: Board, start: int) -> None:
    """Capture the chain at `start`."""
    color, stones = board["color"][start], board["stones"][board["chain"][start]]
    board["lost"][color] += stones
    stone = start
    for _ in range(stones):
        toggle_stone(board, stone, color)
        board["chain"][stone] = stone
        board["liberties"][stone] = 0
        board["vacated"][stone] = 1
        board["empties"][board["empty_count"]] = stone
        board["empty_index"][stone] = board["empty_count"]
        board["empty_count"] += 1
        stone = board["next"][stone]
    for _ in range(stones):
        for step in SIDES:
            board["liberties"][board["chain"][stone + step]] += LIBERTY[stone]
        stone = board["next"][stone]


@kernel
def remove_captives(board: Board, point: int) -> None:
    """Capture what the stone at `point` has left without liberties: enemies, or else itself."""
    enemy = opponent(board["color"][point])
    empty_before = board["empty_count"]
    for step in SIDES:
        if board["color"][point + step] == enemy and liberties_at(board, point + step) == 0:
            remove_chain(board, point + step)
    if board["empty_count"] == empty_before + 1:
        taken = board["empties"][empty_before]
        if board["next"][point] == point and liberties_at(board, point) == LIBERTY[taken]:
            board["ko"] = taken
    elif liberties_at(board, point) == 0:
        remove_chain(board, point)


@kernel
def play(board: Board, point: int) -> None:
    """Play for the side to move, on an empty point or PASS. Legality is the caller's job."""
    color = board["to_move"]
    board["to_move"] = opponent(color)
    board["before_last"], board["last"] = board["last"], point
    board["ko"] = NO_POINT
    if point == PASS:
        board["passes"] += 1
        return
    board["passes"] = 0
    place_stone(board, point, color)
    # One branch for all four sides: a mispredicted one costs as much as placing the stone.
    breathless = False
    for step in SIDES:
        breathless |= (liberties_at(board, point + step) == 0) & (
            board["color"][point + step] != EMPTY
        )
    if breathless:
        remove_captives(board, point)


@kernel
def give_turn(board: Board, color: int) -> None:
    """Let `color` move next. Out of turn, no ko or pass of the other side's is pending."""
    if color != board["to_move"]:
        board["to_move"] = color
        board["ko"] = NO_POINT
        board["passes"] = 0
