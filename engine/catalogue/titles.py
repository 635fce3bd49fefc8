"""The ways to read a name that carries brackets, an edition or a subtitle."""

import re
from enum import IntEnum
from functools import lru_cache

from engine.catalogue.names import NAMES_CACHED, fold, loose


class Cut(IntEnum):
    """What was left out of a name to give a reading. The later ones say less."""

    NOTHING = 0
    # An edition, a guest or a translation, which leaves the same record.
    EXTRAS = 1
    # All but the translation, which two names may share.
    ORIGINAL = 2
    # A subtitle or a nickname, which may be all that tells two records apart.
    SUBTITLE = 3
    # All but the subtitle or the nickname.
    MAIN_TITLE = 4


_ORNATE = re.compile(
    r"[(\[:~〜]| [-/] | =|, or\b| f(?:ea)?t\b| featuring |soundtrack|music from"
    r"|(?:edition|remaster(?:ed)?| o\.?s\.?t\.?)$"
)
_EDITION_WORD = (
    r"(?:deluxe|expanded|re-?master(?:ed)?|anniversary|re-?issue|bonus|mono|stereo|explicit|clean"
    r"|special|limited|collector'?s|legacy|standard|definitive|unabridged|\d{4} mix"
    r"|(?:director'?s|extended|theatrical) (?:cut|edition)|(?:us|uk|international) version"
    r"|(?:original )?motion picture soundtrack|original soundtrack)"
)
_FILLER = r"(?:\d+(?:st|nd|rd|th)?|super|digital(?:ly)?|edition|version|tracks?|disc|and|the|mix)"
_EDITION = rf"(?:{_FILLER}\W+){{0,4}}{_EDITION_WORD}(?:\W+(?:{_EDITION_WORD}|{_FILLER})){{0,6}}"
_GUEST = r"(?:feat\.?|ft\.|featuring) "
_EXTRAS = re.compile(
    rf" ?[(\[](?:{_EDITION}|{_GUEST}[^()\[\]]+|[^()\[\]#]*#\d[^()\[\]]*)[)\]]"
    rf"|(?: -|:) {_EDITION}$| (?:deluxe edition|remastered)$| {_GUEST}[^()\[\]]+$"
)
# What marks a record that is made from another, or follows it.
_OTHER_RECORD = re.compile(
    r"\b(?:\w*mix(?:es|ed)?|refix|rework(?:s|ed)?|edit|vip|dub|live|demos?|instrumentals?|acoustic"
    r"|unplugged|version|ver|sessions?|b-sides|outtakes|karaoke|chopped|slowed|graphic|making of"
    r"|(?:first|alternate) take"
    r"|(?:part|pt|vol|volume|chapter|book|disc|act|no)\.? ?"
    r"(?:[2-9]|\d\d+|ii+|i?v|two|three|four))\b"
)
_BRACKETED = re.compile(r"(.*\S) ?[(\[]([^()\[\]]+)[)\]]")
_EQUATED = re.compile(r"(.+?) = ?(.+)")  # as Discogs gives a title in two scripts
_SUBTITLED = re.compile(r"(.+?)(?:,? or(?::| \()|[,;:] or,? |: | - | [~〜])(.+)")
_SOUNDTRACK = re.compile(
    r"(?:music|soundtrack) from the (?:film|motion picture):? (.+)"
    r"|(.+?) (?:original )?(?:soundtrack|o\.?s\.?t\.?)"
)
_LATIN = re.compile(r"[a-z]")
_OTHER_SCRIPT = re.compile(r"[^\W\d_a-z]")


def readings(name: str) -> dict[str, Cut]:
    """The loose keys that a name may go by, each with what was cut to get it."""
    return readings_of_folded(fold(name))


def readings_of_folded(text: str) -> dict[str, Cut]:
    found = {loose(text): Cut.NOTHING}
    if not _ORNATE.search(text):
        return found
    text = _EXTRAS.sub("", text).strip() or text
    forms = [(text, Cut.EXTRAS)]
    # Each side of a single has its own translation.
    originals, translations = zip(*map(_translated, text.split(" / ")), strict=True)
    if originals != translations:
        text = " / ".join(originals)
        forms += [(text, Cut.EXTRAS), (" / ".join(translations), Cut.ORIGINAL)]
    for pattern in (_BRACKETED, _SUBTITLED):
        if (parts := pattern.fullmatch(text)) and not _OTHER_RECORD.search(parts[2]):
            last = parts[2].rpartition(" - ")[2]
            forms += [(parts[1], Cut.SUBTITLE), (last, Cut.MAIN_TITLE)]
    if soundtrack := _SOUNDTRACK.fullmatch(text):
        forms.append((soundtrack[1] or soundtrack[2], Cut.SUBTITLE))
    if " / " in text:  # a single's sides come in either order
        forms.append((" / ".join(sorted(originals)), Cut.SUBTITLE))
    for form, cut in forms:
        found.setdefault(loose(form), cut)
    return found


def subtitle(name: str) -> str:
    """The folded subtitle, or "" if there is none."""
    parts = _SUBTITLED.fullmatch(fold(name))
    return parts[2] if parts else ""


@lru_cache(NAMES_CACHED)
def marks_of_another_record(name: str) -> frozenset[str]:
    """Words such as "remix" and "live", which set a record apart from the one it is named for."""
    text = _EXTRAS.sub("", fold(name)).removesuffix(" mix")  # a DJ's, which needs no original
    marks = _OTHER_RECORD.findall(text)
    return frozenset(mark for mark in marks if mark.replace("-", "").isalpha())


def scripts_differ(one: str, other: str) -> bool:
    """Whether one has Latin letters and the other has none, so that it may be a translation."""
    kinds = {
        (bool(_LATIN.search(t)), bool(_OTHER_SCRIPT.search(t))) for t in map(fold, (one, other))
    }
    return kinds == {(True, False), (False, True)}


def _translated(text: str) -> tuple[str, str]:
    """A name and the translation that follows it; or else the name twice."""
    parts = _EQUATED.fullmatch(text) or _BRACKETED.fullmatch(text)
    if parts and not _OTHER_RECORD.search(parts[2]):
        for foreign, latin in ((parts[1], parts[2]), (parts[2], parts[1])):
            is_latin = _LATIN.search(latin) and not _OTHER_SCRIPT.search(latin)
            if is_latin and _OTHER_SCRIPT.search(foreign):
                return foreign, latin
    return text, text
