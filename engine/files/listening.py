"""Playlists and scrobbles. They say whom to ask a member about, and never become scores."""

import re
from collections import Counter
from collections.abc import Sequence

from engine.files.entries import Upload
from engine.files.rows import Row, rows_of
from engine.files.table import Table, name_key, number

_PLAYLIST_ARTISTS = "artistnames"
_ACCOUNT_ARTIST = "spotifyartist"
_ARTIST = ("artist", "artistname", _ACCOUNT_ARTIST)
_SPOTIFY = {_PLAYLIST_ARTISTS, _ACCOUNT_ARTIST}
_A_PLAY = 30_000  # milliseconds; Spotify also logs every track that was skipped
TRACK = ("track", "trackname", "tracktitle", "song", "songname", "songtitle")
_SCROBBLE_TIME = re.compile(r"[0-9]{1,2} [A-Za-z]{3} [0-9]{4},? [0-9]{2}:[0-9]{2}")
# Names have a space after their commas, or digits round them: 10,000 Maniacs.
_JOINING_COMMA = re.compile(r"(?<!\\),(?! |[0-9]{3}\b)")


def is_listening(keys: Sequence[str]) -> bool:
    found = set(keys)
    return bool(found & _SPOTIFY) or all(found & set(kind) for kind in (_ARTIST, TRACK))


def implied_scrobbles(cells: Sequence[str]) -> list[str] | None:
    """Some scrobble tools write no header; the time shows which way round the columns are."""
    if len(cells) == 4 and _SCROBBLE_TIME.fullmatch(cells[0]):
        return ["time", "artist", "album", "track"]
    if len(cells) == 4 and _SCROBBLE_TIME.fullmatch(cells[3]):
        return ["artist", "album", "track", "time"]
    return None


def read_listening(tables: Sequence[Table]) -> Upload:
    plays: Counter[str] = Counter()
    ids: dict[str, tuple[str, ...]] = {}
    for table in tables:
        timed = "msplayed" in table.keys
        for row in rows_of(table):
            if timed and (played := number(row.raw("msPlayed"))) is not None and played < _A_PLAY:
                continue
            for artist in filter(None, _artists(row)):
                plays[artist] += 1
                if artist not in ids:
                    ids[artist] = row.ids(mbid="artist_mbid")
    return Upload(
        "Spotify" if _SPOTIFY & set(tables[0].keys) else "Scrobbles",
        "music",
        None,
        problems=[problem for table in tables for problem in table.problems],
        listened=_most_played(plays),
        listened_ids=ids,
    )


def _most_played(plays: Counter[str]) -> list[str]:
    """Players tag one artist in several ways; the commonest spelling speaks for them all."""
    spellings: dict[str, str] = {}
    totals: Counter[str] = Counter()
    for name, count in plays.most_common():
        key = name_key(name)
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
