"""Loops compiled by Numba, and their cache."""

import hashlib
import os
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from filelock import FileLock

from biasvar.cache import cache_folder, is_writable
from biasvar.compiled.inlining import for_kernels
from biasvar.import_graph import sources

F = TypeVar("F", bound=Callable[..., Any])


@cache
def _cache_folder(module: str, options: str) -> Path | None:
    # Numba notices a change in a kernel's own file, but not in one that it calls.
    content = repr([sources(module), sources(__name__), options, numba.__version__])
    root = os.environ.get("NUMBA_CACHE_DIR") or cache_folder("biasvar")
    folder = Path(root, hashlib.sha256(content.encode()).hexdigest()[:16])
    return folder if is_writable(folder) else None


# Products may fuse with sums; nothing is reordered, and NaN and infinity keep their meaning.
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "fastmath": {"contract", "nsz"}}


def inner(function: F) -> F:
    """A function that only kernels call. It allocates nothing, so it counts no references."""
    return cast(F, for_kernels(function, forceinline=True, _nrt=False, **_OPTIONS))


def allocating(function: F) -> F:
    return cast(F, for_kernels(function, **_OPTIONS))


def kernel(signature: Any, **options: Any) -> Callable[[F], F]:
    """Compile now, or load from the cache. Of jobs that need the same kernel, one compiles."""

    def compile_once(function: F) -> F:
        folder = _cache_folder(function.__module__, repr(options))
        lock: AbstractContextManager[Any] = FileLock(folder / "lock") if folder else nullcontext()
        config: Any = numba.config
        users_folder, config.CACHE_DIR = config.CACHE_DIR, str(folder)
        try:
            compiled = numba.njit(cache=bool(folder), **_OPTIONS | options)(function)
        finally:
            config.CACHE_DIR = users_folder
        with lock:
            compiled.compile(signature)
        compiled.disable_compile()
        return cast(F, compiled)

    return compile_once
