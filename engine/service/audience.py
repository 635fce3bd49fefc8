"""Ratings inform everyone, but names and words stay within the servers they came from."""

import asyncio
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from engine.catalogue.item import Item
from engine.errors import NotAllowed, RingoError
from engine.service.core import Core, Part
from engine.service.viewer import Person, Viewer

# Nobody tells the bot that a member has left, so it asks, and trusts the answer this long.
ROLL_CALL_KEPT = 60


class Audience(Part):
    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self._called: dict[tuple[int, int], tuple[float, asyncio.Future[str | None]]] = {}

    def knows(self, viewer: Viewer, item: Item) -> bool:
        """Whether the item is in the viewer's catalogue, going by recorded memberships alone."""
        if viewer.curating:
            return True
        if item.artist and not self.knows(viewer, item.artist):
            return False
        if item.id in self.circles.hidden_items[viewer.server]:
            return False
        return self._needs_no_route(viewer, item) or bool(self._routes(viewer, item))

    async def reaches(self, viewer: Viewer, item: Item) -> bool:
        """As `knows`, after confirming that whoever added the item has not left."""
        if not self.knows(viewer, item):
            return False
        if item.artist and not await self.reaches(viewer, item.artist):
            return False
        if viewer.curating or self._needs_no_route(viewer, item):
            return True
        for adder, servers in self._routes(viewer, item):
            if await self.name_of(viewer, adder, servers):
                return True
        return False

    def carried(self, viewer: Viewer, item: Item) -> bool:
        """Whether the server that the viewer is in has the item, and not just the viewer."""
        return bool(viewer.server) and self.knows(Viewer(0, viewer.server, viewer.roll_call), item)

    async def shown(self, viewer: Viewer, item_ids: Iterable[int]) -> dict[int, Item]:
        """Those of the items that reach the viewer, by id and in order."""
        items = self.catalogue.each(item_ids)
        return {item.id: item for item in items if await self.reaches(viewer, item)}

    def catalogue_of(self, viewer: Viewer) -> NDArray[np.bool_]:
        """`knows` for every item at once, as a mask indexed by id."""
        known = self.catalogue.confirmed()
        additions, circles = self.catalogue.additions, self.circles
        blocked_here = circles.blocked[viewer.server]
        for server in circles.servers(viewer):
            adders = (additions.keys() & circles.members_of[server]) - circles.blocked[server]
            added = np.zeros_like(known)
            added[np.frombuffer(b"".join(additions[m] for m in adders - blocked_here), "q")] = True
            added[self._hidden(server)] = False
            known |= added
        if not (viewer.public and viewer.member in blocked_here):
            known[np.array(additions.get(viewer.member, ()), np.int64)] = True
        known[self._hidden(viewer.server)] = False
        return known

    async def name_of(
        self, viewer: Viewer, member: int, servers: Sequence[int] | None = None
    ) -> str | None:
        """The member's name in a server that they and the viewer are both still in."""
        for server in self.circles.shared(viewer, member) if servers is None else servers:
            if await self.still_in(viewer, server) and (
                name := await self._call(viewer, server, member)
            ):
                return name
        return None

    async def person(self, viewer: Viewer, member: int | None) -> Person | None:
        """A member who acted openly, by their name in the viewer's server."""
        if not (known := self.circles.by_id.get(member or 0)):
            return None
        here = [viewer.server] if viewer.server else []
        return Person(known.account, await self.name_of(viewer, known.id, here))

    async def still_in(self, viewer: Viewer, server: int) -> bool:
        return server == viewer.server or bool(await self._call(viewer, server, viewer.member))

    def check_welcome(self, viewer: Viewer) -> None:
        if viewer.member in self.circles.blocked[viewer.server]:
            raise NotAllowed("This server's moderators have blocked you from adding things here.")

    def forget(self, member: int) -> None:
        self._called = {key: call for key, call in self._called.items() if key[1] != member}

    def expire(self) -> None:
        now = self.now()
        self._called = {key: call for key, call in self._called.items() if call[0] > now}

    def _needs_no_route(self, viewer: Viewer, item: Item) -> bool:
        silenced = viewer.public and viewer.member in self.circles.blocked[viewer.server]
        return item.confirmed or (viewer.member in self.catalogue.adders(item) and not silenced)

    def _routes(self, viewer: Viewer, item: Item) -> list[tuple[int, list[int]]]:
        """Each member who added the item, with the servers that carry it to the viewer."""
        hidden = self.circles.hidden_items
        return [
            (adder, servers)
            for adder in self.catalogue.adders(item)
            if (
                servers := [
                    s for s in self.circles.shared(viewer, adder) if item.id not in hidden[s]
                ]
            )
        ]

    def _hidden(self, server: int | None) -> list[int]:
        items = self.catalogue.each(self.circles.hidden_items[server])
        return [one.id for item in items for one in (item, *self.catalogue.albums(item))]

    async def _call(self, viewer: Viewer, server: int, member: int) -> str | None:
        # The task is what is kept, so that replies built at the same time share one request.
        expires, answer = self._called.get((server, member), (0.0, None))
        if answer is None or expires <= self.now():
            answer = asyncio.ensure_future(self._ask(viewer, server, member))
            self._called[server, member] = (self.now() + ROLL_CALL_KEPT, answer)
        return await asyncio.shield(answer)

    async def _ask(self, viewer: Viewer, server: int, member_id: int) -> str | None:
        member = self.circles.by_id.get(member_id)
        if member is None:
            return None
        try:
            name = await viewer.roll_call(server, member.account)
        except RingoError:
            return None
        if name is None:
            self._called.pop((server, member_id), None)
            self.circles.leave(member, server)
            await self.db.write(
                "DELETE FROM memberships WHERE member = ? AND server = ?", member.id, server
            )
        return name
