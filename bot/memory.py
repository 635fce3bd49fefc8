"""Giving memory back. glibc keeps what refits and pictures have freed, unless told otherwise."""

import asyncio
import ctypes
import platform
from functools import cache

from engine.collector import collect_what_was_set_aside
from engine.periods import DAY

RETURNED_EVERY = 30  # seconds
_M_ARENA_MAX = -8


def share_one_heap() -> None:
    """Call before any thread starts; each would otherwise hoard free memory of its own."""
    if libc := _glibc():
        libc.mallopt(_M_ARENA_MAX, 1)


async def return_memory() -> None:
    while True:
        await asyncio.sleep(RETURNED_EVERY)
        await give_back()


async def give_back() -> None:
    if libc := _glibc():
        await asyncio.to_thread(libc.malloc_trim, 0)


async def collect_daily() -> None:
    while True:
        await asyncio.sleep(DAY)
        collect_what_was_set_aside()


@cache
def _glibc() -> ctypes.CDLL | None:
    return ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
