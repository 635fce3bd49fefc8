"""Who uses Ringo in which server, and where they are open."""

from collections import defaultdict

from engine.store.members import Member


class Memberships:
    def __init__(self) -> None:
        self.by_id: dict[int, Member] = {}
        self.by_account: dict[int, Member] = {}
        # By server.
        self.members_of: dict[int, set[int]] = defaultdict(set)
        self.open_in: dict[int, set[int]] = defaultdict(set)

    def put(self, number: int, member: Member | None) -> bool:
        """Replace a member or, with None, drop them. Returns whether their servers changed."""
        old = self.by_id.pop(number, None)
        if old:
            self.by_account.pop(old.account, None)
            for server in old.servers:
                self.members_of[server].discard(number)
                self.open_in[server].discard(number)
        if member:
            self.by_id[number] = self.by_account[member.account] = member
            for server in member.servers:
                self.members_of[server].add(number)
            for server in member.open_in:
                self.open_in[server].add(number)
        return not (old and member) or (old.servers, old.open_in) != (
            member.servers,
            member.open_in,
        )
