"""Which favourites members have been asked to review."""

from engine.store.connection import Connection, as_json


def last_asked(db: Connection, member: int) -> float:
    return float(db.value("SELECT max(asked_at) FROM review_prompts WHERE member = ?", member) or 0)


def settled(db: Connection, member: int) -> list[int]:
    """What the member has reviewed, or has been asked about already."""
    source = """(SELECT item FROM review_prompts WHERE member = ?1
                 UNION ALL SELECT item FROM reviews WHERE member = ?1)"""
    return db.numbers("item", source, member)


def note_asked(db: Connection, member: int, items: list[int], when: float) -> None:
    """A time of 0 is for those passed over, because others have reviewed them."""
    sql = "REPLACE INTO review_prompts SELECT ?, value, ? FROM json_each(?)"
    db.run(sql, member, when, as_json(items))
