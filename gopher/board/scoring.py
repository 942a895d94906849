"""Who owns each point: +1 for Black, -1 for White and 0 for neither."""

from gopher.board.layout import BLACK, EDGE, EMPTY, POINTS, SIDES, WHITE, Board, sides_with
from gopher.jit.kernel import Int8s, Int16s, entry, inline

UNSEEN = 2


@inline
def flood(marks: Int8s, start: int, region: Int16s) -> int:
    """List and zero the UNSEEN marks that are connected to `start`, and return their number."""
    region[0], marks[start] = start, 0
    found, visited = 1, 0
    while visited < found:
        for step in SIDES:
            point = region[visited] + step
            if marks[point] == UNSEEN:
                region[found], marks[point] = point, 0
                found += 1
        visited += 1
    return found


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
            found, touched = flood(owners, start, region), 0
            for index in range(found):
                for step in SIDES:
                    if colors[region[index] + step] != EDGE:
                        touched |= colors[region[index] + step]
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
