import asyncio
import threading
from functools import partial

import pytest

from engine.worker import Worker


@pytest.fixture
def worker():
    yield (made := Worker("test"))
    made.close()


async def test_jobs_run_in_order_and_each_gets_its_own_answer(worker):
    done = []

    def job(number):
        done.append(number)
        return 6 // number

    jobs = [worker.run(partial(job, number)) for number in (1, 0, 3)]
    first, failure, last = await asyncio.gather(*jobs, return_exceptions=True)
    assert (done, first, type(failure), last) == ([1, 0, 3], 6, ZeroDivisionError, 2)


async def test_a_job_that_was_given_up_on_is_skipped(worker):
    done, free = [], threading.Event()
    first, unwanted = worker.run(free.wait), worker.run(lambda: done.append("unwanted"))
    await asyncio.sleep(0)
    unwanted.cancel()
    free.set()
    assert await first
    await worker.run(lambda: done.append("later"))
    assert done == ["later"]


async def test_a_job_is_never_left_without_an_answer(worker):
    with pytest.raises(RuntimeError):
        await worker.run(iter(()).__next__)
    worker.close()
    with pytest.raises(RuntimeError):
        await worker.run(int)
