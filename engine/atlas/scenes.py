"""Scenes: lists of what the same people love, the best known first."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from engine.atlas.lines import fields, parts

Years = tuple[int, int]

STILL_RUNNING = 9999


@dataclass(frozen=True, slots=True)
class Scene:
    name: str
    styles: tuple[str, ...]
    years: Years | None
    # Each is a country, or a city and its country.
    places: tuple[tuple[str, ...], ...]

    def share_in(self, places: Iterable[str]) -> float | None:
        """How much of the scene lies in any of these places, if it lies anywhere."""
        wanted = set(places)
        inside = [not wanted.isdisjoint(place) for place in self.places]
        return sum(inside) / len(inside) if inside else None

    def share_during(self, years: Years) -> float | None:
        """How far the two spans overlap, as a share of the shorter."""
        if not self.years:
            return None
        common = min(years[1], self.years[1]) - max(years[0], self.years[0]) + 1
        return max(common, 0) / (min(last - first for first, last in (years, self.years)) + 1)


def read_scenes(lines: Iterable[str]) -> Iterator[tuple[Scene, list[str]]]:
    """Each scene, with the lines that list its members."""
    scene: Scene | None = None
    members: list[str] = []
    for line in lines:
        if not line.startswith("="):
            members.append(line)
            continue
        if scene:
            yield scene, members
        name, styles, years, places = fields(line[1:], 4)
        span = re.fullmatch(r"(\d+)-(\d*)", years)
        scene, members = (
            Scene(
                name,
                parts(styles),
                (int(span[1]), int(span[2] or STILL_RUNNING)) if span else None,
                tuple(tuple(place.split(", ")) for place in parts(places)),
            ),
            [],
        )
    if scene:
        yield scene, members
