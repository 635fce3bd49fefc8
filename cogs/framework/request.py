"""One request, whether it came as a command, a button or a line of text."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

from cogs.framework.outbox import Outbox
from cogs.framework.pending import Pending
from cogs.ui.card import Card
from cogs.ui.text import plain
from engine.catalogue.item import Item
from engine.domains import Domain
from engine.service.access.viewer import Viewer
from engine.service.ringo import Ringo


async def _unheard(*_: Card) -> None:
    """A typed request has no deadline to meet, and no message to show progress in."""


@dataclass(frozen=True, slots=True)
class Request:
    outbox: Outbox
    pending: "Pending[Screen]"
    viewer: Viewer
    account: int
    name: str
    channel: int
    domain: Domain
    # False where Ringo has commands but no bot user, so it cannot see reactions or send messages.
    resident: bool = True
    # The permissions that Ringo should have in this channel of a server, and does not.
    lacks: frozenset[str] = frozenset()
    # The message that holds the button or menu that was used.
    message: int = 0
    # What was ticked in a menu, and what was filled in on a form.
    chosen: Sequence[str] = ()
    answers: Mapping[str, Any] = field(default_factory=dict)
    # Before slow work: tell Discord that an answer is coming, or show how far it has got.
    defer: Callable[[], Awaitable[None]] = _unheard
    progress: Callable[[Card], Awaitable[None]] = _unheard

    @property
    def ringo(self) -> Ringo:
        return self.outbox.ringo

    @property
    def in_dm(self) -> bool:
        """In the member's DM with Ringo itself."""
        return self.resident and not self.viewer.server

    @property
    def open_here(self) -> bool:
        return self.viewer.server in self.ringo.members.open_in(self.viewer)

    @property
    def whom(self) -> str:
        """The member as a card speaks of them: by name in front of a channel."""
        return plain(self.name, 60) if self.viewer.public else "you"

    @property
    def whose(self) -> str:
        return f"{self.whom}'s" if self.viewer.public else "Your"

    def domain_of(self, item: Item) -> Domain:
        return self.ringo.domains[item.domain]

    def in_public(self) -> Self:
        """The same request, to be answered in front of the channel."""
        return replace(self, viewer=replace(self.viewer, public=True))

    def curating(self) -> Self:
        return replace(self, viewer=replace(self.viewer, curating=self.viewer.operator))

    def later(self, screen: "Screen", *, in_place: bool = True, quoting: bool = False) -> str:
        """A route to a next step that holds more than a custom id can, such as a review.

        One that is `quoting` other members is dropped as soon as anybody is erased.
        """
        domain, curating = self.domain, self.viewer.curating

        def resumed(request: Request) -> Awaitable[Card]:
            return screen(replace(request.curating() if curating else request, domain=domain))

        token = self.pending.keep(self.account, resumed, quoting)
        return f"{'=' if in_place else ''}held|{token}"


# Builds the answer to a request.
Screen = Callable[[Request], Awaitable[Card]]


def showing(card: Card) -> Screen:
    async def screen(_: Request) -> Card:
        return card

    return screen
