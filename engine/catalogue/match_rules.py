"""Whether what a list says and what an entry says describe one record."""

import re
from collections.abc import Iterable
from enum import IntEnum

from rapidfuzz import fuzz

from engine.catalogue.credits import is_various, people
from engine.catalogue.item import Wording
from engine.catalogue.likeness import Likeness, abridges, is_short, resembles
from engine.catalogue.names import fold, loose, words
from engine.catalogue.titles import Cut, readings, subtitle
from engine.domains import Domain

# The note of an artist whom Discogs numbers, to say "not the one you are thinking of".
NUMBERED = "Discogs "
_COMMON_TITLES = {
    *("greatesthits", "bestof", "verybestof", "live", "demo", "demos", "untitled", "ep", "split"),
    *("i", "ii", "iii", "iv", "1", "2", "3", "singles", "remixes", "anthology", "collection"),
}
_SAME_SURNAME = 85  # lets Dostoevsky be Dostoyevsky
# Such a subtitle says what a book is about, where another might name a volume of a series.
_DESCRIBES = re.compile(r"(?:an?|how|why|what|stories|essays|notes|my) |.*\b(?:history|story) of")


class Fit(IntEnum):
    NONE = 0
    # Worth a question.
    LIKELY = 1
    SAME = 2


def _sure_if(evidence: object) -> Fit:
    return Fit.SAME if evidence else Fit.LIKELY


def is_self_titled(artist: str, title: str) -> bool:
    return readings(title).get(loose(fold(artist)), Cut.MAIN_TITLE) < Cut.MAIN_TITLE


def is_telling(artist: str, title: str) -> bool:
    """Whether two artists with names like this are unlikely both to have such an album."""
    key = loose(fold(title))
    return key not in _COMMON_TITLES and key != loose(fold(artist))


def is_article_apart(one: str, other: str) -> bool:
    """Of folded names. Sound and The Sound may be two bands; a longer name is hardly reused."""
    bare, full = sorted((one, other), key=len)
    return " " not in bare and full == f"the {bare}"


def artist_fit(
    ours: Wording, theirs: Wording, likeness: Likeness, *, vouched: bool, shares_albums: bool
) -> Fit:
    if fold(theirs.note) != fold(ours.note):
        if theirs.note.startswith(NUMBERED):
            return Fit.NONE
        # Discogs numbers artists as they arrive, so the famous one may well be the second.
        if ours.note and not (ours.note.startswith(NUMBERED) and vouched and shares_albums):
            return Fit.NONE
    if likeness >= Likeness.EXTRAS:
        return Fit.SAME
    if likeness >= Likeness.TRANSLATION:
        return _sure_if(shares_albums)
    return Fit.LIKELY if shares_albums else Fit.NONE


def album_fit(
    ours: Wording, theirs: Wording, likeness: Likeness, artist: str, *, vouched: bool
) -> Fit:
    if ours.note and fold(ours.note) != fold(theirs.note):
        return Fit.NONE
    apart = years_apart(ours, theirs)
    if likeness is Likeness.EXACT and not apart:
        return Fit.SAME
    self_titled = [one for one in (ours, theirs) if is_self_titled(artist, one.name)]
    if apart and self_titled and likeness > Likeness.PART:
        # An artist may have several, but either year may be a reissue's.
        return Fit.LIKELY if likeness >= Likeness.SPACING else Fit.NONE
    if apart and apart > 1:
        # A reissue is often listed under its own year.
        reissued = likeness >= Likeness.SUBTITLE and is_telling(artist, ours.name)
        return Fit.LIKELY if reissued else Fit.NONE
    if likeness >= Likeness.SPACING:
        one, other = (fold(said.name).replace(" ", "") for said in (ours, theirs))
        marks_matter = likeness is Likeness.SPACING and is_short(one) and one != other
        return _sure_if(not (marks_matter or (apart and is_various(artist))))
    if likeness is Likeness.PART:
        # A self-titled album may go by its nickname alone.
        return _sure_if(self_titled == [max(ours, theirs, key=lambda one: len(one.name))])
    if likeness is Likeness.SUBTITLE:
        return _sure_if(apart == 0 and (vouched or self_titled))
    return Fit.LIKELY  # what was taken for a translation may be the name of a series


def work_fit(
    domain: Domain, ours: Wording, theirs: Wording, likeness: Likeness, *, vouched: bool
) -> Fit:
    credited = bool(ours.note and theirs.note)
    if credited and not _share_a_maker(ours.note, theirs.note):
        return Fit.NONE
    apart = years_apart(ours, theirs)
    if apart and apart > 1 and (domain.remakes or not credited):
        return Fit.LIKELY if credited and apart == 2 and likeness >= Likeness.SPACING else Fit.NONE
    if likeness >= Likeness.SPACING and (credited or apart == 0):
        return Fit.SAME
    if likeness >= Likeness.EXTRAS and apart is None:
        return Fit.SAME
    if likeness >= Likeness.EXTRAS:
        # One service has the festival's year. But one-word titles recur from year to year, and
        # the year before a well-known film may have the short that it grew from.
        released_later = (
            vouched and likeness is Likeness.EXACT and ours.year == (theirs.year or 0) + 1
        )
        return _sure_if(released_later or " " in words(fold(ours.name)))
    if likeness is Likeness.SUBTITLE and credited:
        described = not domain.remakes and _DESCRIBES.match(
            subtitle(ours.name) or subtitle(theirs.name)
        )
        return _sure_if(apart == 0 or (described and (apart or 0) <= 1))
    return Fit.LIKELY if likeness > Likeness.PART or apart == 0 or credited else Fit.NONE


def credit_fit(ours: str, theirs: Iterable[str]) -> Fit:
    """Whether an album that both have is one: SAME if either names only people in the other."""
    theirs = list(theirs)
    sides = people([ours]), people(theirs)
    shared = [
        [any(keys & others for others in other_side) for keys in side]
        for side, other_side in (sides, sides[::-1])
    ]
    if any(side and all(side) for side in shared):
        return Fit.SAME
    close = any(shared[0]) or any(
        resembles(ours, name, 75) or abridges(ours, name) for name in theirs
    )
    return Fit.LIKELY if close else Fit.NONE


def years_agree(ours: Wording, theirs: Wording) -> bool:
    return (years_apart(ours, theirs) or 0) <= 1


def years_apart(ours: Wording, theirs: Wording) -> int | None:
    return abs(ours.year - theirs.year) if ours.year and theirs.year else None


def _share_a_maker(one: str, other: str) -> bool:
    return any(
        _names(maker, others)
        for makers, others in ((one, other), (other, one))
        for maker in (makers, *re.split(r", | and | & ", makers))
        if " " in maker or maker == makers
    )


def _names(credit: str, other: str) -> bool:
    """Whether the credit's surname and first initial are both in the other."""
    ours, others = (re.findall(r"\w+", fold(text)) or [text] for text in (credit, other))
    return any(fuzz.ratio(ours[-1], word) >= _SAME_SURNAME for word in others) and any(
        word[0] == ours[0][0] for word in others
    )
