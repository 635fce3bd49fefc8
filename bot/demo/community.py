"""A simulated community, so that the demo has neighbours, charts and reviews to show."""

import asyncio
import random
from collections.abc import Sequence
from dataclasses import dataclass

from engine.catalogue.item import Item
from engine.domains import Domain
from engine.service.access.viewer import Viewer
from engine.service.ringo import Ringo

SIZE = 72
RATINGS_EACH = 110
REVIEWS_EACH = 12
# Alike enough that a fan of one tends to like the others.
CAMPS = {
    "rock": ("rock", "classic rock", "blues", "progressive", "action", "western", "war"),
    "indie": ("indie", "alternative", "post-punk", "folk", "drama", "romance"),
    "metal": ("metal", "punk", "progressive", "horror", "thriller"),
    "pop": ("pop", "k-pop & j-pop", "r&b", "latin", "country", "comedy", "musical", "animation"),
    "hip hop": ("hip hop", "r&b", "soul & funk", "reggae", "crime", "action"),
    "electronic": ("electronic", "ambient", "experimental", "science fiction", "fantasy"),
    "jazz": ("jazz", "soul & funk", "classical", "global", "documentary", "history", "mystery"),
    "folk": ("folk", "country", "blues", "classic rock", "adventure", "family"),
}
PRAISE = (
    "The reason I got into {genre} at all.",
    "Gets better every time I come back to it.",
    "If you try only one piece of {genre} this year, make it this.",
    "I expected to be bored, and it kept me up half the night.",
    "Nothing wasted. I would not change a thing.",
    "It took three tries to click, and now I cannot leave it alone.",
)
COMPLAINTS = (
    "Everything I dislike about {genre}, all in one place.",
    "I have tried three times, and it still does nothing for me.",
    "Well made, I suppose, but I was counting the minutes.",
    "People I trust love this. I must be missing something.",
)


@dataclass(frozen=True, slots=True)
class Fan:
    number: int
    camp: str

    @property
    def name(self) -> str:
        return f"Simulated {self.camp} fan {self.number // len(CAMPS) + 1}"


def fans() -> list[Fan]:
    return [Fan(number, list(CAMPS)[number % len(CAMPS)]) for number in range(SIZE)]


async def enrol(ringo: Ringo, fan: Fan, viewer: Viewer) -> None:
    """Have one fan rate and review through the service, as a member would."""
    dice = random.Random(fan.number)
    await ringo.members.set_open(viewer, fan.number % 3 == 0)
    for domain in (ringo.domains["music"], ringo.domains["films"]):
        known = _known_to(fan, ringo.state.memory.catalogue.items(domain.name), dice)
        scores = {item: _score(fan, item, domain, dice) for item in known}
        felt = sorted(scores, key=lambda item: -abs(scores[item] - domain.scale.midpoint))
        reviews = {
            item: dice.choice(PRAISE if scores[item] > domain.scale.midpoint else COMPLAINTS)
            for item in dice.sample(felt[: 3 * REVIEWS_EACH], REVIEWS_EACH)
        }
        await asyncio.gather(
            *(ringo.ratings.rate(viewer, item, score) for item, score in scores.items()),
            *(
                ringo.reviews.write(
                    viewer, item, text.format(genre=item.styles[0]), fan.number % 4 == 0
                )
                for item, text in reviews.items()
            ),
        )


def _known_to(fan: Fan, items: Sequence[Item], dice: random.Random) -> list[Item]:
    """People know the famous, and their own camp; and artists more than their albums."""

    def likelihood(item: Item) -> float:
        return item.fame**4 * (1 + 12 * _kinship(fan, item)) * (0.25 if item.artist else 1)

    drawn = sorted(items, key=lambda item: dice.expovariate(likelihood(item)))
    return drawn[:RATINGS_EACH]


def _score(fan: Fan, item: Item, domain: Domain, dice: random.Random) -> int:
    # Seeded by name, so that every fan and every run agrees on how good it is.
    quality = random.Random((item.artist or item).name).gauss(0, 0.08)
    liking = 0.42 + 0.48 * _kinship(fan, item) + quality + dice.gauss(0, 0.1)
    return round(domain.scale.low + domain.scale.span * min(max(liking, 0), 1))


def _kinship(fan: Fan, item: Item) -> float:
    """From 0 to 1, with an item's main genre counting double."""
    genres = (item.styles[0], *item.styles)
    return sum(genre in CAMPS[fan.camp] for genre in genres) / len(genres)
