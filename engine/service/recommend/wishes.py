"""Wishes from plain words, and the short codes by which a button remembers their terms."""

import time
from base64 import urlsafe_b64encode
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from hashlib import sha256

from engine.atlas.about import LONGEST_ABOUT, AboutReader
from engine.atlas.places import CALLED
from engine.catalogue.item import Item
from engine.domains import Domain
from engine.errors import RingoError
from engine.service.access.viewer import Viewer
from engine.service.catalogue.names import Names
from engine.service.catalogue.styles import StyleGuide
from engine.service.part import Core, Part
from engine.service.recommend.advice import Wish

__all__ = ["LONGEST_ABOUT", "Wishes", "codes_of"]

_CODE = 5
# A code's first letter says which part of a wish it is.
_GENRE, _STYLE, _PLACE, _SCENE = "gspc"


def codes_of(wish: Wish) -> str:
    """Its genre, styles, places and scenes. A code rests on the name alone, so it lasts."""
    terms = {
        _GENRE: [wish.genre] if wish.genre else [],
        _STYLE: wish.styles,
        _PLACE: wish.places,
        _SCENE: wish.scenes,
    }
    return "".join(kind + _code(name) for kind, names in terms.items() for name in names)


@lru_cache(8_192)
def _code(name: str) -> str:
    return urlsafe_b64encode(sha256(name.encode()).digest()).decode()[:_CODE]


class Wishes(Part):
    def __init__(self, core: Core, names: Names, styles: StyleGuide) -> None:
        super().__init__(core)
        self._names, self._styles = names, styles

    async def about(self, viewer: Viewer, wish: Wish, words: str) -> tuple[Wish, list[str]]:
        """The wish narrowed by plain words, and the words that were ignored. Options come first."""
        if len(words) > LONGEST_ABOUT:
            raise RingoError(f"Say what you are after in up to {LONGEST_ABOUT} characters.")
        domain = wish.domain

        def named(name: str) -> Item | None:
            same = self._names.resolve(viewer, domain.name, name)
            return max(same, key=lambda item: item.fame, default=None)

        year = time.gmtime(self.now()).tm_year
        about = AboutReader(self.state.atlases[domain.name], named, year).read(words)
        like = about.like and await self._names.get(viewer, about.like.id)
        if like and wish.like and like.id != wish.like.id:
            about.ignored.append(like.name)
        if about.depth and wish.depth not in (None, about.depth):
            about.ignored.append(about.depth)
        return replace(
            wish,
            albums=wish.albums or (about.albums and domain.albums),
            like=wish.like or like,
            styles=tuple(about.styles),
            years=about.years,
            places=tuple(about.places),
            scenes=tuple(about.scenes),
            depth=wish.depth or about.depth,
        ), about.ignored

    def decoded(self, wish: Wish, codes: str) -> Wish:
        """The wish with the terms that `codes_of` wrote."""
        terms: dict[str, list[str]] = {kind: [] for kind in (_GENRE, _STYLE, _PLACE, _SCENE)}
        for at in range(0, len(codes), _CODE + 1):
            kind, code = codes[at], codes[at + 1 : at + 1 + _CODE]
            names = (name for name in self._names_of(wish.domain, kind) if _code(name) == code)
            if not (name := next(names, None)):
                raise RingoError("Ringo's atlas has changed since that list; please ask again.")
            terms[kind].append(name)
        genres, styles, places, scenes = map(tuple, terms.values())
        return replace(wish, genre="".join(genres), styles=styles, places=places, scenes=scenes)

    def _names_of(self, domain: Domain, kind: str) -> Iterable[str]:
        atlas = self.state.atlases[domain.name]
        if kind == _PLACE:
            return *atlas.places.values(), *CALLED.values()
        if kind == _SCENE:
            return atlas.scene_numbers
        return *atlas.styles.parents, *self.catalogue.genres(domain.name)
