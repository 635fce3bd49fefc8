import asyncio
import threading

import numpy as np
import pytest

from engine.scale import Scale
from engine.service.state.models import RETRY_AFTER, Models, Snapshot
from engine.tallies import Scores
from engine.taste import Community, Hints, ItemTable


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
        rated = Scores(one, one, one, 60 * one, 60 * one, one == 0, one == 1)
        hints = Hints(none, none, none.reshape(0, 2))
        return Snapshot(Scale(1, 7), rated, ItemTable.flat([1, 2]), hints)


@pytest.fixture
def source():
    return Source()


@pytest.fixture
async def models(source):
    models = Models(source, "ringo", lambda: source.now)
    assert await scores(models) == {1: 6}
    yield models
    models.close()


async def scores(models):
    return await models.ask("music", lambda model: model.community.scores(1))


async def test_a_rating_made_during_a_refit_counts_before_and_after_it(models, source):
    source.reading.clear()
    source.may_finish.clear()
    refit = asyncio.create_task(models.refit("music"))
    await source.reading.wait()
    models.tell("music", lambda model: model.community.rate(1, 2, 3))
    assert await scores(models) == {1: 6, 2: 3}
    source.may_finish.set()
    await refit
    assert await scores(models) == {1: 6, 2: 3}


async def test_a_failed_rebuild_is_tried_again_after_a_rest(models, source):
    source.failing = True
    with pytest.raises(OSError, match="unreadable"):
        await models.refit_all()
    source.failing = False
    await models.upkeep()
    assert (source.reads, await scores(models)) == (2, {1: 6})
    source.now += RETRY_AFTER
    await models.upkeep()
    assert source.reads == 3


async def test_closing_ends_a_refit_at_its_next_step(models, monkeypatch):
    begun, closed = threading.Event(), threading.Event()

    def fit(*_, progress, **__):
        begun.set()
        closed.wait()
        progress(1, 2)
        pytest.fail("the refit went on")

    monkeypatch.setattr(Community, "fit", fit)
    refit = asyncio.create_task(models.refit("music"))
    await asyncio.to_thread(begun.wait)
    models.close()
    closed.set()
    with pytest.raises(asyncio.CancelledError):
        await refit


async def test_scores_that_were_put_off_arrive_and_never_overtake_later_ones(models):
    members = range(2, 200)

    def change(model):
        model.backlog.rate_soon({member: {1: 2, 2: 2} for member in members})
        model.backlog.rate({2: {1: 7}})
        model.backlog.forget(3)

    def everyones(model):
        return {member: model.community.scores(member) for member in members}

    models.tell("music", change)
    early = await models.ask("music", everyones)
    assert (early[2], early[4]) == ({1: 7, 2: 2}, {})
    models.prepare("music")
    for _ in range(30):
        late = await models.ask("music", everyones)
    assert late == {member: {1: 2, 2: 2} for member in members} | {2: {1: 7, 2: 2}, 3: {}}
