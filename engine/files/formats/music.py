"""RateYourMusic, Album of the Year and Discogs."""

import re

from engine.errors import RingoError
from engine.files.entries import Entry
from engine.files.markup import from_bbcode, unescape
from engine.files.rows import Format, Row, Skip, aliases, wish
from engine.files.table import column_key
from engine.scale import Scale

_DISCOGS_NAMESAKE = re.compile(r" \(([0-9]{1,3})\)")
_REISSUE = {"re", "rm", "rp", "reissue", "remastered", "repress"}
# A single often has its album's name, and would take its score.
_SINGLES = "singles"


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
        aliases=aliases(name, localised),
        score=score,
        review=from_bbcode(review),
        mark=wish(row.word("Ownership") == "w", score),
        ids=row.ids(rym="RYM Album"),
    )


def _album_of_the_year(row: Row, scale: Scale | None) -> Entry:
    if row.word("Type") == "single":
        raise Skip(_SINGLES)
    return Entry(
        row.number,
        row.text("Artist"),
        row.text("Album"),
        row.year("Year"),
        score=row.score("Rating", scale),
        rated_at=row.date("Date Rated"),
    )


def _discogs(row: Row, scale: Scale | None) -> Entry:
    kinds = set(re.findall(r'[a-z]+|7"', row.text("Format").lower()))
    if kinds & {"single", "maxi", '7"'} and not kinds & {"album", "lp", "ep", "xlp"}:
        raise Skip(_SINGLES)
    credit, title = row.text("Artist"), row.text("Title")
    artist = _DISCOGS_NAMESAKE.sub("", credit)
    namesakes = ", ".join(_DISCOGS_NAMESAKE.findall(credit))
    # The year is the pressing's, yet nothing else tells an artist's self-titled albums apart.
    dated = column_key(artist) == column_key(title) and kinds and not kinds & _REISSUE
    score = row.score("Rating", scale)
    return Entry(
        row.number,
        artist,
        title,
        row.year("Released") if dated else None,
        note=namesakes and f"Discogs {namesakes}",
        score=score,
        mark=wish("wantlist" in row.file, score),
        rated_at=row.date("Date Added"),
        ids=row.ids(discogs="release_id"),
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
)
