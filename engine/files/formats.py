"""Other services' exports: how each is recognised, and what one of its rows means."""

import re
from functools import partial

from engine.errors import RingoError
from engine.files.entries import Entry
from engine.files.rows import Format, Row, Skip, from_bbcode, from_html, unescape
from engine.scale import Scale

_DISCOGS_NAMESAKE = re.compile(r" \(([0-9]{1,3})\)")
_BOOK_SERIES = re.compile(r" \([^()#]*#[0-9][^()]*\)$")
# IMDb names its types in the member's language, so these are stems. Episodes are tried first.
_NOT_FILMS = {
    "TV episodes": re.compile(r"[eé]pis[oó]d|folge|odcinek|aflevering|avsnitt|एपिसोड", re.I),
    "TV series": re.compile(r"s[eé]ri[ea]|सीरीज़", re.I),
    "games and podcasts": re.compile(r"game|jeu|juego|jogo|gioco|videospiel|podcast|गेम", re.I),
}


def _wish(wanted: bool, score: float | None) -> str:
    return "must" if wanted and score is None else ""


def _aliases(name: str, other: str) -> tuple[str, ...]:
    return (other,) if other and other != name else ()


def _rate_your_music(row: Row, scale: Scale | None) -> Entry:
    name = unescape(f"{row.text('First Name')} {row.text('Last Name')}")
    localised = unescape(f"{row.text('First Name localized')} {row.text('Last Name localized')}")
    review = row.prose("Review")
    if row.raw("Review").startswith('  "'):  # a spreadsheet took the padded quotes for text
        if not review[1:].endswith('"'):
            raise RingoError(
                "A spreadsheet has cut the review short: send the file as it was downloaded."
            )
        review = review[1:-1]
    score = row.score("Rating", scale)
    return Entry(
        row.number,
        name,
        unescape(row.text("Title")),
        row.year("Release_Date"),
        aliases=_aliases(name, localised),
        score=score,
        review=from_bbcode(review),
        mark=_wish(row.text("Ownership").lower() == "w", score),
        ids=row.ids(rym="RYM Album"),
    )


def _album_of_the_year(row: Row, scale: Scale | None) -> Entry:
    score = row.score("Rating", scale)
    return Entry(row.number, row.text("Artist"), row.text("Album"), row.year("Year"), score=score)


def _discogs(row: Row, scale: Scale | None) -> Entry:
    """The year is left out, since it is the pressing's."""
    artist = row.text("Artist")
    namesakes = ", ".join(_DISCOGS_NAMESAKE.findall(artist))
    score = row.score("Rating", scale)
    return Entry(
        row.number,
        _DISCOGS_NAMESAKE.sub("", artist),
        row.text("Title"),
        note=namesakes and f"Discogs {namesakes}",
        score=score,
        mark=_wish("wantlist" in row.file, score),
        ids=row.ids(discogs="release_id"),
    )


def _letterboxd(row: Row, scale: Scale | None) -> Entry:
    score = row.score("Rating", scale)
    return Entry(
        row.number,
        row.text("Name"),
        year=row.year("Year"),
        score=score,
        review=from_html(row.prose("Review")),
        mark=_wish("watchlist" in row.file, score),
    )


def _imdb(heading: str, row: Row, scale: Scale | None) -> Entry:
    for reason, kind in _NOT_FILMS.items():
        if kind.search(row.text("Title Type")):
            raise Skip(reason)
    name = row.text("Original Title") or row.text("Title")
    score = row.score(heading, scale)
    return Entry(
        row.number,
        name,
        year=row.year("Year"),
        note=row.text("Directors"),
        aliases=_aliases(name, row.text("Title")),
        score=score,
        mark=_wish("watchlist" in row.file, score),
        ids=row.ids(imdb="Const"),
    )


def _goodreads(row: Row, scale: Scale | None) -> Entry:
    name = _BOOK_SERIES.sub("", row.text("Title")).strip()
    score = row.score("My Rating", scale)
    return Entry(
        row.number,
        name,
        year=row.year("Original Publication Year"),
        note=row.text("Author"),
        aliases=_aliases(name, row.text("Title")),
        score=score,
        review=from_html(row.prose("My Review")),
        mark=_wish(row.text("Exclusive Shelf").lower() == "to-read", score),
        ids=row.ids(goodreads="Book Id"),
    )


LETTERBOXD = Format(
    "Letterboxd", "films", Scale(0.5, 5), ("Name", "Year", "Letterboxd URI"), _letterboxd
)
FORMATS = (
    Format(
        "RateYourMusic",
        "music",
        Scale(1, 10),
        ("RYM Album", "Last Name", "Title", "Rating"),
        _rate_your_music,
    ),
    Format(
        "Album of the Year",
        "music",
        Scale(0, 100),
        ("Artist", "Album", "Year", "Type", "Rating", "Date Rated"),
        _album_of_the_year,
    ),
    Format("Discogs", "music", Scale(1, 5), ("release_id", "Artist", "Title", "Rating"), _discogs),
    LETTERBOXD,
    *(
        Format("IMDb", "films", Scale(1, 10), ("Const", "Title", score), partial(_imdb, score))
        for score in ("Your Rating", "You rated")  # older exports have the second
    ),
    Format("Goodreads", "books", Scale(1, 5), ("Book Id", "Title", "My Rating"), _goodreads),
)
