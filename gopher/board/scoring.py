"""Who owns each point: +1 for Black, -1 for White and 0 for neither."""

from gopher.board.layout import BLACK, EDGE, EMPTY, POINTS, SIDES, WHITE, Board, sides_with
from gopher.jit.kernel import Int8s, Int16s, entry, inline

UNSEEN = 2


@entry
def count_area(colors: Int8s, owners: Int8s, region: Int16s) -> int:
    """Fill `owners` with every stone taken as alive, and return Black's lead before komi.

    An empty region belongs to a colour if it touches no other. `region` is scratch space.
    """
    for point in range(POINTS):
        color = colors[point]
        owners[point] = UNSEEN if color == EMPTY else int(color == BLACK) - int(color == WHITE)
    lead = 0
    for start in range(POINTS):
        if owners[start] == UNSEEN:
            region[0], owners[start] = start, 0
            found, visited, touched = 1, 0, 0
            while visited < found:
                for step in SIDES:
                    point = region[visited] + step
                    if owners[point] == UNSEEN:
                        region[found], owners[point] = point, 0
                        found += 1
                    elif colors[point] != EDGE:
                        touched |= colors[point]
                visited += 1
            for index in range(found):
                owners[region[index]] = int(touched == BLACK) - int(touched == WHITE)
        lead += int(owners[start])
    return lead


@inline
def final_owner(board: Board, point: int) -> int:
    """`count_area` for one point of a played-out board, where every empty point touches a stone."""
    color, shape = board["color"][point], board["shape"][point]
    black = (color == BLACK) | (color == EMPTY) & (sides_with(shape, BLACK) != 0)
    white = (color == WHITE) | (color == EMPTY) & (sides_with(shape, WHITE) != 0)
    return int(black) - int(white)
