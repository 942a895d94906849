"""Benson's unconditional life: what a side keeps even if it always passes.

A *region* is a connected set of points without the side's stones. It is *vital* to a chain that
touches all its empty points. Chains with fewer than two vital regions are dropped, along with the
regions that they touch, until none is left to drop.
"""

from typing import Annotated, Any

import numpy as np

from gopher.board.chains import add_move
from gopher.board.layout import (
    EDGE,
    EMPTY,
    MAX_AREA,
    POINTS,
    Board,
    opponent,
    points_end,
    side_point,
    sides_with,
)
from gopher.board.scoring import UNSEEN, flood
from gopher.jit.kernel import Int8s, Int16s, inline, kernel

REGION = np.dtype(
    [
        ("start", "i2"),  # of its points, in `members`
        ("end", "i2"),
        ("vital_count", "i2"),
        ("vital", "i2", 4),  # the chains that it is vital to
        ("kept", "i2"),
    ]
)
Region = Annotated[Any, REGION]
LIFE = np.dtype(
    [
        ("regions", REGION, MAX_AREA // 2 + 1),
        ("members", "i2", MAX_AREA),
        ("eyes", "i2", POINTS),  # by chain: its vital regions that are still kept
        ("seen", "i1", POINTS),
    ],
    align=True,
)
Life = Annotated[Any, LIFE]


@inline
def find_vital(board: Board, color: int, points: Int16s, vital: Int16s, suicide: bool) -> int:
    """List the chains that a region is vital to. Suicide could empty any point, so all count."""
    count = -1
    for point in points:
        if board["color"][point] != EMPTY and not suicide:
            continue
        known, count = count, 0
        sides, shared = sides_with(board["shape"][point], color), 0
        while sides:
            chain = board["chain"][side_point(point, sides)]
            sides &= sides - 1
            if known < 0:
                count = add_move(vital, count, chain)
            for index in range(known):
                shared |= (vital[index] == chain) << index
        for index in range(known):
            vital[count] = vital[index]
            count += shared >> index & 1
        if count == 0:
            break
    return max(count, 0)


@inline
def find_regions(board: Board, color: int, life: Life, suicide: bool) -> int:
    seen, members = life["seen"], life["members"]
    for point in range(POINTS):
        seen[point] = UNSEEN * ((board["color"][point] != color) & (board["color"][point] != EDGE))
    count = used = 0
    for point in range(points_end(board)):
        if seen[point] == UNSEEN:
            region, end = life["regions"][count], used + flood(seen, point, members[used:])
            region["start"], region["end"], region["kept"] = used, end, 1
            vital = region["vital"]
            region["vital_count"] = find_vital(board, color, members[used:end], vital, suicide)
            count, used = count + 1, end
    return count


@inline
def has_mortal_wall(board: Board, color: int, life: Life, region: Region) -> bool:
    for point in life["members"][region["start"] : region["end"]]:
        sides = sides_with(board["shape"][point], color)
        while sides:
            if life["eyes"][board["chain"][side_point(point, sides)]] < 2:
                return True
            sides &= sides - 1
    return False


@inline
def drop_mortals(board: Board, color: int, life: Life, count: int) -> None:
    life["eyes"][:] = 0
    for number in range(count):
        region = life["regions"][number]
        for index in range(region["vital_count"]):
            life["eyes"][region["vital"][index]] += 1
    dropped = True
    while dropped:
        dropped = False
        for number in range(count):
            region = life["regions"][number]
            if region["kept"] and has_mortal_wall(board, color, life, region):
                region["kept"] = 0
                for index in range(region["vital_count"]):
                    life["eyes"][region["vital"][index]] -= 1
                    dropped = True


@kernel
def claim_area(board: Board, color: int, life: Life, suicide: bool, owners: Int8s) -> None:
    """Mark for `color` its pass-alive territory, and the unmarked points that only it surrounds."""
    count = find_regions(board, color, life, suicide)
    if count == 1 and life["regions"][0]["end"] == board["size"] * board["size"]:
        return  # it has no stones
    drop_mortals(board, color, life, count)
    for number in range(count):
        region = life["regions"][number]
        points = life["members"][region["start"] : region["end"]]
        invaded, inner = False, 0  # two points away from the wall could make two eyes
        for point in points:
            invaded |= board["color"][point] == opponent(color)
            inner += not sides_with(board["shape"][point], color)
            if invaded and (inner > 1 or not region["kept"]):
                break
        else:
            for point in points:
                if region["kept"] or owners[point] == EMPTY:
                    owners[point] = color
    for point in range(points_end(board)):
        if board["color"][point] == color and life["eyes"][board["chain"][point]] >= 2:
            owners[point] = color
