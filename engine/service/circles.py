"""Who shares a server with whom, and what each server's moderators have ruled out."""

from collections import defaultdict
from enum import StrEnum
from typing import Self

from engine.catalogue.catalogue import Catalogue
from engine.service.viewer import Member, Viewer
from engine.store.database import Reader


class Sanction(StrEnum):
    HIDE_ITEM = "hide item"
    HIDE_REVIEW = "hide review"
    BLOCK = "block"


class Circles:
    def __init__(self) -> None:
        self.by_id: dict[int, Member] = {}
        self.by_account: dict[int, Member] = {}
        self.members_of: dict[int, set[int]] = defaultdict(set)
        self.channel_domains: dict[int, str] = {}
        self.blocked: dict[int | None, set[int]] = defaultdict(set)
        self.hidden_items: dict[int | None, set[int]] = defaultdict(set)
        self.hidden_reviews: set[tuple[int | None, int, int]] = set()

    @classmethod
    async def read(cls, db: Reader, catalogue: Catalogue) -> Self:
        circles = cls()
        for number, account, *flags in await db.rows(
            "SELECT id, account, visible, greeted, missed_digest FROM members WHERE account > 0"
        ):
            visible, greeted, missed_digest = map(bool, flags)
            circles.admit(Member(number, account, visible, greeted, missed_digest))
        for number, server in await db.rows("SELECT member, server FROM memberships"):
            circles.enter(circles.by_id[number], server)
        for channel, domain in await db.rows("SELECT channel, domain FROM channels"):
            circles.channel_domains[channel] = domain
        await circles.read_sanctions(db, catalogue)
        return circles

    async def read_sanctions(self, db: Reader, catalogue: Catalogue) -> None:
        rows = await db.rows("SELECT kind, server, member, item FROM actions WHERE NOT undone")
        for ruled_out in (self.blocked, self.hidden_items, self.hidden_reviews):
            ruled_out.clear()
        for kind, server, member, item_id in rows:
            item = catalogue.get(item_id)
            if kind == Sanction.BLOCK:
                self.blocked[server].add(member)
            # Hiding a duplicate says nothing against the entry that it is merged into.
            elif kind == Sanction.HIDE_ITEM and item and item.id == item_id:
                self.hidden_items[server].add(item.id)
            elif kind == Sanction.HIDE_REVIEW and item:
                self.hidden_reviews.add((server, member, item.id))

    def admit(self, member: Member) -> None:
        self.by_id[member.id] = self.by_account[member.account] = member

    def enter(self, member: Member, server: int) -> None:
        member.servers.add(server)
        self.members_of[server].add(member.id)

    def leave(self, member: Member, server: int) -> None:
        member.servers.discard(server)
        self.members_of[server].discard(member.id)

    def drop(self, member: Member) -> None:
        for server in list(member.servers):
            self.leave(member, server)
        self.by_id.pop(member.id, None)
        self.by_account.pop(member.account, None)

    def is_visible(self, member: int) -> bool:
        return member in self.by_id and self.by_id[member].visible

    def servers(self, viewer: Viewer) -> list[int]:
        """The servers whose names and words the viewer may be shown, the present one first."""
        here = [viewer.server] if viewer.server else []
        member = self.by_id.get(viewer.member)
        if viewer.public or not member:
            return here
        return here + sorted(member.servers.difference(here))

    def shared(self, viewer: Viewer, author: int) -> list[int]:
        """The servers through which what this member wrote may reach the viewer."""
        if author in self.blocked[viewer.server]:
            return []
        return [
            server
            for server in self.servers(viewer)
            if author in self.members_of[server] and author not in self.blocked[server]
        ]
