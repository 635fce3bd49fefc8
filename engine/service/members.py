"""Members' arrivals and their few settings."""

from contextlib import suppress
from typing import NamedTuple

from engine.errors import RingoError
from engine.service.access.viewer import Viewer
from engine.service.part import Part
from engine.store import members
from engine.store.members import Member

__all__ = ["Member", "Members"]


class Owed(NamedTuple):
    """What a member has yet to be told."""

    greeting: bool = False
    paused_digest: bool = False
    recommendation: bool = False


class Members(Part):
    def known(self, account: int) -> Member | None:
        return self.memberships.by_account.get(account)

    async def arrive(self, account: int, server: int | None = None) -> Member:
        """The member with this account, recorded as using Ringo in this server."""
        member = self.known(account)
        if not member or (server and server not in member.servers):
            await self.db.write(members.arrive, account, server, self.now())
        # Another program may have enrolled them a moment ago.
        if not self.known(account):
            await self.state.reload()
        return self.memberships.by_account[account]

    async def viewer(self, account: int, server: int | None = None) -> Viewer:
        """For a script: the member with this number of the script's choosing, enrolled if new."""
        return Viewer((await self.arrive(account, server)).id, server)

    async def catch_up(self, viewer: Viewer) -> Owed:
        """Each thing is owed once, and counts as told from now."""
        member = self.memberships.by_id.get(viewer.member)
        if not member or (member.greeted and not (member.missed_digest or member.recommended_to)):
            return Owed()
        # At worst they are told again.
        with suppress(RingoError):
            await self.db.write(members.note_told, member.id)
        return Owed(not member.greeted, member.missed_digest, member.recommended_to)

    async def take_question(self, viewer: Viewer, *, joining: bool) -> bool:
        """Whether to ask now if they will be open here. Each is asked once in each server."""
        member = self.memberships.by_id.get(viewer.member)
        if not (member and viewer.server):
            return False
        if due := viewer.server in (member.unasked_in if joining else member.was_visible_in):
            with suppress(RingoError):
                await self.db.write(members.note_asked, member.id, viewer.server)
        return due

    def open_in(self, viewer: Viewer) -> set[int]:
        """The servers in which the viewer is open."""
        member = self.memberships.by_id.get(viewer.member)
        return set(member.open_in) if member else set()

    async def set_open(self, viewer: Viewer, is_open: bool) -> None:
        """In the viewer's server. From outside any, they can become private in all at once."""
        if is_open and not viewer.server:
            raise RingoError("Each server is chosen by itself: use /privacy in the one you mean.")
        servers = [viewer.server] if viewer.server else self.open_in(viewer)
        await self.db.write(members.set_open, viewer.member, servers, is_open)

    async def dm_channel(self, member: int) -> int | None:
        return await self.db.read(members.dm_channel, member)

    async def keep_dm_channel(self, member: int, channel: int | None) -> None:
        await self.db.write(members.keep_dm_channel, member, channel)
