"""Other services' ids for entries, and members' answers about doubtful names."""

from collections.abc import Iterable, Sequence

from engine.catalogue.identifiers import Identifiers
from engine.catalogue.sought import ANSWER
from engine.store.connection import Connection, as_json

_READ_AT_ONCE = 10_000


def read(db: Connection, member: int, ids: Sequence[str]) -> Identifiers:
    """All of the member's answers, and what anyone's imports say of these ids."""
    found = Identifiers()
    for question, item in db.bulk(
        "identifier, item",
        """(SELECT identifier, item FROM uploads CROSS JOIN identifiers ON upload = id
            WHERE member = ? AND identifier GLOB ? ORDER BY id)""",
        member,
        f"{ANSWER}*",
    ):
        found.own[question] = item
    for start in range(0, len(ids), _READ_AT_ONCE):
        for identifier, item, own in db.bulk(
            "identifier, item, own",
            """(SELECT identifier, item, max(member = ?) AS own FROM json_each(?)
                CROSS JOIN identifiers ON identifier = value
                CROSS JOIN uploads ON uploads.id = upload GROUP BY 1, 2 ORDER BY max(upload))""",
            member,
            as_json(ids[start : start + _READ_AT_ONCE]),
        ):
            if own:
                found.own[identifier] = item
            else:
                found.others.setdefault(identifier, []).append(item)
    return found


def save(db: Connection, upload: int, identified: Iterable[tuple[str, int]]) -> None:
    db.run(
        """INSERT OR IGNORE INTO identifiers
           SELECT json_extract(pair.value, '$[0]'), ?, items.id FROM json_each(?) AS pair
           CROSS JOIN items ON items.id = json_extract(pair.value, '$[1]')""",
        upload,
        as_json(identified),
    )


def forget_some(db: Connection, upload: int, count: int) -> int:
    return db.run(
        """DELETE FROM identifiers WHERE upload = ?1 AND identifier IN
           (SELECT identifier FROM identifiers WHERE upload = ?1 LIMIT ?2)""",
        upload,
        count,
    )
