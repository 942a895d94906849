import numpy as np

from gopher.board.layout import board_points
from gopher.board.notation import PASS
from gopher.train.lessons import Opinion, raid
from tests.helpers import from_diagram

DIVIDED = """
    . . . X O . . . .
    . . . X O . . . .
    . . . X O . . . .
    . . . X O . . . .
    . . . X O O O O O
    . . . X X X X X X
    . . . . . . . . .
    . . . . . . . . .
    . . . . . . . . .
"""


def test_a_raid_stays_in_the_other_sides_ground_and_is_sometimes_ignored():
    points, ownership = np.append(board_points(9), PASS), np.ones((9, 9))
    ownership[:5, 4:] = -1
    inside = {"black": [], "white": []}
    opinion = Opinion(points, np.zeros(82), ownership.ravel(), 0.0, 0.0)
    for seed in range(100):
        lesson = raid(from_diagram(DIVIDED), opinion, np.random.default_rng(seed))
        try:
            game = next(lesson)
            while True:
                for color, vertex in game.moves[-1:]:
                    inside[color].append(vertex[0] in "FGHJ" and vertex[1] in "6789")
                lesson.send(opinion)
        except StopIteration:
            pass
    assert np.mean(inside["black"]) > 0.8
    assert 0.2 < np.mean(inside["white"]) < 0.6
