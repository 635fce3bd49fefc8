"""Yamtrack, whose one file covers several domains."""

from engine.files.entries import Entry
from engine.files.rows import Format, Row, other_kind, wish
from engine.scale import Scale

_DOMAINS = {"movie": "films", "book": "books"}


def _yamtrack(row: Row, scale: Scale | None) -> Entry:
    """Notes are private, and are dropped."""
    if (kind := row.word("media_type")) not in _DOMAINS:
        raise other_kind(kind)
    score = row.score("score", scale)
    return Entry(
        row.number,
        row.text("title"),
        score=score,
        mark=wish(row.word("status") == "planning", score),
        domain=_DOMAINS[kind],
        rated_at=row.date("end_date", "created_at"),
        ids=row.ids(tmdb="media_id") if row.word("source") == "tmdb" else (),
    )


FORMATS = (
    Format("Yamtrack", None, Scale(0, 10), ("media_id", "media_type", "title", "score"), _yamtrack),
)
