"""Styles, places and scenes by name, and styles for the entries that the atlas lacks."""

from collections.abc import Iterable, Sequence

from engine.atlas.scenes import Scene
from engine.atlas.styles import plain
from engine.catalogue.item import Item
from engine.domains import Domain
from engine.errors import RingoError
from engine.service.access.viewer import Viewer
from engine.service.part import Part
from engine.store import actions

MOST_STYLES = 4
TAG = "tag"


class StyleGuide(Part):
    """Look-ups ignore case, accents, spaces and punctuation, and give None for what is unknown."""

    def broad(self, domain: Domain) -> list[str]:
        """The styles that no other covers."""
        return self.state.atlases[domain.name].styles.broad or self.all(domain)

    def all(self, domain: Domain) -> list[str]:
        """Those that cover any entry: the broad ones, and then the largest first."""
        styles = self.state.atlases[domain.name].styles
        used = styles.covering(self.catalogue.genres(domain.name))
        return sorted(used, key=lambda style: style not in styles.broad)

    def style(self, domain: Domain, typed: str) -> str | None:
        """By its own name or another that people use."""
        return self.state.atlases[domain.name].styles.find(typed)

    def place(self, domain: Domain, typed: str) -> str | None:
        """A city or a country that has a scene."""
        return self.state.atlases[domain.name].places.get(plain(typed))

    def scenes(self, domain: Domain) -> Sequence[Scene]:
        """A scene's position holds only until the atlas changes, so keep its name instead."""
        return self.state.atlases[domain.name].scenes

    def recognised(self, domain: Domain, names: Iterable[str]) -> tuple[str, ...]:
        """The first few styles among somebody else's genres, such as MusicBrainz's."""
        found = dict.fromkeys(filter(None, (self.style(domain, name) for name in names)))
        return tuple(found)[:MOST_STYLES]

    async def tag(self, viewer: Viewer, item: Item, names: Sequence[str]) -> int:
        """Give styles to an entry that has none. Returns the number in the log that undoes it."""
        self.visibility.check_welcome(viewer)
        domain, item = self.domains[item.domain], item.artist or item
        if unknown := [name for name in names if not self.style(domain, name)]:
            raise RingoError(f"Ringo knows no style called “{unknown[0][:40]}”.")
        if not 0 < len(names) <= MOST_STYLES:
            raise RingoError(f"Give from one to {MOST_STYLES} styles.")
        stored = self.catalogue.get(item.id) or item
        if stored.genres:
            raise RingoError(f"{item.name[:80]} already has styles.")
        columns = {"genres": "\n".join(self.recognised(domain, names))}
        actor = self._actor(viewer, viewer.server)
        return await self.db.write(actions.change_item, actor, TAG, item, columns)
