"""Where compiled kernels are kept.

Numba's own cache misses an edit to a callee in another file, so the folder is keyed by the content
of every file that compiles anything.
"""

import hashlib
import platform
import sys
import tempfile
from functools import cache
from importlib.metadata import version
from pathlib import Path

from platformdirs import user_cache_path


@cache
def cache_folder() -> Path | None:
    """The folder for this version of the kernels, or None if it cannot be written."""
    package = Path(__file__).parent
    key = hashlib.sha256(f"{package} {sys.version} {version('numba')} {processor()}".encode())
    for path in sorted(package.rglob("*.py")):
        source = path.read_bytes()
        if b"\nfrom neatcore.jit import" in source or path.name in _KERNEL_INPUTS:
            key.update(source)
    folder = user_cache_path("neatlab") / "kernels" / key.hexdigest()[:16]
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return None
    return folder


# Files that compile nothing themselves, but whose types and constants the kernels take in.
_KERNEL_INPUTS = {"jit.py", "simd.py", "activations.py", "history.py", "settings.py", "state.py"}


def is_warm() -> bool:
    """Whether `warm_up` has compiled these kernels before."""
    folder = cache_folder()
    return folder is not None and (folder / "warm").exists()


def mark_warm() -> None:
    if folder := cache_folder():
        (folder / "warm").touch()


@cache
def processor() -> str:
    """The kind of processor that kernels are compiled for."""
    from llvmlite.binding import get_host_cpu_name

    return f"{platform.machine()} {get_host_cpu_name()}"
