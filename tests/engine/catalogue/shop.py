"""A catalogue in memory, and a matcher to try lists on it."""

from itertools import count

from engine.catalogue.catalogue import Catalogue
from engine.catalogue.item import Item, StoredItem
from engine.catalogue.matching import Matcher, Naming


class Shop:
    def __init__(self, domains):
        self.domains, self.catalogue, self._ids = domains, Catalogue(domains), count(1)

    def stock(self, name, artist=None, domain="music", confirmed=True, **details):
        return self.save(Item(domain, name, artist, confirmed=confirmed, **details))

    def save(self, item):
        item.id = next(self._ids)
        row = StoredItem(
            *(item.id, item.domain, item.artist and item.artist.id, item.name, item.note),
            *(item.year, "\n".join(item.genres), "\n".join(item.aliases), item.fame),
            *(item.confirmed, item.mbid, None, False, None),
            [partner.id for partner in item.partners],
        )
        self.catalogue.update((), [row])
        return self.catalogue.get(item.id)

    def place(self, *rows, domain="music", **options):
        self.intake = Matcher(self.catalogue, self.domains[domain], **options)
        return self.intake.place(Naming(row) if isinstance(row, str) else row for row in rows)

    def asked(self):
        return [(doubt.written, doubt.entry.title) for doubt in self.intake.doubts()]
