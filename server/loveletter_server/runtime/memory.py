"""Keeping the process's size close to what it really holds."""

import ctypes
import platform

_M_MMAP_THRESHOLD = -3
_LARGE_BYTES = 1 << 19


def release_large_blocks_when_freed() -> None:
    """Otherwise glibc keeps the scratch space of a table's loading, for each thread that loads."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_MMAP_THRESHOLD, _LARGE_BYTES)
