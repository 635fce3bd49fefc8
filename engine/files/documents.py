"""Services' JSON as tables, so that one reader serves for every format."""

import csv
import io
import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from engine.errors import RingoError
from engine.files.limits import LARGEST_JSON, MB
from engine.files.unpack import Decoded, decode

_OPENING = re.compile(rb'(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)?[\s\0]*(?:\[[\s\0]*[{\]]|\{[\s\0]*")')
# The files worth opening in Spotify's and Trakt's archives, which hold dozens of others.
WANTED = re.compile(
    r"(?:streaming_?history|endsong|yourlibrary|playlist|ratings-|watchlist)[^/]*\.json$", re.I
)


class _Shape(NamedTuple):
    records: str  # the path to them, through any lists on the way
    needs: str  # a path that a record of this shape has
    columns: dict[str, str]  # by heading, the path within a record


def _plays(records: str, artist: str, track: str, time: str = "msPlayed") -> _Shape:
    return _Shape(records, track, {"Spotify artist": artist, "msPlayed": time})


_TRAKT = {
    **{field: field for field in ("rated_at", "rating", "type")},
    **{field: f"movie.{field}" for field in ("title", "year")},
    **{f"{service}_id": f"movie.ids.{service}" for service in ("trakt", "imdb", "tmdb")},
}
_SHAPES = (
    _plays("", "artistName", "trackName"),
    _plays("", "master_metadata_album_artist_name", "master_metadata_track_name", "ms_played"),
    _plays("tracks", "artist", "track"),
    _plays("playlists.items.track", "artistName", "trackName"),
    *(_Shape("", f"{kind}.ids.trakt", _TRAKT) for kind in ("movie", "show")),
)


def is_json(content: bytes) -> bool:
    return bool(_OPENING.match(content))


def count_records(content: bytes) -> int:
    """No fewer than parsing would make, and known beforehand."""
    return content.count(b"{") + content.count(b"[")


def as_csv(content: bytes) -> Decoded:
    """The records of a document that Ringo knows; otherwise nothing."""
    if len(content) > LARGEST_JSON:
        raise RingoError(f"A JSON file is larger than the limit of {LARGEST_JSON // MB} MB.")
    text, unicode = decode(content)
    try:
        # Calling back into Python lets other threads run during a long parse.
        document = json.loads(text, object_hook=lambda record: record)
    except (ValueError, RecursionError) as error:
        raise RingoError("The JSON is damaged or incomplete: download it again.") from error
    for shape in _SHAPES:
        records = list(_at(document, shape.records))
        if any(any(_at(record, shape.needs)) for record in records):
            table = io.StringIO()
            writer = csv.writer(table)
            writer.writerow(shape.columns)
            paths = shape.columns.values()
            writer.writerows([_cell(record, path) for path in paths] for record in records)
            return Decoded(table.getvalue(), unicode)
    return Decoded("", unicode)


def _at(value: object, path: str) -> Iterator[object]:
    key, _, rest = path.partition(".")
    for one in value if isinstance(value, list) else [value]:
        if not key:
            yield one
        elif isinstance(one, dict) and key in one:
            yield from _at(one[key], rest)


def _cell(record: object, path: str) -> object:
    value = next(_at(record, path), "")
    return value if isinstance(value, str | int | float) else ""
