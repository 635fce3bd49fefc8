"""The one way that entries come into the catalogue, whether typed, imported or looked up.

It keeps out what the operator removed, holds members to their limits, and records who added each
entry and in what words.
"""

import asyncio
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import TypeVar

from engine.catalogue.candidates import Finder, certain
from engine.catalogue.catalogue import Scope
from engine.catalogue.identifiers import Answer, Identifiers
from engine.catalogue.item import Item, Wording
from engine.catalogue.matching import Doubt, Matcher, Naming
from engine.catalogue.names import fold
from engine.collector import collector_paused
from engine.domains import Domain
from engine.errors import RingoError
from engine.files.entries import Entry
from engine.service.access.rate_limits import Limit
from engine.service.access.viewer import Viewer
from engine.service.part import Core, Part
from engine.store import additions, identifiers, items, outsiders
from engine.store.connection import Connection
from engine.store.outsiders import StoredPanel

MOST_ADDITIONS = 300_000  # unconfirmed entries of one member
REMOVED = "Whoever runs this bot has removed that entry."

Result = TypeVar("Result")
# What else to save, in the same commit, once the new entries have their ids.
Then = Callable[[Connection], None]


@dataclass(slots=True)
class Placement:
    """Where each name of a list belongs, as the catalogue stood. Nothing has been saved."""

    # The catalogue's last id at the time.
    as_of: int
    placed: list[Item | RingoError] = field(default_factory=list)
    drafts: list[Item] = field(default_factory=list)
    # Artists chosen over their namesakes only for being better known.
    guesses: list[Item] = field(default_factory=list)
    # What the list calls the entries that it shares with strangers.
    wordings: dict[Item, Wording] = field(default_factory=dict)
    doubts: list[Doubt] = field(default_factory=list)
    # The services' ids and the answered questions that are to be remembered, with their entries.
    identified: list[tuple[str, Item]] = field(default_factory=list)
    # Albums that were there already, each with an artist whom the list credits and they do not.
    uncredited: list[tuple[Item, Item]] = field(default_factory=list)


