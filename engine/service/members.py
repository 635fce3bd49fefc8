"""Members' arrivals and their few settings."""

from contextlib import suppress

from engine.domains import DEFAULT_DOMAIN, Domain
from engine.errors import RingoError
from engine.service.core import Part
from engine.service.viewer import Member, Viewer

_OF_A_SERVER = "memberships channels news clubs club_picks posts notes reports"


class Members(Part):
    def known(self, account: int) -> Member | None:
        return self.circles.by_account.get(account)

    async def arrive(self, account: int, server: int | None) -> Member:
        """The member with this account, recorded as using Ringo in this server."""
        member = self.known(account)
        if member and (server is None or server in member.servers):
            return member
        async with self.db.transaction() as tx:
            await tx.run(
                "INSERT OR IGNORE INTO members (account, joined_at) VALUES (?, ?)",
                account,
                self.now(),
            )
            number = await tx.value("SELECT id FROM members WHERE account = ?", account)
            if server:
                await tx.run("INSERT OR IGNORE INTO memberships VALUES (?, ?)", number, server)
        member = self.known(account) or Member(number, account)
        self.circles.admit(member)
        if server:
            self.circles.enter(member, server)
        return member

    def domain_in(self, *channels: int | None) -> Domain:
        """The domain set for the first of these channels that has one."""
        names = (self.circles.channel_domains.get(channel or 0, "") for channel in channels)
        return self.domains[next((name for name in names if name in self.domains), DEFAULT_DOMAIN)]

    async def catch_up(self, viewer: Viewer) -> tuple[bool, bool]:
        """Whether the member is owed a greeting, and word of a paused digest. Each is owed once."""
        member = self.circles.by_id.get(viewer.member)
        if not member or (member.greeted and not member.missed_digest):
            return False, False
        owed = not member.greeted, member.missed_digest
        member.greeted, member.missed_digest = True, False
        # At worst they are told again after a restart.
        with suppress(RingoError):
            await self.db.write(
                "UPDATE members SET greeted = 1, missed_digest = 0 WHERE id = ?", member.id
            )
        return owed

    def is_visible(self, viewer: Viewer) -> bool:
        return self.circles.is_visible(viewer.member)

    async def set_visible(self, viewer: Viewer, visible: bool) -> None:
        await self.db.write("UPDATE members SET visible = ? WHERE id = ?", visible, viewer.member)
        self.circles.by_id[viewer.member].visible = visible

    async def dm_channel(self, member: int) -> int | None:
        channel: int | None = await self.db.value(
            "SELECT dm_channel FROM members WHERE id = ?", member
        )
        return channel

    async def keep_dm_channel(self, member: int, channel: int | None) -> None:
        await self.db.write("UPDATE members SET dm_channel = ? WHERE id = ?", channel, member)

    async def close_server(self, server: int) -> None:
        """Ringo has been removed from the server; its members keep their ratings."""
        async with self.db.transaction() as tx:
            for table in _OF_A_SERVER.split():
                await tx.run(f"DELETE FROM {table} WHERE server = ?", server)
        for member in list(self.circles.members_of[server]):
            self.circles.leave(self.circles.by_id[member], server)
