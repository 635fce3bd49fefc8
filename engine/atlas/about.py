"""Reads plain words, such as "dreamy 90s Japanese shoegaze", in the atlas's terms."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto

from engine.atlas.atlas import Atlas
from engine.atlas.places import CALLED
from engine.atlas.scenes import STILL_RUNNING, Years
from engine.atlas.styles import plain
from engine.catalogue.item import Item
from engine.taste import Depth

LONGEST_ABOUT = 200
# Styles, places and scenes together. More would not fit in a button.
MOST_TERMS = 5
_LONGEST_PHRASE = 8
_RECENT_YEARS = 4
# Many ordinary words are also some band's name, so one word must be a well-known one.
_FAME_OF_A_WORD = 0.3


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_SMALL_TALK = _set(
    "a an and any anything artist artists band bands book books but by film films find for from "
    "give good i im in into is it me more movie movies music of on or please scene similar singers "
    "some something songs sounds stuff that the to us want with era just so too very"
)
_NEGATIONS = _set("no not nor non without except never nothing less")
_BEFORE_A_NAME = _set("like similarto fansof")
_ALBUMS = _set("album albums records lps")
_RECENT = _set("new recent current latest modern contemporary")
_DEPTHS = {
    **dict.fromkeys(_set("popular famous mainstream wellknown"), Depth.WELL_KNOWN),
    **dict.fromkeys(_set("deeper deepcuts lesserknown underrated underground"), Depth.DEEPER),
    **dict.fromkeys(_set("obscure unknown rare hiddengems"), Depth.OBSCURE),
}
_DECADES = {
    word: f"{start}s"
    for word, start in zip(
        ("fifties", "sixties", "seventies", "eighties", "nineties", "noughties"),
        range(1950, 2010, 10),
        strict=True,
    )
}
_THIRDS = {"early": (0, 3), "mid": (3, 6), "late": (6, 9), None: (0, 9)}
_DECADE = re.compile(r"(?:(early|mid|late)[ -]?)?(1\d|20)?(\d0)s")
_YEAR = re.compile(r"1\d{3}|20\d\d")
_CENTURY = re.compile(r"(1\d|2[01])(?:th|st)[ -]century")
_RANGE = re.compile(r"(?:between )?(.+?)(?: ?[-–] ?| to | and )(.+)")
_OPEN_ENDED = re.compile(r"(before|pre|until|after|post|since)[ -](?:the )?(.+)")


class _Kind(Enum):
    YEARS = auto()
    STYLE = auto()
    PLACE = auto()
    SCENE = auto()
    DEPTH = auto()
    ALBUMS = auto()
    NAME = auto()


_Meaning = str | Years | Item


@dataclass(slots=True)
class About:
    styles: list[str] = field(default_factory=list)
    places: list[str] = field(default_factory=list)
    scenes: list[str] = field(default_factory=list)
    years: Years | None = None
    like: Item | None = None
    depth: Depth | None = None
    albums: bool = False
    # As they were typed.
    ignored: list[str] = field(default_factory=list)


class AboutReader:
    def __init__(self, atlas: Atlas, named: Callable[[str], Item | None], this_year: int) -> None:
        """`named` gives the entry that is certainly so called."""
        self._atlas, self._named, self._this_year = atlas, named, this_year

    def read(self, text: str) -> About:
        """A style and a place cover more than the scene of that name, so scenes come second."""
        words = re.findall(r"[^\s,;/]+", text)
        first = self._read(words, {})
        if not first.ignored:
            return first
        second = self._read(words, self._atlas.scene_spellings)
        return second if len(second.ignored) < len(first.ignored) else first

    def _read(self, words: list[str], scenes: Mapping[str, str]) -> About:
        about, at, negation = About(), 0, ""
        while at < len(words):
            before = [plain("".join(words[max(at - back, 0) : at])) for back in (1, 2)]
            cued = not _BEFORE_A_NAME.isdisjoint(before)
            for end in range(min(at + _LONGEST_PHRASE, len(words)), at, -1):
                whole = (at, end) == (0, len(words))
                if found := self._meaning(" ".join(words[at:end]), scenes, cued, whole):
                    break
            phrase, at = " ".join(words[at:end]), end
            key = plain(phrase)
            if not found and key in _NEGATIONS:
                negation = f"{phrase} "
            elif found or (key and key not in {*_SMALL_TALK, "like", "fans"}):
                # Taking "no metal" for "metal" would be worse than passing over it.
                if negation or not (found and _add(about, *found)):
                    about.ignored.append(negation + phrase)
                # It reaches across "or", as in "no metal or punk".
                negation *= plain("".join(words[at : at + 1])) in ("or", "nor")
        return about

    def _meaning(
        self, phrase: str, scenes: Mapping[str, str], cued: bool, whole: bool
    ) -> tuple[_Kind, _Meaning] | None:
        key, styles = plain(phrase), self._atlas.styles
        item = self._named(phrase) or self._named(phrase.strip("\"“”'.!?"))
        style = styles.find(phrase)
        if item and cued and not (style and item.fame < _FAME_OF_A_WORD):
            return _Kind.NAME, item
        # Look-ups pass over punctuation, which must not join a dash or an emoji to a phrase.
        ragged = not all(plain(word) for word in (phrase.split()[0], phrase.split()[-1]))
        if ragged and not item:
            return None
        place = self._atlas.places.get(key) or CALLED.get(key)
        recent = (self._this_year - _RECENT_YEARS, STILL_RUNNING) if key in _RECENT else None
        meanings: tuple[tuple[_Kind, _Meaning | None], ...] = (
            (_Kind.YEARS, self._years(re.sub(r"['’.!?]", "", phrase.lower()))),
            (_Kind.STYLE, style),
            (_Kind.PLACE, None if phrase == "us" else place),
            (_Kind.SCENE, scenes.get(key)),
            (_Kind.DEPTH, _DEPTHS.get(key)),
            (_Kind.YEARS, recent),
            (_Kind.ALBUMS, key if key in _ALBUMS else None),
            (_Kind.NAME, item if item and (whole or _stands_out(phrase, item)) else None),
        )
        return next(((kind, meaning) for kind, meaning in meanings if meaning), None)

    def _years(self, text: str) -> Years | None:
        if span := self._span(text):
            return span
        if (bound := _OPEN_ENDED.fullmatch(text)) and (span := self._span(bound[2])):
            ends = {"before": span[0] - 1, "pre": span[0] - 1, "until": span[1]}
            if bound[1] in ends:
                return 1, ends[bound[1]]
            return span[1] + 1 if bound[1] == "after" else span[0], STILL_RUNNING
        if (both := _RANGE.fullmatch(text)) and all(spans := [*map(self._span, both.groups())]):
            years = [year for span in spans for year in span or ()]
            return min(years), max(years)
        return None

    def _span(self, text: str) -> Years | None:
        text = re.sub(r"[a-z]+ties", lambda word: _DECADES.get(word[0], word[0]), text)
        if _YEAR.fullmatch(text):
            return int(text), int(text)
        if century := _CENTURY.fullmatch(text):
            return int(century[1]) * 100 - 100, int(century[1]) * 100 - 1
        if not (decade := _DECADE.fullmatch(text)):
            return None
        start = int((decade[2] or "20") + decade[3])
        if not decade[2] and start > self._this_year:
            start -= 100
        # "The 1800s" is a century, and "the 2000s" a decade.
        step = 10 if start % 100 == 0 and start < 2000 else 1
        first, last = _THIRDS[decade[1]]
        return start + first * step, start + (last + 1) * step - 1


def _stands_out(phrase: str, item: Item) -> bool:
    """Whether words that nothing introduces as a name are one all the same."""
    telling = [word for word in phrase.split() if plain(word) not in _SMALL_TALK | _NEGATIONS]
    capitals = len(telling) == 1 and not phrase.islower()
    return len(telling) > 1 or (capitals and item.fame >= _FAME_OF_A_WORD)


def _add(about: About, kind: _Kind, meaning: _Meaning) -> bool:
    """False if there is no room for it."""
    if isinstance(meaning, Item):
        about.like = about.like or meaning
        return about.like is meaning
    if isinstance(meaning, tuple):
        years = (*meaning, *(about.years or ()))
        about.years = min(years), max(years)
    elif kind is _Kind.DEPTH:
        about.depth = about.depth or Depth(meaning)
        return about.depth == meaning
    elif kind is _Kind.ALBUMS:
        about.albums = True
    else:
        terms = {_Kind.STYLE: about.styles, _Kind.PLACE: about.places, _Kind.SCENE: about.scenes}
        if meaning not in terms[kind]:
            if sum(map(len, terms.values())) == MOST_TERMS:
                return False
            terms[kind].append(meaning)
    return True
