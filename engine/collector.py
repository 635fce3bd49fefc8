"""Python's cycle collector stops every thread while it walks a growing heap, again and again."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

# Walking this many objects takes a few hundredths of a second.
_MANY = 200_000


@contextmanager
def collector_paused() -> Iterator[None]:
    """For building a great many objects that form no cycles. Also a decorator."""
    was_running = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if gc.get_count()[0] > _MANY:
            set_aside()
        if was_running:
            gc.enable()


def set_aside() -> None:
    """Keep the collector off all that exists now. What is in no cycle is still freed as usual."""
    gc.freeze()


def collect_what_was_set_aside() -> None:
    """Free the few cycles that were set aside with the rest. It walks everything: do it seldom."""
    gc.unfreeze()
    gc.collect()
    set_aside()
