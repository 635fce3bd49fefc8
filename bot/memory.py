"""glibc keeps what refits and pictures have freed, unless it is told otherwise."""

import asyncio
import ctypes
import platform

RETURNED_EVERY = 30  # seconds
_M_ARENA_MAX = -8


def share_one_heap() -> None:
    """Call before any thread starts; each would otherwise hoard free memory of its own."""
    if libc := _glibc():
        libc.mallopt(_M_ARENA_MAX, 1)


async def return_memory() -> None:
    libc = _glibc()
    while libc:
        await asyncio.sleep(RETURNED_EVERY)
        await asyncio.to_thread(libc.malloc_trim, 0)


def _glibc() -> ctypes.CDLL | None:
    return ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
