"""Guesses at the record behind a link's preview, or behind another bot's now-playing card.

No site documents these, so each reading is only offered to the member.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from engine.catalogue.music_links import Mention

_LONGEST = 600
_KINDS = {"album", "ep", "single", "compilation", "song", "artist"}
_FIGURE = re.compile(r"[0-9]{4}|[0-9][0-9.,]*[KM]? (?:songs?|items?|monthly listeners)")
_INVITATION = re.compile(r"^Listen to .+? on Spotify\. ")
_SITE = re.compile(
    r"(?: on Apple Music| on Spotify| [|–-] (?:Spotify|Apple Music|Deezer|Last\.fm))$"
)
_RYM = re.compile(r"(?: \([^()]*\))?: Reviews, Ratings.*| - RYM/Sonemic| Albums: songs, discog.*")
_VIDEO = re.compile(
    r" ?[(\[][^()\[\]]*\b(?:official|video|audio|lyrics?|visuali[sz]er|full album|hd|4k)\b"
    r"[^()\[\]]*[)\]]|(?: -)? full album.*",
    re.IGNORECASE,
)
_BY = re.compile(r"(.+?)(?: [-–] (Album|EP|Single|Song))?,? by (.+)")
_DASHED = re.compile(r"(.+?) [-–—] (.+)")
_CHANNEL = re.compile(r" - Topic$|VEVO$| Official$")
_FROM_ALBUM = re.compile(r"from the album (.+)")
_PROVIDED = re.compile(r"Provided to YouTube by .+\n+.+? · ([^·\n]+).*\n+(.+)")
_MASKED = re.compile(r"\[([^\[\]]+)\]\(<?https?://\S+\)")
_CREDITED = re.compile(r"^(?:-# )?(?:[Bb]y )?\*\*(.+?)\*\*(?: [•|·] (?:[Oo]n )?\*(.+)\*)?$", re.M)
_FIELD = re.compile(r"^\W*(artist|album)\W*:\W*?\s(.+)$", re.IGNORECASE | re.MULTILINE)
_ESCAPE = re.compile(r"\\(\W|_)")


class Preview(NamedTuple):
    """An embed, or a bot's message without one."""

    url: str = ""
    title: str = ""
    # With its fields, as lines of "name: value".
    description: str = ""
    author: str = ""


def guesses(preview: Preview) -> list[Mention]:
    """The likeliest first."""
    title, text = (
        part[:_LONGEST].replace("\xa0", " ").strip("\u200e ")
        for part in (preview.title, preview.description)
    )
    title = _VIDEO.sub("", _RYM.sub("", _SITE.sub("", title)))
    found = [
        *_stated(title, text),
        *_titled(title, text),
        Mention(_CHANNEL.sub("", preview.author)),
    ]
    tidied = (Mention(one.artist.strip(), one.album.strip()) for one in [*found, Mention(title)])
    return [one for one in dict.fromkeys(tidied) if one.artist]


def _stated(title: str, text: str) -> Iterator[Mention]:
    if provided := _PROVIDED.match(text):
        yield Mention(provided[1], provided[2])
    parts = _INVITATION.sub("", text).removesuffix(".").split(" · ")
    if kind := next((part.lower() for part in parts[:3] if part.lower() in _KINDS), None):
        # An album may itself be called "1989", but it then comes before the kind.
        at = [part.lower() for part in parts].index(kind)
        names = parts[:at] or [part for part in parts[1:2] if not _FIGURE.fullmatch(part)]
        if kind == "artist":
            yield Mention(title)
        elif names:
            album = "".join(names[1:2]) if kind == "song" else title
            yield Mention(names[0], "" if kind == "single" else album)
    text = _MASKED.sub(r"\1", text)
    fields = {name.lower(): value.strip("*` ") for name, value in _FIELD.findall(text)}
    cards = [(fields.get("artist", ""), fields.get("album", ""))]
    for artist, album in cards + sorted(_CREDITED.findall(text), key=lambda pair: not pair[1]):
        yield Mention(_ESCAPE.sub(r"\1", artist), _ESCAPE.sub(r"\1", album))


def _titled(title: str, text: str) -> Iterator[Mention]:
    if by := _BY.fullmatch(title):
        album = _FROM_ALBUM.match(text)
        yield Mention(by[3], album[1] if album else "" if by[2] in ("Song", "Single") else by[1])
    if dashed := _DASHED.fullmatch(title):
        yield Mention(dashed[1], dashed[2])
        yield Mention(dashed[2], dashed[1])
