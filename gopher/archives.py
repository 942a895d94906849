"""Numbers in files: numpy archives that carry the version of their format."""

import io
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import numpy as np

from gopher.files import check_version, read_limited, write_atomically

MAX_MEGABYTES = 256  # unpacked


def write_arrays(path: str | Path, version: int, **arrays: Any) -> None:
    file = io.BytesIO()
    np.savez_compressed(file, version=version, **arrays)
    write_atomically(path, file.getvalue())


def read_arrays(path: str | Path, kind: str, version: int, *names: str) -> list[np.ndarray]:
    """The named arrays of a file that should be `kind`, such as "an opening book"."""
    file = io.BytesIO(read_limited(path, MAX_MEGABYTES))
    try:
        if sum(item.file_size for item in ZipFile(file).infolist()) > MAX_MEGABYTES << 20:
            raise OverflowError
        with np.lib.npyio.NpzFile(file, allow_pickle=False) as archive:
            stated = archive["version"].item()
            arrays = [np.asarray(archive[name]) for name in names] if stated == version else []
    except OverflowError, MemoryError:
        raise ValueError(f"larger than the limit of {MAX_MEGABYTES} MB") from None
    except Exception:  # zipfile, zlib and numpy have a dozen ways to say so
        raise ValueError(f"it is damaged, or not {kind}") from None
    check_version(stated, version)
    return arrays
