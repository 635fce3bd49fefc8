"""Playlists and scrobbles. They say whom to ask a member about, and never become scores."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

from engine.files.entries import Upload
from engine.files.rows import Row, rows_of
from engine.files.table import Table

_PLAYLIST_ARTISTS = "artistnames"
_ARTIST = ("artist", "artistname")
TRACK = ("track", "trackname", "tracktitle", "song", "songname", "songtitle")
_SCROBBLE_TIME = re.compile(r"[0-9]{1,2} [A-Za-z]{3} [0-9]{4},? [0-9]{2}:[0-9]{2}")
# Names have a space after their commas, or digits round them: 10,000 Maniacs.
_JOINING_COMMA = re.compile(r"(?<!\\),(?! |[0-9]{3}\b)")


def is_listening(keys: Sequence[str]) -> bool:
    return _PLAYLIST_ARTISTS in keys or all(set(keys) & set(kind) for kind in (_ARTIST, TRACK))


def implied_scrobbles(cells: Sequence[str]) -> list[str] | None:
    """Some scrobble tools write no header; the time shows which way round the columns are."""
    if len(cells) == 4 and _SCROBBLE_TIME.fullmatch(cells[0]):
        return ["time", "artist", "album", "track"]
    if len(cells) == 4 and _SCROBBLE_TIME.fullmatch(cells[3]):
        return ["artist", "album", "track", "time"]
    return None


def read_listening(tables: Sequence[Table]) -> Upload:
    plays: Counter[str] = Counter()
    for table in tables:
        for row in rows_of(table):
            for artist in filter(None, _artists(row)):
                plays[artist] += 1
    return Upload(
        "Spotify" if _PLAYLIST_ARTISTS in tables[0].keys else "Scrobbles",
        "music",
        None,
        problems=[problem for table in tables for problem in table.problems],
        listened=_most_played(plays),
    )


def _most_played(plays: Counter[str]) -> list[str]:
    """Players tag one artist in several ways; the commonest spelling speaks for them all."""
    spellings: dict[str, str] = {}
    totals: Counter[str] = Counter()
    for name, count in plays.most_common():
        key = unicodedata.normalize("NFKC", name).casefold().rstrip(".")
        totals[spellings.setdefault(key, name)] += count
    return [name for name, _ in totals.most_common()]


def _artists(row: Row) -> list[str]:
    credit = row.text(_PLAYLIST_ARTISTS)
    if not credit:
        return [row.text(*_ARTIST)]
    if ";" in credit:
        names = credit.split(";")
    else:  # Older playlists join artists with commas, and list an id for each.
        ids = row.text("Artist URI(s)", "Artist IDs")
        names = re.split(r"(?<!\\),", credit)
        if len(names) != ids.count(",") + 1:
            names = _JOINING_COMMA.split(credit)
    return [name.replace("\\,", ",").strip() for name in names]
