"""Decides which names, words and figures each viewer is shown.

Ratings inform everyone. Words stay in the servers that they came from, and a member's name and
scores are shown only where they chose to be open. Nobody tells the bot that a member has left, so
Discord is asked before their name or words are shown.
"""

import asyncio
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from itertools import islice
from typing import NamedTuple, TypeVar

import numpy as np

from engine.catalogue.item import Item
from engine.errors import NotAllowed, RingoError
from engine.service.access.viewer import Person, Viewer
from engine.service.state.models import Model
from engine.service.state.state import State
from engine.store import members
from engine.tallies import Sight
from engine.taste import Bools, Ints, SeenScores

Words = TypeVar("Words")


class Route(NamedTuple):
    """How something reaches a viewer: from a member, through any of these servers."""

    member: int
    servers: tuple[int, ...]


# The viewer's own words need no route, and nor do everyone's.
_DIRECT = Route(0, ())


class Visibility:
    def __init__(self, state: State) -> None:
        self._state = state
        # Each is keyed on memory's version, so that no answer outlives a change.
        self._owners_in = lru_cache(16)(self._find_owners_in)
        self._own = lru_cache(32)(self._find_own)
        self._known = lru_cache(32)(self._find_known)
        self._mask_of = lru_cache(64)(self._find_mask_of)

    # Servers and people

    def servers(self, viewer: Viewer) -> list[int]:
        """The servers whose words the viewer may be shown, the present one first."""
        memory = self._state.memory
        here = [viewer.server] if viewer.server else []
        member = memory.memberships.by_id.get(viewer.member)
        if viewer.public or not member:
            return here
        return here + sorted(member.servers.difference(here, memory.servers.left_at))

    def route(self, viewer: Viewer, author: int, review_of: Item | None = None) -> Route | None:
        """How a member's words, or their review of an item, may reach the viewer."""
        if self._is_silenced(viewer.server, author, review_of):
            return None
        members_of = self._state.memory.memberships.members_of
        servers = tuple(
            server
            for server in self.servers(viewer)
            if author in members_of[server] and not self._is_silenced(server, author, review_of)
        )
        return Route(author, servers) if servers else None

    def open_route(self, viewer: Viewer, member: int) -> Route | None:
        """How a member's name and scores may reach the viewer."""
        open_in, route = self._state.memory.memberships.open_in, self.route(viewer, member)
        showing = self._servers_showing_scores(viewer)
        servers = tuple(
            s for s in (route.servers if route else ()) if s in showing and member in open_in[s]
        )
        return Route(member, servers) if servers else None

    def route_through(self, viewer: Viewer, author: int, server: int) -> Route | None:
        """How words that were left in one server may reach the viewer."""
        route = self.route(viewer, author)
        return Route(author, (server,)) if route and server in route.servers else None

    async def open_name(self, viewer: Viewer, member: int) -> str:
        """Strangers and private members get one refusal, so that it reveals neither."""
        if name := await self.name_of(viewer, self.open_route(viewer, member)):
            return name
        raise RingoError("They have not chosen to be open here; /privacy is where they can.")

    async def meeting_place(
        self, viewer: Viewer, member: int, item: Item
    ) -> tuple[int, str] | None:
        """A server through which the viewer's words may reach a member, and their name there.

        One that has the item is preferred.
        """
        servers = self._servers_showing_scores(viewer)
        for server in sorted(servers, key=lambda one: not self.carrier(viewer, item, [one])):
            shared = member in self._state.memory.memberships.members_of[server]
            route = Route(member, (server,)) if shared else None
            if not self.is_blocked(server, viewer.member) and (
                name := await self.name_of(viewer, route)
            ):
                return server, name
        return None

    def is_open_to(self, viewer: Viewer, member: int) -> bool:
        """Whether the member is open here, going by recorded memberships alone."""
        open_in = self._state.memory.memberships.open_in
        return any(member in open_in[server] for server in self._servers_showing_scores(viewer))

    def is_outsider(self, member: int) -> bool:
        return member not in self._state.memory.memberships.by_id

    def is_blocked(self, server: int | None, member: int) -> bool:
        return member in self._state.memory.sanctions.blocked[server]

    def hides_review(self, server: int | None, author: int, item: Item) -> bool:
        memory = self._state.memory
        hidden = memory.sanctions.hidden_reviews.get((server, author))
        return bool(hidden and not hidden.isdisjoint(memory.catalogue.ids_of(item)))

    def check_welcome(self, viewer: Viewer) -> None:
        if self.is_blocked(viewer.server, viewer.member):
            raise NotAllowed("This server's moderators have blocked you from adding things here.")

    async def name_of(self, viewer: Viewer, route: Route | None) -> str | None:
        """The member's name in a server that they and the viewer are both still in."""
        for server in route.servers if route else ():
            assert route
            if await self.still_in(viewer, server) and (
                name := await self._call(viewer, server, route.member)
            ):
                return name
        return None

    async def person(self, viewer: Viewer, member: int | None) -> Person | None:
        """A member who acted openly, by their name in the viewer's server."""
        if not (known := self._state.memory.memberships.by_id.get(member or 0)):
            return None
        name = await self._call(viewer, viewer.server, known.id) if viewer.server else None
        return Person(known.account, name)

    async def still_in(self, viewer: Viewer, server: int) -> bool:
        return server == viewer.server or bool(await self._call(viewer, server, viewer.member))

    async def first_to_reach(
        self, viewer: Viewer, offered: Iterable[tuple[Words, Route | None]], count: int
    ) -> list[tuple[Words, str]]:
        """The first of these whose authors have not left, each with its author's name."""
        waiting = ((words, route) for words, route in offered if route)
        reaching: list[tuple[Words, str]] = []
        # Each round that falls short asks about twice as many, in case a crowd has left.
        at_once = count
        while len(reaching) < count and (tried := list(islice(waiting, at_once))):
            names = await asyncio.gather(*(self.name_of(viewer, route) for _, route in tried))
            reaching += ((w, name) for (w, _), name in zip(tried, names, strict=True) if name)
            at_once *= 2
        return reaching[:count]

    # Entries

    def knows(self, viewer: Viewer, item: Item) -> bool:
        """Whether the item is in the viewer's catalogue, going by recorded memberships alone."""
        hidden = self._state.memory.sanctions.hidden_items[viewer.server]
        if viewer.curating or (not hidden and _is_everyones(item)):
            return True
        return bool(self.catalogue_of(viewer)[item.id])

    def catalogue_of(self, viewer: Viewer) -> Bools:
        """`knows` for every item at once, as a mask indexed by id. It is shared: only read it."""
        memory = self._state.memory
        if viewer.curating:
            return memory.catalogue.survivors > 0
        own, here = self._own_id(viewer), viewer.server
        # Members whose own additions make no difference share one mask.
        brought_here = here and own in memory.memberships.members_of[here]
        if own not in memory.additions or (
            brought_here and not (self.is_blocked(here, own) or memory.sanctions.hidden_items[here])
        ):
            own = 0
        return self._known(memory.version, own, here, tuple(self.servers(viewer)))

    def added_by(self, member: int) -> Bools:
        """A mask, indexed by id, of the member's own additions."""
        return self._own(self._state.memory.version, member)

    def is_hidden(self, server: int | None, item: Item) -> bool:
        hidden = self._state.memory.sanctions.hidden_items[server]
        return item.id in hidden or bool(item.artist and item.artist.id in hidden)

    def carried(self, viewer: Viewer, item: Item) -> bool:
        """Whether the server that the viewer is in has the item, and not just the viewer."""
        return bool(viewer.server) and self.knows(viewer.channel, item)

    def carrier(self, viewer: Viewer, item: Item, among: Sequence[int] = ()) -> int | None:
        """The first of the viewer's servers, or of these, that has the item and may hear of it."""
        servers = among or self.servers(viewer)
        return next((s for s in servers if self.knows(Viewer(0, s), item)), None)

    def worded(self, viewer: Viewer, item: Item) -> Item:
        """The item in words that the viewer may read."""
        if viewer.curating or (_is_everyones(item) and not item.partners):
            return item
        artist = item.artist and self.worded(viewer, item.artist)
        several = item.wordings or len(self._state.memory.catalogue.merged(item)) > 1
        wording = item.wording
        if several and not item.confirmed and (found := self._sources(viewer)(item)):
            route, entry = found
            owner = route.member or self._own_id(viewer)
            wording = (entry.wordings or {}).get(owner, entry.wording)
        worded = item.worded(wording, artist)
        if not item.partners:
            return worded
        partners = (self.worded(viewer, by) for by in item.partners if self.knows(viewer, by))
        return replace(worded, partners=tuple(partners))

    def own_items(self, viewer: Viewer, item_ids: Iterable[int]) -> list[Item]:
        """Items that the viewer has an opinion on, which they may always get back to."""
        catalogue = self._state.memory.catalogue
        merged = catalogue.with_duplicates
        # Most entries read the same to everyone, and a library may hold tens of thousands.
        return [
            self.worded(viewer, item)
            if item.wordings
            or item.partners
            or item.id in merged
            or ((artist := item.artist) and (artist.wordings or artist.id in merged))
            else item
            for item in catalogue.each(item_ids)
        ]

    async def shown(self, viewer: Viewer, item_ids: Iterable[int]) -> dict[int, Item]:
        """Those of the items that reach the viewer, in the viewer's words, by id and in order."""
        ids, version = list(item_ids), None
        present: dict[Route, bool] = {_DIRECT: True}
        # Once an owner is found to have left, another may take their place.
        while version != self._state.memory.version:
            version = self._state.memory.version
            routes = self._routes(viewer, self._state.memory.catalogue.each(ids))
            if unasked := list(set().union(*routes.values()) - present.keys()):
                answers = await asyncio.gather(*(self._holds(viewer, route) for route in unasked))
                present.update(zip(unasked, answers, strict=True))
        absent = {route for route, there in present.items() if not there}
        reaching = (item.id for item, needed in routes.items() if absent.isdisjoint(needed))
        return {item.id: item for item in self.own_items(viewer, reaching)}

    # Figures

    def sight(self, viewer: Viewer, *, here: bool = False) -> Sight:
        """Whose scores the viewer's figures may use as they are. With `here`, one server's."""
        memory, servers = self._state.memory, tuple(self._servers_showing_scores(viewer))
        numbers, mask_of = memory.servers.numbers, partial(self._mask_of, memory.version)
        sight = Sight(
            0 if viewer.public else viewer.member,
            [numbers[server] for server in servers if server in numbers],
            open_to_them=mask_of(servers, True),
            open_anywhere=mask_of(None, True),
        )
        if not here:
            return sight
        if viewer.server is None:
            raise RingoError("A server's own chart can only be shown in that server.")
        return replace(sight, scope=(numbers.get(viewer.server, -1), mask_of(servers, False)))

    def seen(self, viewer: Viewer) -> Callable[[Model], SeenScores]:
        """The scores that predictions shown to the viewer may rest on, in a domain's model."""
        sight = self.sight(viewer)
        return lambda model: partial(model.tallies.seen, sight)

    def fellows(self, viewer: Viewer) -> Bools:
        """A mask, indexed by member, of those in the viewer's servers."""
        return self._mask_of(self._state.memory.version, tuple(self.servers(viewer)), False)

    @property
    def blur_secret(self) -> int:
        return int.from_bytes(self._state.memory.sanctions.secret[:8])

    def _servers_showing_scores(self, viewer: Viewer) -> list[int]:
        """In a server, its own open members; in a DM, those of every server that they share."""
        return [viewer.server] if viewer.server else self.servers(viewer)

    def _is_silenced(self, server: int | None, author: int, review_of: Item | None) -> bool:
        hidden = review_of is not None and self.hides_review(server, author, review_of)
        return hidden or self.is_blocked(server, author)

    def _own_id(self, viewer: Viewer) -> int:
        """What a blocked member added is not shown to a channel, even at their own request."""
        return (
            0 if viewer.public and self.is_blocked(viewer.server, viewer.member) else viewer.member
        )

    def _routes(self, viewer: Viewer, items: list[Item]) -> dict[Item, Sequence[Route]]:
        """For those of the items that the viewer knows, the owners through whom they do."""
        if viewer.curating or not items:
            return dict.fromkeys(items, ())
        known, source = self.catalogue_of(viewer), self._sources(viewer)

        def routes(item: Item) -> Sequence[Route]:
            needed = (source(one) for one in (item, *item.credits) if not one.confirmed)
            return [found[0] for found in needed if found]

        return {
            item: () if _is_everyones(item) and not item.partners else routes(item)
            for item in items
            if known[item.id]
        }

    def _sources(self, viewer: Viewer) -> Callable[[Item], tuple[Route, Item] | None]:
        """Through whom an unconfirmed entry reaches the viewer: it, or one merged into it."""
        memory, servers = self._state.memory, self.servers(viewer)
        own = self._own_id(viewer)

        def source(item: Item) -> tuple[Route, Item] | None:
            for entry in memory.catalogue.merged(item):
                if self.added_by(own)[entry.id]:
                    return _DIRECT, entry
                for server in servers:
                    owners = self._owners_in(memory.version, server, viewer.server)
                    if owner := owners.item(entry.id):
                        return Route(owner, (server,)), entry
            return None

        return source

    async def _holds(self, viewer: Viewer, route: Route) -> bool:
        if route.member < 0:  # the server itself keeps the name
            return await self.still_in(viewer, route.servers[0])
        return bool(await self.name_of(viewer, route))

    async def _call(self, viewer: Viewer, server: int, member_id: int) -> str | None:
        if not (member := self._state.memory.memberships.by_id.get(member_id)):
            return None
        try:
            name = await viewer.roll_call(server, member.account)
            if name is None and server in member.servers:
                await self._state.db.write(members.leave, member_id, server)
        except RingoError:
            return None
        return name

    def _find_own(self, _version: int, member: int) -> Bools:
        memory = self._state.memory
        own = np.zeros_like(memory.catalogue.confirmed)
        own[memory.additions.get(member, [])] = True
        return own

    def _find_owners_in(self, _version: int, server: int, seen_from: int | None) -> Ints:
        """By entry, one owner who brings it to this server, or 0."""
        memory = self._state.memory
        blocked = memory.sanctions.blocked
        able = memory.memberships.members_of[server] - blocked[server] - blocked[seen_from]
        able.add(-memory.servers.numbers.get(server, 0))
        owners = np.zeros_like(memory.catalogue.artists)
        # The same few long-standing members serve for most, so Discord is seldom asked.
        for owner in sorted(able & memory.additions.keys(), reverse=True):
            owners.put(memory.additions[owner], owner)
        owners[list(memory.sanctions.hidden_items[server])] = 0
        return owners

    def _find_known(
        self, version: int, own: int, here: int | None, servers: tuple[int, ...]
    ) -> Bools:
        memory = self._state.memory
        catalogue = memory.catalogue
        added = self._own(version, own).copy()
        for server in servers:
            added |= self._owners_in(version, server, here) != 0
        known = catalogue.confirmed.copy()
        known[catalogue.survivors[added]] = True
        # Hiding a duplicate says nothing against the entry that it is merged into.
        known[list(memory.sanctions.hidden_items[here])] = False
        known[0] = True
        known &= known[catalogue.artists]
        known[0] = known.flags.writeable = False
        return known

    def _find_mask_of(self, _version: int, servers: Sequence[int] | None, only_open: bool) -> Bools:
        """By member, those in these servers, or in any."""
        memberships = self._state.memory.memberships
        by_server = memberships.open_in if only_open else memberships.members_of
        ids = list(
            set().union(*(by_server[s] for s in (list(by_server) if servers is None else servers)))
        )
        mask = np.zeros(max(ids, default=0) + 2, np.bool_)
        mask[ids] = True
        return mask


def _is_everyones(item: Item) -> bool:
    return item.confirmed and (not item.artist or item.artist.confirmed)
