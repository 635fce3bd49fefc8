"""python -m bench.matching DATA: whether real libraries' records are joined, asked about or split.

Each collector's library is imported as a member's file, on top of the RateYourMusic panel. Pairs of
rows are drawn by a rule much looser than the matcher's. `matching_labels.txt` holds a hash of each
pair and whether it is one record; it is model-labelled. `--unlabelled` prints those that it lacks.

Last come two lists in other services' spellings, Discogs's and MovieLens's. The sample drawn from
their pairs was labelled after the rules had been written; docs/benchmarks.md has its first result.
"""

import argparse
import asyncio
import csv
import hashlib
import io
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
from rapidfuzz import fuzz, process

from bench.measure import table
from engine import Ringo, Viewer
from engine.catalogue import duplicates
from engine.catalogue.candidates import Finder
from engine.catalogue.item import Item
from engine.catalogue.matching import Naming
from engine.files.panel import read_panel
from engine.scale import Scale
from engine.service.transfer.batches import Terms

SAMPLE = 300
LABELS = Path(__file__).with_name("matching_labels.txt")
_TITLES_ALIKE, _ARTISTS_ALIKE, _YEARS_APART = 80, 70, 1
_FAULTS = (("same", "apart"), ("different", "joined"))


class Row(NamedTuple):
    domain: str
    artist: str
    title: str
    year: str

    @property
    def written(self) -> str:
        names = (" ".join(name.split()) for name in (self.artist, self.title) if name)
        return " – ".join(names) + (self.year and f" ({self.year})")

    def __str__(self) -> str:
        return " | ".join(filter(None, self[1:]))


Pair = tuple[Row, Row]


class Outcome(NamedTuple):
    entry: int
    # The entries that its owner was asked about, or the operator is.
    offered: set[int]
    queued: frozenset[int] = frozenset()


def _rows(path: Path, domain: str) -> dict[str, list[Row]]:
    libraries: dict[str, dict[Row, None]] = defaultdict(dict)
    with path.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            title = row.get("album") or row.get("title", "")
            one = Row(domain, row.get("artist", ""), title, row.get("year", ""))
            libraries[row.get("user", "")][one] = None
    return {user: list(rows) for user, rows in libraries.items()}


def other_services(data: Path) -> list[list[Row]]:
    [albums] = _rows(data / "albums-reference.csv", "music").values()
    lines = (data / "ml-1m" / "movies.dat").read_text(encoding="latin-1").splitlines()
    labels = (line.split("::")[1] for line in lines)
    return [albums, [Row("films", "", label[:-6].strip(), label[-5:-1]) for label in labels]]


def _export(rows: list[Row]) -> bytes:
    """As the service that it came from writes it, less the ids, which the data does not have."""
    text = io.StringIO()
    writer = csv.writer(text)
    if rows[0].domain == "music":
        writer.writerow(["RYM Album", "Last Name", "Title", "Release_Date", "Rating"])
        writer.writerows(["", row.artist, row.title, row.year, 7] for row in rows)
    else:
        writer.writerow(["Name", "Year", "Letterboxd URI", "Rating"])
        writer.writerows([row.title, row.year, "", 3] for row in rows)
    return text.getvalue().encode()


async def _present(server: int, account: int) -> str:
    return "Member"


async def outcomes(data: Path, folder: Path) -> tuple[dict[Row, Outcome], set[Row]]:
    """Where each distinct row first went and what its owner was asked; and the rows that only the
    other services have."""
    found: dict[Row, Outcome] = {}
    async with await Ringo.open(folder) as ringo:
        music, named = ringo.domains["music"], data / "rym" / "named.csv"
        await ringo.panels.load(read_panel(named, None), Scale(1, 10), music, "rym")
        rows = list({row: None for own in _rows(named, "music").values() for row in own})
        placement = await ringo.gate.place(None, {music: [Naming(*row[1:3]) for row in rows]})
        for row, item in zip(rows, placement.placed, strict=True):
            found[row] = Outcome(item.id if isinstance(item, Item) else 0, set())
        libraries = [
            library
            for domain in ("music", "films")
            for library in _rows(data / "collectors" / f"{domain}.csv", domain).values()
        ]
        others = other_services(data)
        later = set().union(*others).difference(found, *libraries)
        for account, rows in enumerate([*libraries, *others], 1):
            viewer = Viewer((await ringo.members.arrive(account, 1)).id, 1, _present)
            batch = await ringo.imports.read(_export(rows), "ratings.csv", Terms(music))
            placement = (await ringo.imports.apply(viewer, batch)).placement
            [lines] = batch.lines.values()
            entries = {
                rows[line.row - 2]: item.id if isinstance(item, Item) else 0
                for line, item in zip(lines, placement.placed, strict=True)
            }
            by_title = {row.written: entry for row, entry in entries.items()}
            asked = defaultdict(set)
            for doubt in placement.doubts:
                asked[doubt.written].add(doubt.entry.id or by_title.get(doubt.entry.title, 0))
            print(f"{len(rows):,} rows: {len(placement.doubts)} questions")
            for row, entry in entries.items():
                found.setdefault(row, Outcome(entry, asked[row.written] - {0}))
        queued = defaultdict(set)
        for domain in (music, ringo.domains["films"]):
            finder = Finder(ringo.state.memory.catalogue, domain, lambda _: True)
            added = [item for item in finder.catalogue.items(domain.name) if not item.fame]
            for start in range(0, len(added), 500):
                for duplicate, survivor in duplicates.likely_pairs(
                    finder, added[start : start + 500]
                ):
                    queued[duplicate.id].add(survivor.id)
    found = {row: one._replace(queued=frozenset(queued[one.entry])) for row, one in found.items()}
    return found, later


