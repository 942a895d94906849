"""Reading and writing users' files. Every failure is a ValueError that names the file."""

import os
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any


@contextmanager
def naming(path: str | Path) -> Iterator[None]:
    """Say in any error that it is about `path`."""
    try:
        yield
    except (OSError, ValueError, RecursionError) as error:
        raise ValueError(f"{path}: {getattr(error, 'strerror', None) or error}") from None


def read_limited(path: str | Path, megabytes: int) -> bytes:
    if Path(path).is_fifo() or Path(path).is_char_device():
        raise ValueError("not a regular file")  # reading it might never end
    with Path(path).open("rb") as file:
        data = file.read((megabytes << 20) + 1)
    if len(data) > megabytes << 20:
        raise ValueError(f"larger than the limit of {megabytes} MB")
    return data


def read_toml(path: str | Path, version: int) -> dict[str, Any]:
    """The file's table, less the optional `version` of its format."""
    with naming(path):
        table = tomllib.loads(read_limited(path, 1).decode("utf-8-sig"))
        if (stated := table.pop("version", version)) != version:
            raise ValueError(
                f"it is in version {stated!r} of the format, and gopher reads {version}"
            )
        return table


def write_atomically(path: str | Path, text: str) -> None:
    """Whatever happens, the file has either its old content or all of the new."""
    with naming(path):
        target = Path(path).resolve()
        if target.exists() and not target.is_file():
            raise ValueError("not a regular file")
        partial = target.with_name(f".gopher-{os.getpid()}.partial")
        try:
            partial.write_bytes(text.encode(errors="replace"))
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
