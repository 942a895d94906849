"""Finding records in files and folders, and getting them as SGF whatever their format."""

import os
from collections.abc import Iterable
from pathlib import Path

from gopher.files import COMPRESSIONS, read_limited
from gopher.records.encoding import EASTERN, decode
from gopher.records.servers import from_gib, from_ngf
from gopher.records.sgf_text import holds_a_game

_CONVERTERS = {".sgf": None, ".gib": from_gib, ".ngf": from_ngf}


def unpacked_name(path: str | Path) -> Path:
    """The file's name, without its folder or the suffix of any compression."""
    return Path(Path(path).stem if Path(path).suffix.lower() in COMPRESSIONS else Path(path).name)


def all_files_in(paths: Iterable[Path]) -> list[Path]:
    return [file for path in paths for file in files_in(path)]


def files_in(path: Path) -> list[Path]:
    """The file itself, or the records anywhere in a folder, except hidden ones."""
    files: list[Path] = []
    # What cannot be listed is taken as a file, so that reading it names the fault.
    for folder, inner, names in os.walk(path, onerror=lambda e: files.append(Path(e.filename))):
        inner[:] = [name for name in inner if name[0] != "."]
        known = (name for name in names if unpacked_name(name).suffix.lower() in _CONVERTERS)
        files.extend(Path(folder, name) for name in known if name[0] != ".")
    return sorted(files)


def read_sgf(path: str | Path, megabytes: int) -> str:
    data = read_limited(path, megabytes)
    convert = _CONVERTERS.get(unpacked_name(path).suffix.lower())
    text = convert(decode(data, EASTERN)) if convert else decode(data)
    if not holds_a_game(text):
        raise ValueError("it holds no SGF record")
    return text
