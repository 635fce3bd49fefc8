"""Goodreads, StoryGraph, BookWyrm and LibraryThing."""

import re

from engine.files.entries import Entry
from engine.files.markup import as_spoiler, from_html, unescape
from engine.files.rows import Format, Row, Skip, aliases, wish
from engine.scale import Scale

_SERIES = re.compile(r" \([^()#]*#[0-9][^()]*\)$")
_NEXT_AUTHOR = re.compile(r", ?+(?!(?:[JS]r|I{2,3}|Ph\.?D|M\.?D)\b)", re.I)
_NOT_BOOKS = re.compile(r"dvd|blu-?ray|vhs|laserdisc|vinyl|music|video", re.I)
_WISHED = re.compile(r"(?:^|, ?)(?:to read|wishlist)(?:,|$)", re.I)


def _book(row: Row, author: str, score: float | None, review: str, wanted: bool) -> Entry:
    title = unescape(row.text("Title"))
    name = _SERIES.sub("", title).strip()
    return Entry(
        row.number,
        name,
        note=author,
        aliases=aliases(name, title),
        score=score,
        review=review,
        mark=wish(wanted, score),
    )


def _first(authors: str) -> str:
    """Goodreads gives one author, and so must the others if their books are to meet."""
    return _NEXT_AUTHOR.split(authors, 1)[0]


def _goodreads(row: Row, scale: Scale | None) -> Entry:
    review = from_html(row.prose("My Review"))
    # A spreadsheet writes "true" in its owner's language, and Goodreads leaves false empty.
    if row.word("Spoiler") not in ("", "false", "no", "0"):
        review = as_spoiler(review)
    score, wanted = row.score("My Rating", scale), row.word("Exclusive Shelf") == "toread"
    entry = _book(row, row.text("Author"), score, review, wanted)
    entry.year = row.year("Original Publication Year")
    entry.rated_at = row.date("Date Read", "Date Added")
    entry.ids = row.ids(goodreads="Book Id", isbn="ISBN13")
    return entry


def _storygraph(row: Row, scale: Scale | None) -> Entry:
    score, wanted = row.score("Star Rating", scale), row.word("Read Status") == "toread"
    entry = _book(row, _first(row.text("Authors")), score, from_html(row.prose("Review")), wanted)
    entry.rated_at = row.date("Last Date Read", "Date Added")
    entry.ids = row.ids(isbn="ISBN/UID")
    return entry


def _bookwyrm(row: Row, scale: Scale | None) -> Entry:
    review = from_html(row.prose("review_content"))
    if review and (warning := row.text("review_cw").replace("|", "")):
        review = f"{warning}: {as_spoiler(review)}"
    score, wanted = row.score("rating", scale), row.word("shelf") == "toread"
    entry = _book(row, _first(row.text("author_text")), score, review, wanted)
    entry.rated_at = row.date("review_published", "finish_date", "shelf_date")
    entry.ids = row.ids(goodreads="goodreads_key", isbn="isbn_13")
    return entry


def _librarything(row: Row, scale: Scale | None) -> Entry:
    """The year is left out, since it is the edition's."""
    if _NOT_BOOKS.search(row.text("Media")):
        raise Skip("films and recordings")
    surname, *rest = (part.strip() for part in row.text("Primary Author").split(","))
    author = " ".join([*rest[:1], surname, *rest[1:]])
    score, wanted = row.score("Rating", scale), bool(_WISHED.search(row.text("Collections")))
    entry = _book(row, author, score, from_html(row.prose("Review")), wanted)
    entry.rated_at = row.date("Date Read", "Entry Date")
    entry.ids = row.ids(librarything="Work id")
    return entry


FORMATS = (
    Format("Goodreads", "books", Scale(1, 5), ("Book Id", "Title", "My Rating"), _goodreads),
    Format(
        "StoryGraph",
        "books",
        Scale(0.25, 5),
        ("Title", "Authors", "Read Status", "Star Rating"),
        _storygraph,
    ),
    Format("BookWyrm", "books", Scale(0.5, 5), ("title", "author_text", "rating"), _bookwyrm),
    Format(
        "LibraryThing",
        "books",
        Scale(0.5, 5),
        ("Book Id", "Title", "Primary Author", "Rating"),
        _librarything,
    ),
)
