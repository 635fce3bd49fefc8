import asyncio
import threading

import numpy as np
import pytest

from engine.scale import Scale
from engine.service.state.models import RETRY_AFTER, Tastes
from engine.taste import Community, Hints, Ratings
from engine.taste import ItemTable as Shelf


class Source:
    """One member's rating of item 1, read as slowly or as badly as a test likes."""

    def __init__(self):
        self.now, self.reads, self.failing = 0, 0, False
        self.reading, self.may_finish = asyncio.Event(), asyncio.Event()
        self.may_finish.set()

    async def __call__(self, _):
        self.reads += 1
        self.reading.set()
        await self.may_finish.wait()
        if self.failing:
            raise OSError("unreadable")
        one, none = np.array([1]), np.empty(0, np.int64)
        ratings = Ratings(one, one, np.array([6], np.float32))
        return Scale(1, 7), ratings, Shelf.flat([1, 2]), Hints(none, none, none.reshape(0, 2))


@pytest.fixture
def source():
    return Source()


@pytest.fixture
async def tastes(source):
    tastes = Tastes(source, "ringo", lambda: source.now)
    assert await scores(tastes) == {1: 6}
    yield tastes
    tastes.close()


async def scores(tastes):
    return await tastes.ask("music", lambda taste: taste.scores(1))


async def test_a_rating_made_during_a_refit_counts_before_and_after_it(tastes, source):
    source.reading.clear()
    source.may_finish.clear()
    refit = asyncio.create_task(tastes.refit("music"))
    await source.reading.wait()
    tastes.tell("music", lambda taste: taste.rate(1, 2, 3))
    assert await scores(tastes) == {1: 6, 2: 3}
    source.may_finish.set()
    await refit
    assert await scores(tastes) == {1: 6, 2: 3}


async def test_a_failed_rebuild_is_tried_again_after_a_rest(tastes, source):
    source.failing = True
    with pytest.raises(OSError, match="unreadable"):
        await tastes.refit_all()
    source.failing = False
    await tastes.upkeep()
    assert (source.reads, await scores(tastes)) == (2, {1: 6})
    source.now += RETRY_AFTER
    await tastes.upkeep()
    assert source.reads == 3


async def test_closing_ends_a_refit_at_its_next_step(tastes, monkeypatch):
    begun, closed = threading.Event(), threading.Event()

    def fit(*_, progress, **__):
        begun.set()
        closed.wait()
        progress(1, 2)
        pytest.fail("the refit went on")

    monkeypatch.setattr(Community, "fit", fit)
    refit = asyncio.create_task(tastes.refit("music"))
    await asyncio.to_thread(begun.wait)
    tastes.close()
    closed.set()
    with pytest.raises(asyncio.CancelledError):
        await refit
