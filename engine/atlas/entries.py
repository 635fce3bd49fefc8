"""All that the atlas says of each artist, album, film and book.

A line that repeats an earlier one, or that names something unknown, is passed over.
"""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from engine.atlas.lines import fields, lines, parts
from engine.atlas.scenes import Scene, read_scenes
from engine.atlas.styles import Styles
from engine.catalogue.item import Item
from engine.taste import prominence

# Roughly the share of people who know an entry of each grade.
FAME = {"1": 0.06, "2": 0.13, "3": 0.3, "4": 0.6, "5": 1.0}
# An artist with no grade gets this much for heading a scene, up to the next figure.
_FAME_OF_A_SCENE, _MOST_UNGRADED_FAME = 0.05, 0.12
_MOST_STYLES = 4
# Of the weight behind an entry's first style, the share that another needs.
_MINOR_STYLE = 0.45
_NOTED = re.compile(r"(.+) \{(.*)\}")
_ALBUM = re.compile(r"(\d{4}) (.+) \*([1-5])")


@dataclass(slots=True, eq=False)
class Entry:
    # What the store knows it by, from one edition of the atlas to the next.
    key: str
    item: Item
    # It needs its note, since a better-known artist has the same name.
    namesake: bool = False
    acclaim: int = 0
    links: list["Entry"] = field(default_factory=list)
    credits: tuple["Entry", ...] = ()


class Entries:
    def __init__(self, folder: Path, domain: str, styles: Styles) -> None:
        self._folder, self._domain = folder, domain
        # Artists come before their albums.
        self.by_key: dict[str, Entry] = {}
        self._works: dict[str, Entry] = {}
        self._read_works()
        self.scenes: dict[Scene, list[Entry]] = {}
        for scene, members in read_scenes(lines(folder, "scenes")):
            named = (self._named(name) for line in members for name in parts(line))
            self.scenes[scene] = list(dict.fromkeys(filter(None, named)))
        self._read_artists()
        self._describe(styles)
        self._read_albums()

    def _named(self, label: str) -> Entry | None:
        """A work must have a line of its own, but an artist need only be named."""
        return self._works.get(label.casefold()) if self._works else self._artist(label)

    def _artist(self, label: str) -> Entry:
        if not (entry := self.by_key.get(key := label.casefold())):
            name, note = noted.groups() if (noted := _NOTED.fullmatch(label)) else (label, "")
            item = Item(self._domain, name, note=note, confirmed=True)
            entry = self.by_key[key] = Entry(key, item, namesake=bool(note))
        return entry

    def _read_works(self) -> None:
        for line in lines(self._folder, "works"):
            title, year, maker, fame, acclaim, aliases = fields(line, 6)
            key = f"{title} {{{year}}}".casefold()
            if key not in self.by_key and fame in FAME and acclaim in FAME:
                dated = int(year) if year.isdecimal() else None
                item = Item(self._domain, title, None, maker, dated, confirmed=True)
                item.aliases, item.fame = parts(aliases), FAME[fame]
                self.by_key[key] = self._works[key] = Entry(key, item, acclaim=int(acclaim))
        for entry in sorted(self.by_key.values(), key=lambda entry: entry.item.fame):
            self._works[entry.item.name.casefold()] = entry

    def _read_artists(self) -> None:
        linked = {}
        for line in lines(self._folder, "artists"):
            label, fame, links, aliases, note = fields(line, 5)
            if fame in FAME and (entry := self._artist(label)) not in linked:
                item, linked[entry] = entry.item, parts(links)
                item.name = item.name if entry.namesake else label
                item.fame, item.aliases, item.note = FAME[fame], parts(aliases), item.note or note
        for entry, labels in linked.items():
            others = dict.fromkeys(self.by_key.get(label.casefold()) for label in labels)
            entry.links = [other for other in others if other and other is not entry]

    def _describe(self, styles: Styles) -> None:
        """An entry takes its styles, and its fame if it has no grade, from its scenes."""
        weights: dict[Entry, dict[str, float]] = defaultdict(lambda: defaultdict(float))
        standing: dict[Entry, float] = defaultdict(float)
        for scene, members in self.scenes.items():
            own = [style for name in scene.styles if (style := styles.find(name))]
            # A scene of many styles says less about any one member's, and most by its first.
            shares = [(style, len(own) ** -0.5 / (1 + at / 4)) for at, style in enumerate(own)]
            for place, entry in enumerate(members):
                standing[entry] += prominence(place)
                for style, share in shares:
                    weights[entry][style] += share * prominence(place)
        for entry, weighed in weights.items():
            least = _MINOR_STYLE * max(weighed.values())
            ranked = sorted(weighed, key=lambda style: -weighed[style])[:_MOST_STYLES]
            entry.item.genres = tuple(style for style in ranked if weighed[style] >= least)
        for entry, total in standing.items():
            guess = round(min(_FAME_OF_A_SCENE * total, _MOST_UNGRADED_FAME), 3)
            entry.item.fame = entry.item.fame or guess

    def _read_albums(self) -> None:
        for line in lines(self._folder, "albums"):
            credit, albums = fields(line, 2)
            credits = tuple(map(self._artist, parts(credit)))
            found = filter(None, map(_ALBUM.fullmatch, parts(albums) if credits else ()))
            for place, (year, title, acclaim) in enumerate(album.groups() for album in found):
                first, *partners = (artist.item for artist in credits)
                item = Item(self._domain, title, first, year=int(year), confirmed=True)
                item.partners, item.fame = tuple(partners), round(first.fame / (1 + place / 3), 3)
                key = f"{credits[0].key}|{year} {title.casefold()}"
                self.by_key.setdefault(key, Entry(key, item, False, int(acclaim), [], credits))
