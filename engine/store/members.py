"""Members, the servers that they use Ringo in, and their few settings."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from engine.store import additions, sanctions, servers, withdrawals
from engine.store.connection import Connection, as_json
from engine.store.withdrawals import Withdrawn


@dataclass(frozen=True, slots=True)
class Member:
    id: int
    account: int
    greeted: bool
    missed_digest: bool
    recommended_to: bool
    servers: set[int] = field(default_factory=set)
    open_in: set[int] = field(default_factory=set)
    # Where they have yet to be asked whether to be open, and where that need not wait for /join.
    unasked_in: set[int] = field(default_factory=set)
    was_visible_in: set[int] = field(default_factory=set)


def read(db: Connection, ids: Iterable[int] | None = None) -> dict[int, Member]:
    chosen = "" if ids is None else "AND id IN (SELECT value FROM json_each(?))"
    members: dict[int, Member] = {}
    for (
        number,
        account,
        greeted,
        missed,
        recommended,
        server,
        is_open,
        asked,
        was_visible,
    ) in db.bulk(
        "id, account, greeted, missed_digest, recommended_to, server, open, asked, was_visible",
        f"members LEFT JOIN memberships ON member = id WHERE account > 0 {chosen}",
        *([] if ids is None else [as_json(ids)]),
    ):
        told = bool(greeted), bool(missed), bool(recommended)
        member = members.setdefault(number, Member(number, account, *told))
        for servers_of, holds in (
            (member.servers, True),
            (member.open_in, is_open),
            (member.unasked_in, not asked),
            (member.was_visible_in, was_visible),
        ):
            if server and holds:
                servers_of.add(server)
    return members


def arrive(db: Connection, account: int, server: int | None, now: float) -> None:
    if not (member := db.value("SELECT id FROM members WHERE account = ?", account)):
        member = db.value(
            "INSERT INTO members (account, joined_at) VALUES (?, ?) RETURNING id", account, now
        )
        sanctions.recognise_member(db, member, account)
    if server:
        servers.enter(db, server)
        db.run("INSERT OR IGNORE INTO memberships (member, server) VALUES (?, ?)", member, server)


def leave(db: Connection, member: int, server: int) -> None:
    additions.leave_wordings(db, member)
    sql = "DELETE FROM memberships WHERE member = ? AND server = ? RETURNING open"
    if db.value(sql, member, server):
        withdrawals.note_by(db, member, Withdrawn.OPENNESS, [server])


def set_open(db: Connection, member: int, among: Iterable[int], is_open: bool) -> None:
    theirs = "member = ? AND server IN (SELECT value FROM json_each(?))"
    chosen = as_json(among)
    if not is_open:
        closing = db.column(
            f"SELECT server FROM memberships WHERE open AND {theirs}", member, chosen
        )
        withdrawals.note_by(db, member, Withdrawn.OPENNESS, closing)
    db.run(
        f"UPDATE memberships SET open = ?, asked = 1, was_visible = 0 WHERE {theirs}",
        is_open,
        member,
        chosen,
    )


def note_asked(db: Connection, member: int, server: int) -> None:
    db.run(
        "UPDATE memberships SET asked = 1, was_visible = 0 WHERE member = ? AND server = ?",
        member,
        server,
    )


def note_told(db: Connection, member: int) -> None:
    db.run(
        "UPDATE members SET greeted = 1, missed_digest = 0, recommended_to = 0 WHERE id = ?", member
    )


def dm_channel(db: Connection, member: int) -> int | None:
    channel: int | None = db.value("SELECT dm_channel FROM members WHERE id = ?", member)
    return channel


def keep_dm_channel(db: Connection, member: int, channel: int | None) -> None:
    db.run("UPDATE members SET dm_channel = ? WHERE id = ? AND account > 0", channel, member)
