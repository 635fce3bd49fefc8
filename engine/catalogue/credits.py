"""Whether a credit names one artist or several, and whether two credits name the same people."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache

from engine.catalogue.names import NAMES_CACHED, fold, loose, words
from engine.catalogue.titles import Cut, readings

VARIOUS_ARTISTS = "Various Artists"
MOST_CREDITED = 12

_VARIOUS = {"various artists", "various artist", "various", "v/a", "v.a.", "va"}
_OUTSIDE_BRACKETS = r"(?![^(\[]*[)\]])"
_JOINT = re.compile(rf"(, (?:& |and )?| (?:[&/x×+]|and|with|vs\.?|meets) |; ){_OUTSIDE_BRACKETS}")
_GUESTS = re.compile(r" [(\[]?(?:feat\.?|ft\.|featuring) .+", re.IGNORECASE)
_BACKING_BAND = re.compile(r"(?:the|his|her|their|los|las|les|die|der|su|son|friends|sons)\b")
_NICKNAME = re.compile(r' "[^"]+"(?= )')
_ENSEMBLE = re.compile(
    r"(?<=\S) (?:trio|quartet|quintet|sextet|septet|octet|orchestra|arkestra|ensemble|band|group"
    r"|experience)$",
    re.IGNORECASE,
)


def is_various(name: str) -> bool:
    """Whether it stands on a compilation in place of an artist."""
    return name.lower() in _VARIOUS


def without_guests(credit: str) -> str:
    return _GUESTS.sub("", credit)


def named_in(credit: str) -> list[str]:
    """The names between a credit's commas and ampersands, which may be only a band's words."""
    return [name for name in _JOINT.split(without_guests(credit))[::2] if name.strip()]


def artists_of(credit: str, is_artist: Callable[[str], bool]) -> list[str]:
    """The artists of a credit that is not itself a known artist's name.

    "Lena Voss & Orrin Pike" is two people, but "Salt & Ember" and "Lena Voss & the Tides" are
    bands, unless each part is known alone.
    """
    credit = without_guests(credit)
    names, joints = named_in(credit), set(_JOINT.findall(credit))
    if not 1 < len(set(map(fold, names))) == len(names) <= MOST_CREDITED:
        return [credit]
    strangers = [name for name in names if not is_artist(name)]
    if not strangers or joints <= {" / ", " × ", "; "}:
        return names
    if not joints & {" & ", ", & ", " x "} or any(
        _BACKING_BAND.match(fold(name)) for name in strangers if name != names[0]
    ):
        return [credit]
    in_full = [name for name in names if " " in words(fold(name))]
    sure = set(strangers) <= set(in_full) or not set(in_full) <= set(strangers)
    return names if sure else [credit]


def people(credits: Iterable[str]) -> list[frozenset[str]]:
    """For each name in these credits, the keys that it may go by."""
    return [keys for credit in credits for keys in _people_in(credit)]


@lru_cache(NAMES_CACHED)
def _people_in(credit: str) -> tuple[frozenset[str], ...]:
    found = []
    for name in named_in(credit):
        keys = frozenset(key for key, cut in readings(name).items() if cut <= Cut.ORIGINAL)
        found.append(keys | {loose(_NICKNAME.sub("", fold(_ENSEMBLE.sub("", name))))})
    return tuple(found)
