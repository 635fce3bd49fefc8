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
from typing import TypeVar

from engine.scale import Scale
from engine.taste import Community, Hints, Ratings
from engine.taste import ItemTable as Shelf

log = logging.getLogger(__name__)

Answer = TypeVar("Answer")
Change = Callable[[Community], None]
Source = Callable[[str], Awaitable[tuple[Scale, Ratings, Shelf, Hints]]]

# Above this many ratings, a provisional model answers until the full one is ready.
PROVISIONAL_ABOVE = 50_000
# Refit when a hundredth of the ratings are new, or any have waited this many seconds.
LONGEST_WAIT = 900
# Rest this many times as long as a fit took, which holds refitting to a tenth of one core.
REST = 10
RETRY_AFTER = 60


@dataclass
class _Model:
    community: Community | None = None
    # Changes that the community has yet to hear of.
    inbox: deque[Change] = field(default_factory=deque)
    # While a refit runs: the changes that its snapshot may have missed.
    missed: deque[Change] | None = None
    fitting: asyncio.Lock = field(default_factory=asyncio.Lock)
    changes: int = 0
    stale: bool = False
    fitted_at: float = 0.0
    rested_at: float = 0.0


class Tastes:
    """One worker thread owns every community, so the maths needs no locks."""

    def __init__(self, source: Source, algorithm: str, now: Callable[[], float]) -> None:
        self._source = source
        self._algorithm = algorithm
        self._now = now
        self._models: dict[str, _Model] = defaultdict(_Model)
        self._worker = ThreadPoolExecutor(1, thread_name_prefix="taste")
        self._closed = threading.Event()

    async def ask(self, domain: str, question: Callable[[Community], Answer]) -> Answer:
        model = self._models[domain]
        if model.community is None:
            async with model.fitting:
                if model.community is None:
                    await self._fit(domain, hurry=True)
        community, inbox = model.community, model.inbox
        assert community is not None

        def answer() -> Answer:
            _deliver(inbox, community)
            return question(community)

        return await asyncio.get_running_loop().run_in_executor(self._worker, answer)

    def tell(self, domain: str, change: Change, weight: int = 1) -> None:
        """Pass on a change that is already on disk. It counts in the very next answer."""
        model = self._models[domain]
        model.changes += weight
        if model.community is not None:
            model.inbox.append(change)
        if model.missed is not None:
            model.missed.append(change)

    async def catch_up(self, domain: str) -> None:
        """Wait until a model that is in use has heard of every change."""
        if self._models[domain].community is not None:
            await self.ask(domain, lambda _: None)

    def outdate(self, domain: str) -> None:
        """Have the next upkeep refit, however little has changed."""
        self._models[domain].stale = True

    async def refit(self, domain: str, *, hurry: bool = False) -> None:
        async with self._models[domain].fitting:
            await self._fit(domain, hurry)

    async def refit_all(self) -> None:
        """Start again from the database, after changes too sweeping to pass on one by one."""
        for domain, model in list(self._models.items()):
            if model.community or model.fitting.locked():
                await self.refit(domain, hurry=True)

    async def upkeep(self) -> None:
        """Refit whatever is due. A failed fit leaves the model before it in service."""
        for domain, model in list(self._models.items()):
            if model.community is None or model.fitting.locked():
                continue
            size = await self.ask(domain, lambda community: community.size)
            waited = self._now() - model.fitted_at > LONGEST_WAIT
            worthwhile = model.changes > size / 100 or (model.changes and waited)
            if (model.stale or worthwhile) and self._now() >= model.rested_at:
                try:
                    await self.refit(domain)
                except Exception:
                    log.exception("Refitting %s failed; the previous model still answers", domain)

    def close(self) -> None:
        """A refit that is under way gives up at its next step."""
        self._closed.set()
        self._worker.shutdown()

    def _carry_on(self, *_: int) -> None:
        if self._closed.is_set():
            raise asyncio.CancelledError

    async def _fit(self, domain: str, hurry: bool) -> None:
        model = self._models[domain]
        missed = model.missed = deque()
        model.changes, model.stale = 0, False
        started = time.perf_counter()
        try:
            scale, ratings, shelf, hints = await self._source(domain)
            large = len(ratings.scores) > PROVISIONAL_ABOVE
            quick = large and hurry

            def fit() -> Community:
                fitted = Community.fit(
                    scale,
                    ratings,
                    shelf,
                    hints,
                    self._algorithm,
                    quick=quick,
                    progress=self._carry_on,
                )
                _deliver(missed, fitted)
                return fitted

            community = await _on_own_thread(fit, giving_way=large and not hurry)
        except BaseException:
            model.stale, model.rested_at = True, self._now() + RETRY_AFTER
            raise
        finally:
            model.missed = None
        took = time.perf_counter() - started
        model.community, model.inbox = community, missed
        model.stale |= quick
        model.fitted_at = self._now()
        model.rested_at = model.fitted_at + (0 if quick else REST * took)
        log.log(
            logging.INFO if took > 1 else logging.DEBUG,
            "Fitted %s%s to %d ratings in %.1f s",
            domain,
            " provisionally" if quick else "",
            len(ratings.scores),
            took,
        )


def _on_own_thread(fit: Callable[[], Community], *, giving_way: bool) -> Awaitable[Community]:
    """A fit that nobody is waiting for gives way to members, where threads have a priority."""
    lower = partial(os.nice, 10) if sys.platform == "linux" and giving_way else None
    thread = ThreadPoolExecutor(1, "fit", initializer=lower)
    fitted = asyncio.get_running_loop().run_in_executor(thread, fit)
    thread.shutdown(wait=False)
    return fitted


def _deliver(changes: deque[Change], community: Community) -> None:
    while changes:
        changes.popleft()(community)
