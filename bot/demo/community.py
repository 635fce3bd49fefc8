"""A simulated community, so that the demo has neighbours, charts and reviews to show."""

import asyncio
import random
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain
from string import ascii_uppercase

from engine.catalogue.item import Item
from engine.domains import Domain
from engine.service.access.viewer import Viewer
from engine.service.ringo import Ringo

SIZE = 72
RATINGS_EACH = 110
REVIEWS_EACH = 12
# Each fan is drawn to a few of the atlas's scenes, and lukewarm about the rest of their styles.
SCENES_EACH = 4
CAMPS = ("rock", "indie", "metal", "pop", "hip hop", "electronic", "jazz", "folk")
FILM_CAMPS = ("action", "drama", "horror", "comedy", "crime", "science fiction", "animation", "war")
# Fans choose among this many of their camp's best-known scenes, so that their tastes overlap.
SCENES_A_CAMP = 10
WIDELY_KNOWN = 0.6
# As shares of the scale. Most people quite like famous names outside their taste, and some do not.
FOR_OWN_TASTE, FOR_OTHERS = 0.87, (0.35, 0.6, 0.65)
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
        # A number here would be taken for a score.
        return f"Simulated {self.camp} fan {ascii_uppercase[self.number // len(CAMPS)]}"


@dataclass(frozen=True, slots=True)
class Camp:
    """What the atlas offers the fans of one broad style."""

    scenes: list[list[Item]]
    # The widely known of every style, and whether each is of this one.
    famous: dict[Item, bool]


def fans() -> list[Fan]:
    return [Fan(number, CAMPS[number % len(CAMPS)]) for number in range(SIZE)]


async def camps_of(ringo: Ringo) -> dict[str, dict[str, Camp]]:
    """By camp, and then by domain."""
    found: dict[str, dict[str, Camp]] = {camp: {} for camp in CAMPS}
    for name, styles in (("music", CAMPS), ("films", FILM_CAMPS)):
        atlas, catalogue = ringo.state.atlases[name], ringo.state.memory.catalogue
        scenes = await ringo.styles.members(ringo.domains[name])
        famous = [item for item in catalogue.items(name) if item.fame >= WIDELY_KNOWN]
        main_styles = {
            item: atlas.styles.covering(item.styles[:1])
            for item in {*famous, *chain(*scenes.values())}
        }
        for camp, style in zip(CAMPS, styles, strict=True):
            ours = {item for item, above in main_styles.items() if style in above}
            found[camp][name] = _camp(scenes.values(), famous, ours)
    return found


def _camp(scenes: Iterable[list[Item]], famous: list[Item], ours: set[Item]) -> Camp:
    ranked = sorted(scenes, key=lambda scene: -sum(i.fame for i in scene[:12] if i in ours))
    return Camp(ranked[:SCENES_A_CAMP], {item: item in ours for item in famous})


async def enrol(ringo: Ringo, fan: Fan, camps: dict[str, Camp], viewer: Viewer) -> None:
    """Have one fan rate and review through the service, as a member would."""
    dice = random.Random(fan.number)
    await ringo.members.set_open(viewer, fan.number % 3 == 0)
    for name, camp in camps.items():
        domain, leanings = ringo.domains[name], _leanings(camp, dice)
        least = dice.choice(FOR_OTHERS)
        scores = {
            item: _score(item, least + (FOR_OWN_TASTE - least) * leanings[item], domain, dice)
            for item in _known(leanings, dice)
        }
        felt = sorted(scores, key=lambda item: -abs(scores[item] - domain.scale.midpoint))
        felt = [item for item in felt if item.styles][: 3 * REVIEWS_EACH]
        reviews = {
            item: dice.choice(PRAISE if scores[item] > domain.scale.midpoint else COMPLAINTS)
            for item in dice.sample(felt, min(REVIEWS_EACH, len(felt)))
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


def _leanings(camp: Camp, dice: random.Random) -> dict[Item, float]:
    """What a fan may have come across, and how far it is their sort of thing, from 0 to 1."""
    scenes = dice.sample(camp.scenes, min(SCENES_EACH, len(camp.scenes)))
    return {
        **{item: 0.65 * ours for item, ours in camp.famous.items()},
        **{item: 1.0 for scene in scenes for item in scene},
    }


def _known(leanings: dict[Item, float], dice: random.Random) -> list[Item]:
    """People know the famous, and their own scenes; and artists more than their albums."""

    def likelihood(item: Item) -> float:
        leaning = leanings[item]
        depth = item.fame ** (4 - 3 * leaning) + 0.001
        return float(depth * (1 + 20 * leaning**2) * (0.25 if item.artist else 1))

    return sorted(leanings, key=lambda item: dice.expovariate(likelihood(item)))[:RATINGS_EACH]


def _score(item: Item, expected: float, domain: Domain, dice: random.Random) -> int:
    # Seeded by name, so that every fan and every run agrees on how good it is.
    quality = random.Random((item.artist or item).name).gauss(0, 0.08)
    liking = expected + quality + dice.gauss(0, 0.1)
    return round(domain.scale.low + domain.scale.span * min(max(liking, 0), 1))
