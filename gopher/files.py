"""Reading and writing users' files. Every failure is a ValueError that names the file."""

import bz2
import difflib
import gzip
import hashlib
import io
import lzma
import os
import shutil
import threading
import tomllib
import zlib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

COMPRESSIONS: dict[str, Any] = {".xz": lzma, ".gz": gzip, ".bz2": bz2}


@contextmanager
def naming(path: str | Path) -> Iterator[None]:
    """Say in any error that it is about `path`."""
    try:
        yield
    except (OSError, ValueError, RecursionError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise ValueError(f"{path}: {getattr(error, 'strerror', None) or error}") from None


def _compression(path: str | Path) -> Any:
    return COMPRESSIONS.get(Path(path).suffix.lower())


def path_from(folder: Path, name: str) -> Path:
    """A path as it is typed in a file in that folder."""
    return folder / os.path.expanduser(name)  # noqa: PTH111 - Path's raises for an unknown user


def read_start(path: str | Path, count: int) -> bytes:
    """At most so many bytes of a file, unpacked if its name says that it is compressed."""
    if Path(path).is_fifo() or Path(path).is_char_device():
        raise ValueError("not a regular file")  # reading it might never end
    with (_compression(path) or io).open(path, "rb") as file:
        return file.read(count)


def read_limited(path: str | Path, megabytes: int) -> bytes:
    data = read_start(path, (megabytes << 20) + 1)
    if len(data) > megabytes << 20:
        raise ValueError(f"larger than the limit of {megabytes} MB")
    return data


def digest_of(path: str | Path) -> str:
    with naming(path), Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def check_version(stated: object, version: int) -> None:
    if stated != version:
        raise ValueError(f"it is in version {stated!r} of the format, and gopher reads {version}")


def read_toml(path: str | Path, version: int) -> dict[str, Any]:
    """The file's table, less the optional `version` of its format."""
    with naming(path):
        table = tomllib.loads(read_limited(path, 1).decode("utf-8-sig"))
        check_version(table.pop("version", version), version)
        return table


def key_for(name: str) -> str:
    """A Python name as options and TOML keys spell it."""
    return name.rstrip("_").replace("_", "-")


def known_key(key: str, names: Collection[str]) -> str:
    """The name that a key stands for, in either spelling."""
    by_key = {key_for(name): name for name in names}
    if key_for(key) not in by_key:
        close = difflib.get_close_matches(key_for(key).lower(), by_key, 1)
        hint = f"; did you mean {close[0]!r}?" if close else f"; there are {', '.join(by_key)}"
        raise ValueError(f"unknown setting {key!r}{hint}")
    return by_key[key_for(key)]


def check_writable(path: Path, inputs: Collection[Path]) -> None:
    """For a long job to fail before its work rather than after, and never to replace its input."""
    if not os.access(path.parent, os.W_OK) or not path.parent.is_dir():
        raise ValueError(f"{path.parent} is not a folder that can be written to")
    if path.exists() and any(path.samefile(file) for file in inputs if file.exists()):
        raise ValueError(f"{path} is one of the inputs")
    if path.exists() and not os.access(path, os.W_OK):
        raise ValueError(f"{path} is read-only")


@contextmanager
def claiming(folder: Path) -> Iterator[None]:
    """Make a long job's folder if need be, and keep other runs out of it."""
    from filelock import FileLock, Timeout  # the handshake imports this module

    folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(folder / ".lock").acquire(timeout=0)
    except Timeout:
        raise ValueError(f"{folder} is in use by another run") from None
    with lock:
        yield


def write_atomically(path: str | Path, content: str | bytes) -> None:
    """Whatever happens, the file has either its old content or all of the new."""
    with naming(path):
        target = Path(path).resolve()
        if target.exists() and not target.is_file():
            raise ValueError("not a regular file")
        if target.exists() and not os.access(target, os.W_OK):
            raise ValueError("it is read-only")
        data = content.encode(errors="replace") if isinstance(content, str) else content
        partial = target.with_name(f".gopher-{os.getpid()}-{threading.get_ident()}.partial")
        try:
            with partial.open("wb") as file:
                if target.exists():
                    shutil.copymode(target, partial)
                file.write(_compression(path).compress(data) if _compression(path) else data)
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
