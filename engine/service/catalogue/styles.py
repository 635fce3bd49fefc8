"""Styles and scenes, and styles for the entries that the atlas lacks."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from difflib import get_close_matches

from engine.atlas.scenes import Scene
from engine.catalogue.item import Item
from engine.domains import Domain
from engine.errors import RingoError
from engine.service.access.rate_limits import Limit
from engine.service.access.viewer import Viewer
from engine.service.part import Part
from engine.store import actions, atlas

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

    def below(self, domain: Domain, style: str) -> list[str]:
        """The styles in use that are directly within this one; for "", the broad ones."""
        parents = self.state.atlases[domain.name].styles.parents
        return [one for one in self.all(domain) if parents.get(one, "") == style]

    def lineage(self, domain: Domain, style: str) -> list[str]:
        return self.state.atlases[domain.name].styles.lineage(style)

    def style(self, domain: Domain, typed: str) -> str | None:
        """By its own name or another that people use."""
        return self.state.atlases[domain.name].styles.find(typed)

    async def members(self, domain: Domain) -> dict[Scene, list[Item]]:
        """Who is in each scene, the best known first."""
        own = self.state.atlases[domain.name]
        stocked = await self.db.read_long(atlas.read, domain.name, own.scene_numbers)
        found: dict[Scene, list[Item]] = defaultdict(list)
        for scene, item, _ in stocked.scenes.tolist():
            found[own.scenes[scene]] += self.catalogue.each([item])
        return dict(found)

    def recognised(self, domain: Domain, names: Iterable[str]) -> tuple[str, ...]:
        """The first few styles among somebody else's genres, such as MusicBrainz's."""
        found = dict.fromkeys(filter(None, (self.style(domain, name) for name in names)))
        return tuple(found)[:MOST_STYLES]

    def check_untagged(self, item: Item) -> None:
        if genres := (self.catalogue.get(item.id) or item).genres:
            raise RingoError(
                f"{item.name[:80]} already has styles: {', '.join(genres)}. "
                "/feedback reports a mistake."
            )

    async def tag(self, viewer: Viewer, item: Item, names: Sequence[str]) -> int:
        """Give styles to an entry that has none. Returns the number in the log that undoes it."""
        self.visibility.check_welcome(viewer)
        domain, item = self.domains[item.domain], item.artist or item
        if unknown := [name for name in names if not self.style(domain, name)]:
            alike = get_close_matches(unknown[0][:40].lower(), self.all(domain))
            hint = f" Did you mean {' or '.join(alike)}?" if alike else ""
            raise RingoError(f"Ringo knows no style called “{unknown[0][:40]}”.{hint}")
        if not 0 < len(names) <= MOST_STYLES:
            raise RingoError(f"Give from one to {MOST_STYLES} styles.")
        self.check_untagged(item)
        self.rate_limits.spend(viewer.member, Limit.NAMES)
        columns = {"genres": "\n".join(self.recognised(domain, names))}
        actor = self._actor(viewer, self.visibility.carrier(viewer, item))
        return await self.db.write(actions.change_item, actor, TAG, item, columns)
