"""Loops compiled by numba and cached for the user. A damaged or unwritable cache is only a delay.

Loading numba takes a moment, so import a module of compiled loops inside the function that needs it.
"""

import hashlib
import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba
import platformdirs

Function = Callable[..., Any]

inlined: Callable[[Function], Function] = numba.njit(error_model="numpy", forceinline=True)
"""For the helpers of a compiled function. Keep them in its file: only a change to that file renews the cache."""


def compiled(*signature: Any) -> Callable[[Function], Function]:
    """Compile the function now, for these argument types alone. Declare as read-only the arrays that may be."""
    jit: Callable[[Function], Any] = numba.njit(nogil=True, error_model="numpy")

    def compile_now(function: Function) -> Function:
        dispatcher = jit(function)
        with suppress(Exception):  # A fault in the code itself is raised again below.
            _compile_with_cache(dispatcher, signature)
        if not dispatcher.signatures:
            dispatcher = jit(function)
            dispatcher.compile(signature)
        dispatcher.disable_compile()
        return dispatcher  # type: ignore[no-any-return]

    return compile_now


def _compile_with_cache(dispatcher: Any, signature: tuple[Any, ...]) -> None:
    """numba would run damaged machine code, so the cache is used only if its checksum holds."""
    folder = _enable_cache(dispatcher)
    if not _checksum_file(folder).exists():
        shutil.rmtree(folder)
    dispatcher.compile(signature)
    if dispatcher.stats.cache_misses:
        _checksum_file(folder).touch()


def _enable_cache(dispatcher: Any) -> Path:
    """Give the function a folder of its own, never `__pycache__`: a read-only one hangs numba on Windows."""
    config: Any = numba.config
    before = config.CACHE_DIR, config.CACHE_LOCATOR_CLASSES
    root = Path(config.CACHE_DIR or platformdirs.user_cache_path("imbexplorer", appauthor=False) / "compiled")
    config.CACHE_DIR = str(root / f"{dispatcher.__module__}.{dispatcher.__name__}")
    config.CACHE_LOCATOR_CLASSES = "UserProvidedCacheLocator"
    try:
        dispatcher.enable_caching()
    finally:  # Other users of numba in this process keep their own cache.
        config.CACHE_DIR, config.CACHE_LOCATOR_CLASSES = before
    return Path(dispatcher.stats.cache_path)


def _checksum_file(folder: Path) -> Path:
    content = b"".join(path.read_bytes() for path in sorted(folder.glob("*.nb[ci]")))
    return folder / f"{hashlib.sha256(content).hexdigest()[:16]}.checksum"
