"""Where compiled kernels are kept."""

import atexit
import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

import numba
import platformdirs

FOLDER_VARIABLE = "GOPHER_CACHE_DIR"
KERNEL_PACKAGES = ("jit", "board", "policy", "net", "search", "book", "lab")


@cache
def cache_root() -> Path:
    """The user's cache folder or, when that cannot be written, one that lasts for this run."""
    root = Path(os.environ.get(FOLDER_VARIABLE) or platformdirs.user_cache_dir("gopher-go"))
    try:
        root.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=root).close()
    except OSError:
        root = Path(tempfile.mkdtemp(prefix="gopher-"))
        atexit.register(shutil.rmtree, root, ignore_errors=True)
    return root


def start_sharing_cache(module: str, *arguments: object) -> subprocess.Popen[bytes]:
    """Run one of gopher's modules in another process, with its output piped."""
    variables = {FOLDER_VARIABLE: str(cache_root()), "PYTHONPATH": os.pathsep.join(sys.path)}
    return subprocess.Popen(
        [sys.executable, "-P", "-m", module, *map(str, arguments)],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | variables,
    )


@cache
def kernel_folder() -> Path:
    """A folder named for all kernel sources, since numba misses edits to a callee's file."""
    digest = hashlib.sha256(
        f"{sys.version} {numba.__version__} {numba.config.BOUNDSCHECK}".encode()
    )
    for package in KERNEL_PACKAGES:
        for source in sorted((Path(__file__).parents[1] / package).glob("*.py")):
            digest.update(source.read_bytes())
    folder = cache_root() / f"kernels-{digest.hexdigest()[:16]}"
    folder.mkdir(parents=True, exist_ok=True)
    return folder
