"""The two public archives that `ringo starter` loads."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from engine.errors import RingoError
from engine.files.limits import OPERATOR
from engine.files.panel import Panel, panel_from
from engine.files.rows import rows_of
from engine.files.table import Table, read_tables
from engine.files.unpack import Archive, decode, read_file
from engine.scale import Scale

MOVIELENS_SCALE = Scale(0.5, 5)
_GENRES = {"sci-fi": "science fiction", "film-noir": "film noir"}
_NOT_GENRES = {"", "imax", "(no genres listed)"}
_YEAR = re.compile(r" ?\(([0-9]{4})(?:[-–][0-9]{0,4})?\)$")
_OTHER_TITLE = re.compile(r" \(([^()]+)\)$")
_FILED_ARTICLE = re.compile(
    r"(.+), (The|An?|L[aeo]s?|L'|Une?|Una|El|Il|I|Der|Die|Das|Den|Det|De|Het|Eine?|En|Os?|As)"
    r"(: .*)?"
)
_MOST_TAGS = 3
# A readme's sections have a title with a line of dashes or equals signs under it.
_SECTION = re.compile(r"^(?:[-=]{3,} *\n)?(\w[^\n]*)\n[-=]{3,} *$", re.M)


@dataclass(frozen=True, slots=True)
class Film:
    title: str
    year: int | None
    aliases: tuple[str, ...]
    genres: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class MovieLens:
    ratings: Panel  # on MOVIELENS_SCALE; its items are MovieLens's ids
    films: list[Film]  # one for each of `ratings.items`, in that order


@dataclass(frozen=True, slots=True)
class LastFm:
    listeners: dict[str, list[str]]  # each one's artists, most played first
    tags: dict[str, tuple[str, ...]]  # by artist, most used first; free text, not all genres


def read_movielens(path: Path) -> MovieLens:
    archive = _open(path)
    films = {
        row.text("movieId"): _film(row.text("title"), row.text("genres"))
        for row in rows_of(_table(archive, "movies.csv"))
    }
    ratings = panel_from(_table(archive, "ratings.csv"), MOVIELENS_SCALE)
    if any(key not in films for key, _ in ratings.items):
        raise RingoError("The archive rates films that its movies.csv does not list.")
    return MovieLens(ratings, [films[key] for key, _ in ratings.items])


def read_lastfm(path: Path) -> LastFm:
    archive = _open(path)
    plays: defaultdict[str, Counter[str]] = defaultdict(Counter)
    votes: defaultdict[str, Counter[str]] = defaultdict(Counter)
    try:
        artists = {key: name.strip() for key, name, *_ in _fields(archive, "artists.dat")}
        words = {key: word.strip().lower() for key, word in _fields(archive, "tags.dat")}
        for user, artist, count in _fields(archive, "user_artists.dat"):
            plays[user][artists[artist]] += int(count)
        for _, artist, tag, *_ in _fields(archive, "user_taggedartists.dat"):
            if artist in artists:  # some were tagged and never listened to
                votes[artists[artist]][words[tag]] += 1
    except (KeyError, ValueError) as error:
        raise RingoError("The archive's tables are not those of the Last.fm panel.") from error
    return LastFm(
        {user: [name for name, _ in counts.most_common()] for user, counts in plays.items()},
        {name: tags for name, counts in votes.items() if (tags := _main_tags(counts))},
    )


def read_licence(path: Path) -> str:
    """The licence section of the archive's readme, or all of it if there is no such section."""
    readme = decode(_member(_open(path), "readme.txt")).text.replace("\r\n", "\n")
    _, *parts = _SECTION.split(readme)
    sections = zip(parts[::2], parts[1::2], strict=True)
    return next((body for title, body in sections if "licen" in title.lower()), readme).strip()


def _open(path: Path) -> Archive:
    return Archive(read_file(path, OPERATOR), OPERATOR)


def _member(archive: Archive, filename: str) -> bytes:
    for name in archive.names:
        if PurePosixPath(name).name.lower() == filename:
            return archive.read(name)
    raise RingoError(f"The archive has no {filename}, so it is not this panel's.")


def _table(archive: Archive, filename: str) -> Table:
    tables = read_tables(_member(archive, filename), filename, OPERATOR, _is_movielens)
    if not tables:
        raise RingoError(f"The archive's {filename} does not have MovieLens's columns.")
    return tables[0]


def _is_movielens(keys: object) -> bool:
    return keys in (["movieid", "title", "genres"], ["userid", "movieid", "rating", "timestamp"])


def _fields(archive: Archive, filename: str) -> Iterator[list[str]]:
    """Last.fm's files quote nothing, so a CSV reader would eat the quotes in "Weird Al"."""
    _, *lines = decode(_member(archive, filename)).text.split("\n")
    return (line.rstrip("\r").split("\t") for line in lines if line.strip())


def _main_tags(votes: Counter[str]) -> tuple[str, ...]:
    """A tag that one listener alone used is as often a private note as a genre."""
    return tuple(tag for tag, count in votes.most_common(_MOST_TAGS) if count > 1)


def _film(filed: str, genres: str) -> Film:
    """From MovieLens's form: "Lives of Others, The (Leben der Anderen, Das) (2006)"."""
    year = _YEAR.search(filed)
    title = _YEAR.sub("", filed).strip()
    aliases: list[str] = []
    while other := _OTHER_TITLE.search(title):
        aliases.insert(0, _uninvert(other[1].removeprefix("a.k.a.").strip()))
        title = title[: other.start()].strip()
    kinds = [_GENRES.get(kind, kind) for kind in genres.lower().split("|")]
    return Film(
        _uninvert(title),
        int(year[1]) if year else None,
        tuple(aliases),
        tuple(kind for kind in kinds if kind not in _NOT_GENRES),
    )


def _uninvert(title: str) -> str:
    filed = _FILED_ARTICLE.fullmatch(title)
    if not filed:
        return title
    rest, article, subtitle = filed.groups("")
    return article + ("" if article.endswith("'") else " ") + rest + subtitle
