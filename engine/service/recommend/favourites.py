"""Reads the favourites that a newcomer types. What is not certain is only offered."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from rapidfuzz import fuzz

from engine.catalogue.item import Item
from engine.catalogue.music_links import is_link
from engine.catalogue.name_lists import ListLine, bare, cut
from engine.catalogue.names import LONGEST_NAME, fold, loose, printable
from engine.domains import DEFAULT_DOMAIN, Domain
from engine.errors import RingoError
from engine.service.access.viewer import Viewer
from engine.service.catalogue.links import Leads, Links
from engine.service.catalogue.names import Names
from engine.service.catalogue.styles import StyleGuide
from engine.service.part import Core, Part
from engine.service.recommend.interview import Interview
from engine.store import opinions

LONGEST_LIST = 1_000
MOST_TYPED = 40
_WORD = re.compile(r"\S+")
_MOST_PLAYED = 10
# "Crosby, Stills, Nash & Young" is four pieces, and few names have more words than five.
_LONGEST_RUN = 5
_MISSPELT, _PART = 85, 70
# Of two with one name, the one who is this many times better known is meant.
_FAR_BETTER_KNOWN = 2
# "jungle" is a style before it is a band, unless the band is this well known.
_FAME_OVER_A_STYLE = 0.3
_TITLE_AND_MAKER = re.compile(r"(.+) (?:by|[-–—]) (.+)", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Doubt:
    typed: str
    offers: Sequence[Item]
    # What it was taken for, if anything. The offers then have the same name.
    taken: Item | None = None


@dataclass(slots=True)
class Understood:
    # An album stands for its artists.
    named: list[Item] = field(default_factory=list)
    styles: list[str] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)


class Favourites(Part):
    def __init__(
        self, core: Core, names: Names, styles: StyleGuide, interview: Interview, links: Links
    ) -> None:
        super().__init__(core)
        self._links = links
        self._names, self._styles, self._interview = names, styles, interview

    async def take(self, viewer: Viewer, domain: Domain, typed: str) -> Understood:
        """Keep what is certain in a freely typed list, and say what that was."""
        if domain.addresses:
            raise RingoError(f"Ringo takes no favourite {domain.plural}; /rate them instead.")
        words = _WORD.findall(typed) if domain.name == DEFAULT_DOMAIN else []
        links = list(dict.fromkeys(filter(is_link, words)))
        names = _WORD.sub(lambda word: "\n" if word[0] in links else word[0], typed)
        lines = [cut(line) for line in printable(names).splitlines()]
        if len(typed) > LONGEST_LIST or sum(map(len, lines)) + len(links) > MOST_TYPED:
            raise RingoError(
                f"Name up to {MOST_TYPED} favourites at a time, in {LONGEST_LIST:,} characters."
            )
        found = Understood()
        for link in links:
            await self._read_link(viewer, link, found)
        for line in lines:
            at = 0
            while at < len(line):
                at += await self._read_next(viewer, domain, line, at, found)
        found.named = list({item.id: item for item in found.named}.values())
        await self.keep(viewer, found.named)
        if found.styles:
            await self._interview.like_genres(viewer, domain, found.styles, adding=True)
        return found

    async def keep(
        self, viewer: Viewer, named: Sequence[Item], instead_of: Item | None = None
    ) -> None:
        if instead_of:
            await self._interview.drop_favourites(viewer, instead_of.credits or [instead_of])
        artists = [one for item in named for one in item.credits or (item,)]
        await self._interview.add_favourites(viewer, artists)

    async def keep_most_played(self, viewer: Viewer) -> None:
        """So that the very next picks follow what the member listens to."""
        played = await self.db.read(opinions.seeds, viewer.member)
        typed = set(await self.db.read(opinions.favourites, viewer.member))
        most = [number for number in played if number not in typed][:_MOST_PLAYED]
        await self.keep(viewer, self.catalogue.each(most))

    async def _read_link(self, viewer: Viewer, link: str, found: Understood) -> None:
        try:
            leads = await self._links.follow(viewer, link)
        except RingoError:
            leads = Leads()
        if leads.certain:
            found.named.append(leads.entries[0])
        else:
            found.doubts.append(
                Doubt(leads.missing.artist if leads.missing else link, leads.entries)
            )

    async def _read_next(
        self, viewer: Viewer, domain: Domain, line: ListLine, at: int, found: Understood
    ) -> int:
        """Read the name that starts at a piece. Returns how many pieces it took."""

        async def unknown(piece: int) -> bool:
            return not await self._exactly(viewer, domain, line.run(piece))

        for length in range(min(_LONGEST_RUN, len(line) - at), 1, -1):
            run = line.run(at, length)
            if same := await self._exactly(viewer, domain, run):
                _choose(run, same, found)
                return length
            if style := self._styles.style(domain, run):
                found.styles.append(style)
                return length
            # "Earth, Wind and Fier" must not be read as the band Earth and two mistakes.
            if length <= 3 and any([await unknown(at + step) for step in range(length)]):
                close = [
                    item
                    for item in await self._near(viewer, domain, run)
                    if _is_close(run, item) and _holds_each(item, line, at, length)
                ]
                if close:
                    _offer(run, close, found)
                    return length
        await self._read_piece(viewer, domain, line.run(at), found)
        return 1

    async def _read_piece(
        self, viewer: Viewer, domain: Domain, piece: str, found: Understood
    ) -> None:
        same, name = await self._exactly(viewer, domain, piece), bare(piece)
        style = self._styles.style(domain, name)
        if style and all(item.fame < _FAME_OVER_A_STYLE for item in same):
            found.styles.append(style)
        elif same := same or await self._credited(viewer, domain, name):
            _choose(name or piece, same, found, await self._albums_called(viewer, domain, same))
        elif fold(name):
            near = await self._near(viewer, domain, name)
            inside, whole = await self._inside(viewer, domain, name)
            # Two words that are each a name are as likely one name that Ringo lacks.
            if whole and len(inside) > 2 and not any(_is_close(name, item) for item in near):
                for words, same in inside:
                    _choose(words, same, found)
            else:
                _offer(name, [*near, *(same[0] for _, same in inside)], found)

    async def _albums_called(
        self, viewer: Viewer, domain: Domain, artists: Sequence[Item]
    ) -> list[Item]:
        """Far better known albums that have the name of these artists."""
        fame = _FAR_BETTER_KNOWN * max(item.fame for item in artists)
        titled = self.catalogue.titled(domain.name, loose(fold(artists[0].name)))
        ids = [album.id for album in titled if album.fame > fame]
        return list((await self.visibility.shown(viewer, ids)).values())

    async def _credited(self, viewer: Viewer, domain: Domain, typed: str) -> list[Item]:
        """The artist in "Kid A by Radiohead" or "Radiohead - Kid A", or the work by its maker."""
        if not (both := _TITLE_AND_MAKER.fullmatch(typed)):
            return []
        sides = both.groups()
        if domain.albums:
            return await self._exactly(viewer, domain, sides[" by " in typed.lower()])
        return [
            work
            for title, maker in (sides, sides[::-1])
            for work in await self._exactly(viewer, domain, title)
            if fold(maker) in fold(work.note)
        ]

    async def _inside(
        self, viewer: Viewer, domain: Domain, typed: str
    ) -> tuple[list[tuple[str, list[Item]]], bool]:
        """The names in words that have only spaces between them, and whether that is all."""
        words, inside, whole = typed.split()[:MOST_TYPED], [], True
        while words:
            for length in range(min(_LONGEST_RUN, len(words)), 0, -1):
                name = " ".join(words[:length])
                if same := await self._names.exactly(viewer, domain.name, name):
                    inside.append((name, same))
                    break
            else:
                whole = False
            del words[:length]
        return inside, whole

    async def _exactly(self, viewer: Viewer, domain: Domain, typed: str) -> list[Item]:
        for name in dict.fromkeys((typed, bare(typed))):
            if fold(name) and (same := await self._names.exactly(viewer, domain.name, name)):
                return same
        return []

    async def _near(self, viewer: Viewer, domain: Domain, typed: str) -> list[Item]:
        return await self._names.near(viewer, domain.name, bare(typed)[:LONGEST_NAME])


def _choose(
    typed: str, same: Sequence[Item], found: Understood, albums: Sequence[Item] = ()
) -> None:
    first, *others = sorted(same, key=lambda item: -item.fame)
    clear = all(first.fame > _FAR_BETTER_KNOWN * other.fame for other in others)
    if clear:
        found.named.append(first)
    if others := [*albums, *others]:
        found.doubts.append(
            Doubt(typed, others, first) if clear else Doubt(typed, [first, *others])
        )


def _offer(typed: str, near: Sequence[Item], found: Understood) -> None:
    """An album's very title is no near miss."""
    title = loose(fold(bare(typed)))
    if albums := [item for item in near if item.artist and loose(fold(item.name)) == title]:
        _choose(typed, albums, found)
        return

    def likelihood(item: Item) -> float:
        """A bare "Coltrane" is John before it is Alice, or an album with the word in its title."""
        has_the_words = not item.artist and f" {fold(typed)} " in f" {fold(item.name)} "
        return 1 + item.fame if has_the_words else 0

    offers = sorted({item.id: item for item in near}.values(), key=likelihood, reverse=True)
    found.doubts.append(Doubt(typed, offers))


def _is_close(typed: str, item: Item) -> bool:
    return fuzz.ratio(loose(fold(bare(typed))), loose(fold(item.name))) >= _MISSPELT


def _holds_each(item: Item, line: ListLine, at: int, length: int) -> bool:
    """A long name is also close to itself with a short one after it."""
    name = fold(item.name)
    pieces = (fold(bare(line.run(at + step))) for step in range(length))
    return len(cut(name)) >= length and all(fuzz.partial_ratio(p, name) >= _PART for p in pieces)
