"""Keeps each domain's model up to date, and keeps its arithmetic off the event loop."""

import asyncio
import logging
import os
import sys
import threading
import time
from collections import defaultdict, deque
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple, TypeVar

from engine.periods import DAY, is_waiting
from engine.service.state.backlog import Backlog
from engine.service.state.snapshots import Snapshot
from engine.tallies import Tallies
from engine.taste import Community
from engine.worker import Worker

log = logging.getLogger(__name__)


class Model(NamedTuple):
    """All that is worked out from one domain's ratings."""

    community: Community
    tallies: Tallies
    backlog: Backlog


Answer = TypeVar("Answer")
Change = Callable[[Model], None]
Source = Callable[[str], Awaitable[Snapshot]]

# Above this many ratings, a provisional model answers until the full one is ready.
PROVISIONAL_ABOVE = 50_000
# Refit when a hundredth of the ratings are new, or any have waited this many seconds.
LONGEST_WAIT = 900
# Rest this many times as long as a fit took, which holds refitting to a tenth of one core.
REST = 10
RETRY_AFTER = 60


@dataclass
class _Slot:
    model: Model | None = None
    # Changes that the model has yet to hear of.
    inbox: deque[Change] = field(default_factory=deque)
    # While a refit runs: the changes that its snapshot may have missed.
    missed: deque[Change] | None = None
    fitting: asyncio.Lock = field(default_factory=asyncio.Lock)
    changes: int = 0
    stale: bool = False
    fitted_at: float = 0.0
    rested_at: float = 0.0


class Models:
    """One worker thread owns every model, so the maths needs no locks."""

    def __init__(self, source: Source, algorithm: str, now: Callable[[], float]) -> None:
        self._source = source
        self._algorithm = algorithm
        self._now = now
        self._slots: dict[str, _Slot] = defaultdict(_Slot)
        self._worker = Worker("taste")
        self._closed = threading.Event()
        self._preparing: set[asyncio.Task[None]] = set()

    async def ask(self, domain: str, question: Callable[[Model], Answer]) -> Answer:
        slot = self._slots[domain]
        if slot.model is None:
            async with slot.fitting:
                if slot.model is None:
                    await self._fit(domain, hurry=True)
        model, inbox = slot.model, slot.inbox
        assert model is not None

        def answer() -> Answer:
            _deliver(inbox, model)
            return question(model)

        return await self._worker.run(answer)

    def prepare(self, domain: str) -> None:
        """In the background: fit the model if need be, and work off its backlog."""

        async def work() -> None:
            try:
                while await self.ask(domain, lambda model: model.backlog.work_off()):
                    pass
            except Exception:
                log.exception("Preparing %s failed; it is tried again at the next question", domain)

        self._preparing.add(task := asyncio.create_task(work()))
        task.add_done_callback(self._preparing.discard)

    def tell(self, domain: str, change: Change, weight: int = 1) -> None:
        """Pass on a change that is already on disk. It counts in the very next answer."""
        slot = self._slots[domain]
        slot.changes += weight
        if slot.model is not None:
            slot.inbox.append(change)
        if slot.missed is not None:
            slot.missed.append(change)

    async def catch_up(self) -> None:
        """Wait until the models that are in use have heard of every change."""
        for domain, slot in list(self._slots.items()):
            if slot.model and slot.inbox:
                await self.ask(domain, lambda _: None)

    def is_fitted(self, domain: str) -> bool:
        return self._slots[domain].model is not None

    def outdate(self, domain: str) -> None:
        """Have the next upkeep refit, however little has changed."""
        self._slots[domain].stale = True

    async def refit(self, domain: str, *, hurry: bool = False) -> None:
        async with self._slots[domain].fitting:
            await self._fit(domain, hurry)

    async def refit_all(self) -> None:
        """Start again from the database, after changes too sweeping to pass on one by one."""
        for domain, slot in list(self._slots.items()):
            if slot.model or slot.fitting.locked():
                await self.refit(domain, hurry=True)

    async def upkeep(self) -> None:
        """Refit whatever is due. A failed fit leaves the model before it in service."""
        for domain, slot in list(self._slots.items()):
            if slot.model is None or slot.fitting.locked():
                continue
            size = await self.ask(domain, lambda model: model.community.size)
            waited = not is_waiting(slot.fitted_at + LONGEST_WAIT, self._now(), LONGEST_WAIT)
            worthwhile = slot.changes > size / 100 or (slot.changes and waited)
            if (slot.stale or worthwhile) and not is_waiting(slot.rested_at, self._now(), DAY):
                try:
                    await self.refit(domain)
                except Exception:
                    log.exception("Refitting %s failed; the previous model still answers", domain)

    def close(self) -> None:
        """A refit that is under way gives up at its next step."""
        self._closed.set()
        for task in self._preparing:
            task.cancel()
        self._worker.close()

    def _carry_on(self, *_: int) -> None:
        if self._closed.is_set():
            raise asyncio.CancelledError

    async def _fit(self, domain: str, hurry: bool) -> None:
        slot = self._slots[domain]
        missed = slot.missed = deque()
        slot.changes, slot.stale = 0, False
        started = time.perf_counter()
        try:
            snapshot = await self._source(domain)
            size = len(snapshot.scores.items)
            large = size > PROVISIONAL_ABOVE
            quick = large and hurry

            def fit() -> Model:
                scale, scores, items, hints = snapshot
                community = Community.fit(
                    scale,
                    snapshot.ratings,
                    items,
                    hints,
                    self._algorithm,
                    quick=quick,
                    progress=self._carry_on,
                )
                fitted = Model(
                    community, Tallies(scores, community.distrusted()), Backlog(community)
                )
                _deliver(missed, fitted)
                while fitted.backlog.work_off():
                    pass
                return fitted

            model = await _on_own_thread(fit, giving_way=large and not hurry)
        except BaseException:
            slot.stale, slot.rested_at = True, self._now() + RETRY_AFTER
            raise
        finally:
            slot.missed = None
        took = time.perf_counter() - started
        slot.model, slot.inbox = model, missed
        if missed:
            self.prepare(domain)
        slot.stale |= quick
        slot.fitted_at = self._now()
        slot.rested_at = slot.fitted_at + (0 if quick else REST * took)
        log.log(
            logging.INFO if large or took > 1 else logging.DEBUG,
            "Fitted %s%s to %d ratings in %.1f s",
            domain,
            " provisionally" if quick else "",
            size,
            took,
        )


def _on_own_thread(fit: Callable[[], Model], *, giving_way: bool) -> Awaitable[Model]:
    """A fit that nobody is waiting for gives way to members, where threads have a priority."""
    lower = partial(os.nice, 10) if sys.platform == "linux" and giving_way else None
    thread = ThreadPoolExecutor(1, "fit", initializer=lower)
    fitted = asyncio.get_running_loop().run_in_executor(thread, fit)
    thread.shutdown(wait=False)
    return fitted


def _deliver(changes: deque[Change], model: Model) -> None:
    while changes:
        changes.popleft()(model)
