"""Letterboxd, IMDb, Criticker and Trakt."""

import re
from functools import partial

from engine.catalogue.names import LONGEST_NAME
from engine.files.entries import Entry
from engine.files.markup import from_bbcode, from_html, unescape
from engine.files.rows import Format, Row, Skip, aliases, other_kind, wish
from engine.scale import Scale

# IMDb names its types in the member's language, so these are stems. Episodes are tried first.
_NOT_FILMS = {
    "TV episodes": re.compile(r"[eé]pis[oó]d|folge|odcinek|aflevering|avsnitt|एपिसोड", re.I),
    "TV series": re.compile(r"s[eé]ri[ea]|सीरीज़", re.I),
    "games and podcasts": re.compile(r"game|jeu|juego|jogo|gioco|videospiel|podcast|गेम", re.I),
}
_FIRST_DIRECTORS = 3


def _letterboxd(row: Row, scale: Scale | None) -> Entry:
    score = row.score("Rating", scale)
    return Entry(
        row.number,
        row.text("Name"),
        year=row.year("Year"),
        score=score,
        review=from_html(row.prose("Review")),
        mark=wish("watchlist" in row.file, score),
        rated_at=row.date("Date"),
    )


def _imdb(heading: str, row: Row, scale: Scale | None) -> Entry:
    for reason, kind in _NOT_FILMS.items():
        if kind.search(row.text("Title Type")):
            raise Skip(reason)
    name, directors = row.text("Original Title") or row.text("Title"), row.text("Directors")
    if len(directors) > LONGEST_NAME:  # an anthology can have dozens
        directors = ",".join(directors.split(",")[:_FIRST_DIRECTORS])
    score = row.score(heading, scale)
    return Entry(
        row.number,
        name,
        year=row.year("Year"),
        note=directors,
        aliases=aliases(name, row.text("Title")),
        score=score,
        mark=wish("watchlist" in row.file, score),
        rated_at=row.date("Date Rated" if heading == "Your Rating" else "created"),
        ids=row.ids(imdb="Const"),
    )


def _criticker(row: Row, scale: Scale | None) -> Entry:
    if "/tv/" in row.text("URL").lower():
        raise other_kind("tv")
    return Entry(
        row.number,
        unescape(row.text("Film Name")),
        year=row.year("Year"),
        score=row.score("Score", scale),
        review=from_bbcode(row.prose("Mini Review")),
        rated_at=row.date("Date Rated"),
        ids=row.ids(imdb="IMDB ID"),
    )


def _trakt(row: Row, scale: Scale | None) -> Entry:
    if (kind := row.word("type")) != "movie":
        raise other_kind(kind)
    score = row.score("rating", scale)
    return Entry(
        row.number,
        row.text("title"),
        year=row.year("year"),
        score=score,
        mark=wish("watchlist" in row.file, score),
        rated_at=row.date("rated_at"),
        ids=row.ids(imdb="imdb_id", tmdb="tmdb_id"),
    )


LETTERBOXD = Format(
    "Letterboxd", "films", Scale(0.5, 5), ("Name", "Year", "Letterboxd URI"), _letterboxd
)
CRITICKER = Format(
    "Criticker", "films", Scale(0, 100), ("Score", "Film Name", "Mini Review"), _criticker
)
TRAKT = Format("Trakt", "films", Scale(1, 10), ("trakt_id", "type", "title"), _trakt)
FORMATS = (
    *(LETTERBOXD, CRITICKER, TRAKT),
    *(
        Format("IMDb", "films", Scale(1, 10), ("Const", "Title", score), partial(_imdb, score))
        for score in ("Your Rating", "You rated")  # older exports have the second
    ),
)