def _plain(text: str) -> str:
    return " ".join(re.findall(r"\w+", unicodedata.normalize("NFKD", text).lower())) or text


def likely_pairs(rows: list[Row]) -> Iterator[Pair]:
    """Rows that are written differently, but share most words of title and of artist or a year."""
    groups: dict[str, list[Row]] = defaultdict(list)
    for row in rows:
        groups[_plain(row.artist) if row.domain == "music" else f"\n{row.year or 0}"].append(row)
    artists = [key for key in groups if not key.startswith("\n")]
    alike = process.cdist(
        artists, artists, scorer=fuzz.token_set_ratio, score_cutoff=_ARTISTS_ALIKE, dtype=np.uint8
    )
    near = [(artists[a], artists[b]) for a, b in np.argwhere(alike).tolist() if a <= b]
    years = [int(key) for key in groups if key.startswith("\n")]
    near += [(f"\n{a}", f"\n{b}") for a in years for b in years if 0 <= b - a <= _YEARS_APART]
    for ours, theirs in ((groups[a], groups[b]) for a, b in near):
        titles = ([_plain(row.title) for row in side] for side in (ours, theirs))
        scores = process.cdist(*titles, scorer=fuzz.token_set_ratio, score_cutoff=_TITLES_ALIKE)
        for a, b in np.argwhere(scores).tolist():
            one, other = ours[a], theirs[b]
            identical = one[:3] == other[:3] and not (one.year and other.year)
            if one != other and not identical:
                yield min(one, other), max(one, other)


def _hash(pair: Pair) -> str:
    return hashlib.sha256(repr([tuple(row) for row in pair]).encode()).hexdigest()[:12]


def verdict(one: Outcome, other: Outcome) -> str:
    if one.entry and one.entry == other.entry:
        return "joined"
    if one.entry in other.offered or other.entry in one.offered:
        return "asked"
    return "queued" if one.entry in other.queued or other.entry in one.queued else "apart"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--unlabelled", action="store_true")
    options = parser.parse_args()
    with TemporaryDirectory() as folder:
        found, later = asyncio.run(outcomes(options.data, Path(folder)))
    pairs = sorted(set(likely_pairs(list(found))), key=_hash)
    labels = dict(map(str.split, LABELS.read_text().splitlines()))
    verdicts = {pair: verdict(*(found[row] for row in pair)) for pair in pairs}
    collectors = [pair for pair in pairs if later.isdisjoint(pair)]
    others = [pair for pair in pairs if not later.isdisjoint(pair)]
    samples = {
        f"{SAMPLE} of the collectors' likely pairs, drawn by hash": collectors[:SAMPLE],
        f"All {len(collectors):,} of them": collectors,
        f"{SAMPLE} of the other services' {len(others):,}": others[:SAMPLE],
    }
    kinds = ("joined", "asked", "queued", "apart")
    for title, sample in samples.items():
        counts = Counter((labels.get(_hash(pair), "unlabelled"), verdicts[pair]) for pair in sample)
        rows = [
            [label, *(str(counts[label, kind]) for kind in kinds)]
            for label in sorted({label for label, _ in counts})
        ]
        print(table(title, ["Label", *map(str.capitalize, kinds)], rows))
        for pair in sample if options.unlabelled else ():
            if _hash(pair) not in labels:
                print(_hash(pair), *pair, sep="  ~  ")
        for pair in sample:
            if (labels.get(_hash(pair)), verdicts[pair]) in _FAULTS:
                print(f"Wrongly {verdicts[pair]}: {pair[0]} and {pair[1]}")


if __name__ == "__main__":
    main()
