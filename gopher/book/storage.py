"""A book's file. No kernel is imported here, so a file is checked without slowing the handshake."""

from pathlib import Path

import numpy as np

from gopher.archives import read_arrays, write_arrays
from gopher.board.notation import MAX_SIZE, MIN_SIZE, coordinates
from gopher.files import naming

FORMAT_VERSION = 1
SHIPPED = sorted((Path(__file__).parents[1] / "data").glob("book-*.npz"))

# One move of one position. Results are for the player of the move.
ENTRY = np.dtype(
    [
        ("key", "<i8"),  # see `positions`
        ("size", "i1"),
        ("move", "<i2"),  # a point, with the board turned as for the key
        ("games", "<i4"),
        ("results", "<i4"),  # those of the games that have one, at an even komi
        ("wins", "<f4"),  # a draw is half
        ("share", "<f4"),  # of a search's visits, if the move was among its best
        ("value", "<f4"),  # the winning rate by search, or UNSEARCHED
    ]
)
FIELDS = ENTRY.names or ()
UNSEARCHED = -1


def write_entries(entries: np.ndarray, path: str | Path) -> None:
    # Field by field, since like numbers side by side pack better.
    write_arrays(path, FORMAT_VERSION, **{name: entries[name] for name in FIELDS})


def read_entries(path: str | Path) -> np.ndarray:
    with naming(path):
        columns = read_arrays(path, "an opening book", FORMAT_VERSION, *FIELDS)
        layouts = [(column.dtype, column.shape) for column in columns]
        if layouts == [(ENTRY[name], (columns[0].size,)) for name in FIELDS]:
            entries = np.asarray(np.rec.fromarrays(columns, dtype=ENTRY)).view(ENTRY)
            if _are_sound(entries):
                return entries
        raise ValueError("it is damaged, or not an opening book")


def _are_sound(entries: np.ndarray) -> bool:
    size, (column, row) = entries["size"], coordinates(entries["move"])
    ranges = [
        (MIN_SIZE, size, MAX_SIZE),
        (0, column, size - 1),
        (0, row, size - 1),
        (0, entries["results"], entries["games"]),
        (0, entries["wins"], entries["results"]),
        (0, entries["share"], 1),
        (UNSEARCHED, entries["value"], 1),
    ]
    return all(((low <= values) & (values <= high)).all() for low, values, high in ranges)
