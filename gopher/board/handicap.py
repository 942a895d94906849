"""Where handicap stones go."""

from gopher.board.notation import VERTICES, coordinates, point_at


def most_fixed_stones(size: int) -> int:
    return 0 if size < 7 else 4 if size == 7 or size % 2 == 0 else 9


def fixed_handicap(size: int, count: int) -> list[str]:
    """The star points for `count` stones, as GTP lays them down."""
    if not 2 <= count <= most_fixed_stones(size):
        raise ValueError("invalid number of stones")
    low = 2 if size < 13 else 3
    middle, high = size // 2, size - 1 - low
    corners = [(low, low), (high, high), (low, high), (high, low)]
    sides = [(low, middle), (high, middle), (middle, low), (middle, high)]
    centre = [(middle, middle)] if count > 4 and count % 2 else []
    stars = (corners + sides)[: count - len(centre)] + centre
    return [VERTICES[point_at(*star)] for star in stars]


def free_handicap(size: int, count: int) -> list[str]:
    """The star points while they last; then each stone as far as can be from the rest."""
    if not 2 <= count < size * size:
        raise ValueError("invalid number of stones")
    fixed = min(count, most_fixed_stones(size))
    stones = fixed_handicap(size, fixed) if fixed else []
    # The edge repels too, but less than a stone, which draws stones to the third line.
    room = {
        point_at(column, row): (2 * min(column, row, size - 1 - column, size - 1 - row) + 0.5) ** 2
        for column in range(size)
        for row in range(size)
    }
    for index in range(count):
        if index == len(stones):
            stones.append(VERTICES[max(room, key=room.__getitem__)])
        taken = next(point for point in room if VERTICES[point] == stones[index])
        del room[taken]
        column, row = coordinates(taken)
        for point, space in room.items():
            x, y = coordinates(point)
            room[point] = min(space, (x - column) ** 2 + (y - row) ** 2)
    return stones
