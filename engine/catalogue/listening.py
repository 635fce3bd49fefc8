"""Where to hear an artist or an album."""

from collections.abc import Iterable
from urllib.parse import quote, urlsplit

from engine.catalogue.item import Item

# The most used first.
_SERVICES = (
    *("spotify.com", "youtube.com", "apple.com", "bandcamp.com"),
    *("soundcloud.com", "deezer.com", "tidal.com", "amazon.com"),
)
_SEARCHES = (
    "https://www.youtube.com/results?search_query={}",
    "https://open.spotify.com/search/{}",
    "https://bandcamp.com/search?q={}",
)


def service_of(url: str) -> str:
    host = urlsplit(url).hostname or ""
    known = (service for service in _SERVICES if f".{host}".endswith(f".{service}"))
    return next(known, host.removeprefix("www."))


def listening_links(item: Item, pages: Iterable[str]) -> list[str]:
    """One of its own pages on each service, the most used first; without any, searches."""
    by_service = {service_of(url): url for url in sorted(pages, reverse=True)}
    order = dict.fromkeys((*_SERVICES, *sorted(by_service)))
    words = f"{item.artist.name} {item.name}" if item.artist else item.name
    # "Death" or "Low" alone would find anything but the band.
    if not item.artist and " " not in words:
        words = " ".join((words, *item.styles[:1]))
    # A byte takes three characters when escaped, and eight links must fit on a card.
    words = quote(words.encode()[:80].decode(errors="ignore"), safe="")
    own = [by_service[service] for service in order if service in by_service]
    return own or [search.format(words) for search in _SEARCHES]
