"""The words with which people head the columns of their own sheets, as column keys."""

import re


def _headings(*nouns: str) -> tuple[str, ...]:
    """The keys of "Band", "Band(s)", "Band name" and "Artist/Band", the likeliest first."""
    pairs = [first + second for first in nouns for second in nouns if first != second]
    return (*(noun + end for noun in nouns for end in ("", "s", "name", "title")), *pairs)


ARTIST = (*_headings("artist", "band", "musician", "performer"), "albumartist")
ALBUM = _headings("album", "record", "lp", "ep")
RELEASE = _headings("release", "project")
FILM, BOOK = _headings("film", "movie"), _headings("book")
AUTHOR, DIRECTOR = _headings("author"), _headings("director")
TITLE = ("name", "title")
NAMES = (*ARTIST, *TITLE, *FILM, *BOOK, "item", "link", "url", "website", "restaurant", "game")
BOTH = ("artistalbum", "albumartist")  # without a dash between, the second is an artist
YEAR = ("year", "releaseyear", "yearreleased", "released", "releasedate")
REVIEW = ("review", "myreview", "comment", "comments")
DATE = (
    *(
        key
        for verb in ("rated", "reviewed", "listened", "watched", "read", "finished")
        for key in (f"date{verb}", f"{verb}date", f"{verb}at", f"{verb}on")
    ),
    *("ratingdate", "timestamp"),
)
PERSON = (
    *_headings("member", "user", "person", "reviewer", "rater", "listener", "voter"),
    *("userid", "who", "yourname", "ratedby", "reviewedby", "scoredby"),
)
SCORE = re.compile(
    r"(my|your)?(?:star|overall|final)?(?:scores?|ratings?|stars|(?=outof))"
    r"(?:(?:outof|of)?[0-9]+(?:to[0-9]+)?(?:stars)?)?"
)
SUMMARY = re.compile(
    r"(?:grand|overall|my|club|group)?(?:totals?|sum|count|average|avg|mean|median)"
    r"(?:score|rating|albums)?"
)
# Columns of numbers that are nobody's scores.
FIGURES = re.compile(
    r"|no|nr|num(?:ber)?|id|index|rank(?:ing)?|pos(?:ition)?|week|wk|round|month|day|decade"
    r"|tracks|length|runtime|duration|min(?:ute)?s|pages|plays|listens|votes|price|stdev|spread"
    r"|date|timestamp"
)
# Headings that say what is rated, so that films do not arrive as artists.
DOMAINS = {
    "music": (*ARTIST, *BOTH),
    "films": (*FILM, *DIRECTOR),
    "books": (*BOOK, *AUTHOR),
}
DASH = re.compile(" [-–—] ")
