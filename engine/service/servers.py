"""The servers that Ringo is in, and what it has told Discord."""

from collections.abc import Set

from engine.domains import DEFAULT_DOMAIN, Domain
from engine.periods import WEEK
from engine.service.part import Part
from engine.store import servers
from engine.store.connection import Connection

# Longer than any outage, or than it takes a moderator to notice a mistake and invite Ringo back.
KEPT_AFTER_LEAVING = WEEK
_COMMANDS = "commands"


class Servers(Part):
    def domain_in(self, *channels: int | None) -> Domain:
        """The domain set for the first of these channels that has one."""
        chosen = self.state.memory.servers.channel_domains
        names = (chosen.get(channel or 0, "") for channel in channels)
        return self.domains[next((name for name in names if name in self.domains), DEFAULT_DOMAIN)]

    async def note_present(self, present: Set[int]) -> None:
        """Given every server that Ringo is in, set the others aside, and in time clear them."""
        known, now = self.state.memory.servers, self.now()
        if back := known.left_at.keys() & present:
            await self.db.write(servers.set_left, back, None)
        # A time in the future was noted by a wrong clock.
        if left := [
            s for s in known.numbers.keys() - present if known.left_at.get(s, now + 1) > now
        ]:
            await self.db.write(servers.set_left, left, now)
        for server, left_at in known.left_at.items():
            if server not in present and now - left_at > KEPT_AFTER_LEAVING:
                await self.db.write(servers.clear, server)

    async def registered_commands(self) -> str | None:
        """A digest of the commands that Discord was last given."""
        digest: str | None = await self.db.read(Connection.fact, _COMMANDS)
        return digest

    async def note_registered(self, digest: str) -> None:
        await self.db.write(Connection.set_fact, _COMMANDS, digest)