class Gate(Part):
    def __init__(self, core: Core) -> None:
        super().__init__(core)
        # Between looking for a twin and saving a draft, no other entry may come in.
        self._turn = asyncio.Lock()

    def check_not_hidden(self, viewer: Viewer, item: Item) -> None:
        if self.visibility.is_hidden(viewer.server, item):
            raise RingoError("This server's moderators have hidden that entry.")

    def check_not_removed(self, draft: Item) -> None:
        if self._is_removed(draft):
            raise RingoError(REMOVED)

    def check_room(self, viewer: Viewer, entries: Iterable[Item]) -> None:
        owned = len(self.state.memory.additions.get(viewer.member, ()))
        if owned + len(self._not_theirs(viewer, entries)) > MOST_ADDITIONS:
            raise RingoError(
                f"That would pass the limit of {MOST_ADDITIONS:,} entries added by one member."
            )

    async def add(self, viewer: Viewer, scope: Scope, wording: Wording) -> Item:
        """Add one name for a member. If a stranger has added the same, the two share its entry."""
        self.visibility.check_welcome(viewer)
        artist = None if isinstance(scope, str) else self.catalogue.get(scope.id)
        domain = scope if isinstance(scope, str) else scope.domain
        if not (artist or isinstance(scope, str)):
            raise RingoError("That artist has been removed.")
        as_of = self.catalogue.last_id
        draft = Item(domain, wording.name, artist, wording.note, wording.year)
        if twin := self._twin(draft, 0, self._same(viewer, draft)):
            self.check_not_hidden(viewer, twin)
        else:
            self.check_not_removed(draft)
        if not twin or self._not_theirs(viewer, [twin]):
            self.check_room(viewer, [draft])
            self.rate_limits.spend(viewer.member, Limit.ALBUMS if artist else Limit.NAMES)
            await self.save(
                viewer, Placement(as_of, wordings={twin or draft: wording}), [twin or draft]
            )
        [item] = self.visibility.own_items(viewer, [(twin or draft).id])
        # A hide outlives the erasure of its entry, and finds it again once it has been saved.
        self.check_not_hidden(viewer, item)
        return item

    async def place(
        self,
        viewer: Viewer | None,
        lists: Mapping[Domain, Sequence[Naming | Entry]],
        *,
        consistent: bool = False,
        answers: Mapping[str, Answer] | None = None,
    ) -> Placement:
        """Match a member's names or, with no viewer, the operator's."""
        told = Identifiers()
        if viewer:
            ids = await asyncio.to_thread(
                lambda: [one for names in lists.values() for row in names for one in row.ids]
            )
            told = await self.db.read_long(identifiers.read, viewer.member, ids)
        told.own.update(answers or {})
        catalogue = self.catalogue
        placement = Placement(catalogue.last_id)
        known, worded = self._reading(viewer)

        @collector_paused()
        def match() -> None:
            for domain, names in lists.items():
                matcher = Matcher(catalogue, domain, known, consistent, worded, told)
                placed = matcher.place(names)
                refused = set(filter(self._is_removed, matcher.drafts))
                placement.placed += (
                    RingoError(REMOVED) if one in refused else one for one in placed
                )
                placement.drafts += (draft for draft in matcher.drafts if draft not in refused)
                placement.guesses += map(worded, matcher.guesses)
                placement.wordings |= matcher.wordings
                if viewer:
                    placement.identified += matcher.identified()
                    placement.uncredited += matcher.uncredited()
                    placement.doubts += matcher.doubts()

        await asyncio.to_thread(match)
        return placement

    def finder(self, viewer: Viewer, domain: str) -> Finder:
        """Looks for a typed name as `place` does for a list."""
        return Finder(self.catalogue, self.domains[domain], *self._reading(viewer), typed=True)

    async def save(
        self,
        viewer: Viewer,
        placement: Placement,
        entries: Sequence[Item],
        then: Then | None = None,
    ) -> None:
        """Make these entries the member's additions, saving those that are new."""
        async with self._turn:
            known, _ = self._reading(viewer)
            # A stranger's album may credit someone whom the member has never named.
            partners = {by for item in entries if item.id for by in item.partners}
            added = [
                item
                for item in self._not_theirs(viewer, entries)
                if item not in partners or item in placement.wordings or known(item) or not item.id
            ]
            wordings = {item: self._wording(viewer, item, placement) for item in added}
            drafts = [item for item in added if not item.id]

            def write(db: Connection) -> None:
                items.insert(db, drafts)
                theirs = {
                    item.id: wording for item, wording in wordings.items() if not item.confirmed
                }
                additions.add(db, viewer.member, theirs, imported=bool(then))
                if then:
                    then(db)

            await self.db.write(write)

    async def admit(self, drafts: Sequence[Item], then: Then) -> None:
        """Save entries that an outside service vouches for. Those refused keep the id 0."""
        async with self._turn:
            for draft in drafts:
                if twin := self.catalogue.by_mbid(draft.mbid or ""):
                    draft.id = twin.id
            new = [draft for draft in drafts if not (draft.id or self._is_removed(draft))]

            def write(db: Connection) -> None:
                items.insert(db, new)
                then(db)

            await self.db.write(write)

    async def admit_panel(
        self, panel: StoredPanel, entries: Sequence[Item], then: Callable[[Connection, str], Result]
    ) -> Result:
        """Save a panel's entries. The operator vouches for all that it names, links apart."""
        named = _with_artists(entries)

        def write(db: Connection) -> Result:
            name = outsiders.begin(db, panel)
            items.insert(db, [item for item in named if not item.id], name)
            if not self.domains[panel.domain].addresses:
                items.confirm(db, (item.id for item in named))
            return then(db, name)

        async with self._turn:
            result = await self.db.write_unwatched(write)
            await self.state.reload()
        return result

    async def admit_in_bulk(
        self, drafts: Sequence[Item], then: Then, needed: Callable[[Connection], bool] = bool
    ) -> None:
        """Save entries that need nobody's word. Those that the operator removed keep the id 0.

        Memory has them once it has been reloaded.
        """

        def write(db: Connection) -> None:
            if needed(db):
                items.insert(db, [draft for draft in drafts if not self._is_removed(draft)])
                then(db)

        async with self._turn:
            await self.db.write_unwatched(write)

    def _reading(
        self, viewer: Viewer | None
    ) -> tuple[Callable[[Item], bool], Callable[[Item], Item]]:
        """Whether a list's owner may read an entry, and the entry in words that they may."""
        if viewer is None:
            return (lambda item: item.confirmed), (lambda item: item)
        mask = self.visibility.catalogue_of(viewer)
        return (
            lambda item: item.confirmed or (item.id < len(mask) and bool(mask[item.id])),
            partial(self.visibility.worded, viewer),
        )

    def _is_removed(self, draft: Item) -> bool:
        sanctions = self.state.memory.sanctions
        return any(sanctions.is_removed(one) for one in (draft, *draft.credits) if not one.id)

    def _not_theirs(self, viewer: Viewer, entries: Iterable[Item]) -> list[Item]:
        """The entries and their artists, less those that are everyone's or the member's."""
        own = self.visibility.added_by(viewer.member)
        return [
            item
            for item in _with_artists(entries)
            if not (item.confirmed or (item.id < len(own) and own[item.id]))
        ]

    def _wording(self, viewer: Viewer, item: Item, placement: Placement) -> Wording | None:
        """The member's words for it, if not its own. A draft with a twin takes its id."""
        if item.id:
            stored = self.catalogue.get(item.id) or item
            wording = placement.wordings.get(item) or self.visibility.worded(viewer, stored).wording
        elif twin := self._twin(item, placement.as_of):
            stored, wording = twin, item.wording
            item.id, item.confirmed = twin.id, twin.confirmed
        else:
            return None
        return None if wording == stored.wording else wording

    def _same(self, viewer: Viewer, draft: Item) -> list[Item]:
        finder = self.finder(viewer, draft.domain)
        found = (
            finder.albums(draft.wording, [draft.artist])
            if draft.artist
            else finder.named(draft.wording)
        )
        return certain(found)

    def _twin(self, draft: Item, after: int, among: Iterable[Item] | None = None) -> Item | None:
        """An entry, added after this id, that says what the draft does."""
        if self.catalogue.last_id <= after:
            return None
        if among is None:
            scope, key = draft.artist or draft.domain, self.catalogue.key(draft.domain, draft.name)
            namesakes = self.catalogue.under(scope, key)
            among = (item for item in namesakes if self.catalogue.key(scope, item.name) == key)
        # A film's year says which it is, with or without its director.
        dated = not self.domains[draft.domain].albums and draft.year and not draft.note
        return next(
            (
                item
                for item in among
                if item.id > after
                and (dated or fold(item.note) == fold(draft.note))
                and draft.year in (None, item.year)
            ),
            None,
        )


def _with_artists(entries: Iterable[Item]) -> list[Item]:
    """Each once, and every artist before their albums."""
    return list(dict.fromkeys(one for item in entries for one in (*item.credits, item)))
