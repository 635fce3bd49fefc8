"""The lists that a new installation begins with, so that the catalogue is never empty."""

from importlib import resources

from engine.catalogue.item import Item

_FAME = {"1": 0.3, "2": 0.6, "3": 1.0}


def starter_items(domain: str) -> list[Item]:
    """The domain's starter list, each artist before their albums.

    A line is `name|note|year|fame|genres|aliases|albums`, with `;` between the parts of a list.
    """
    source = resources.files("engine.catalogue").joinpath("starter", f"{domain}.txt")
    if not source.is_file():
        return []
    items = []
    for line in source.read_text("utf-8").splitlines():
        name, note, year, fame, genres, aliases, albums = line.split("|")
        item = Item(domain, name, None, note, int(year) if year else None, _parts(genres))
        item.aliases, item.fame = _parts(aliases), _FAME[fame]
        items.append(item)
        for album in _parts(albums):
            released, title = album.split(" ", 1)
            items.append(Item(domain, title, item, year=int(released), fame=item.fame))
    for item in items:
        item.confirmed = True
    return items


def _parts(field: str) -> tuple[str, ...]:
    return tuple(field.split(";")) if field else ()
