"""A thread that does the event loop's jobs, one after another."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple, TypeVar

Result = TypeVar("Result")

# Seconds for which finished jobs wait for the rest of their batch, unless one of those is slow.
_HELD_FOR = 0.005


class _Job(NamedTuple):
    work: Callable[[], Any]
    answer: asyncio.Future[Any]


class _Outcome(NamedTuple):
    answer: asyncio.Future[Any]
    result: Any
    failure: BaseException | None


class Worker:
    """Jobs that arrive together cross over together: waking a thread costs more than most do."""

    def __init__(self, name: str) -> None:
        self._thread = ThreadPoolExecutor(1, name)
        self._waiting: list[_Job] = []

    def run(self, work: Callable[[], Result]) -> asyncio.Future[Result]:
        loop = asyncio.get_running_loop()
        if not self._waiting:
            loop.call_soon(self._hand_over, loop)
        self._waiting.append(job := _Job(work, loop.create_future()))
        return job.answer

    def close(self) -> None:
        """Waits for the jobs that the thread has been given."""
        self._thread.shutdown()

    def _hand_over(self, loop: asyncio.AbstractEventLoop) -> None:
        jobs, self._waiting = self._waiting, []
        try:
            self._thread.submit(_work_through, jobs, loop)
        except RuntimeError as closed:
            _report([_Outcome(job.answer, None, closed) for job in jobs])


def _work_through(jobs: list[_Job], loop: asyncio.AbstractEventLoop) -> None:
    outcomes, due = [], time.monotonic() + _HELD_FOR
    for work, answer in jobs:
        try:
            if not answer.cancelled():
                outcomes.append(_Outcome(answer, work(), None))
        except BaseException as error:
            outcomes.append(_Outcome(answer, None, error))
        if (now := time.monotonic()) > due or answer is jobs[-1].answer:
            loop.call_soon_threadsafe(_report, outcomes)
            outcomes, due = [], now + _HELD_FOR


def _report(outcomes: list[_Outcome]) -> None:
    for answer, result, failure in outcomes:
        if answer.cancelled():
            continue
        if failure is None:
            answer.set_result(result)
        elif isinstance(failure, StopIteration):  # which a future refuses to hold
            answer.set_exception(RuntimeError(failure))
        else:
            answer.set_exception(failure)
