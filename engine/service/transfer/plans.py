"""What an import would change, worked out without changing anything."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass, field

from engine.catalogue.item import Item
from engine.errors import RingoError
from engine.files.entries import REPEATED, Entry
from engine.files.table import Problem
from engine.service.catalogue.gate import Placement
from engine.service.transfer.batches import Batch
from engine.store.history import Kind, Said
from engine.store.imports import Holdings


@dataclass(slots=True)
class Counts:
    new: int = 0
    changed: int = 0
    unchanged: int = 0
    # What the member said in Ringo, where the file says otherwise.
    kept: int = 0

    def __str__(self) -> str:
        words = ("new", "changed", "unchanged", "kept as in Ringo")
        return ", ".join(f"{n:,} {word}" for n, word in zip(astuple(self), words, strict=True) if n)


@dataclass(slots=True)
class Plan:
    batch: Batch
    placement: Placement
    problems: list[Problem]
    skipped: Counter[str]
    # How many more reviews the member may publish just now, and how many must wait.
    may_publish: int
    held_back: int = 0
    # By entry, what will be recorded. Its id is filled in once new entries have been saved.
    said: dict[Item, list[tuple[Kind, Said]]] = field(default_factory=dict)
    to_ask: list[Item] = field(default_factory=list)
    ratings: Counts = field(default_factory=Counts)
    reviews: Counts = field(default_factory=Counts)
    marks: Counts = field(default_factory=Counts)
    seeds: Counts = field(default_factory=Counts)
    # Its number, once it has been carried out and has changed something.
    upload: int | None = None

    @property
    def counts(self) -> dict[str, Counts]:
        """By what is counted, leaving out what the file has none of."""
        names = ("Ratings", "Reviews", "Marks", "Artists to ask about")
        counts = (self.ratings, self.reviews, self.marks, self.seeds)
        return {name: one for name, one in zip(names, counts, strict=True) if one != Counts()}

    @property
    def changes_anything(self) -> bool:
        return bool(self.said or self.to_ask)

    @property
    def new_reviews(self) -> list[Said]:
        return [one for said in self.said.values() for kind, one in said if kind is Kind.REVIEW]

    @property
    def private_reviews(self) -> int:
        return sum(not review.shared for review in self.new_reviews)

    def record(self, item: Item, kind: Kind, said: Said) -> None:
        self.said.setdefault(item, []).append((kind, said))

    @property
    def why_skipped(self) -> str:
        return ", ".join(f"{count:,} {why}" for why, count in self.skipped.items())

    def notes(self) -> Iterator[str]:
        """How the file is read, and who will see what. None of this is a member's text."""
        for domain, scale in self.batch.scales.items():
            mapped = "" if scale == domain.scale else f", and mapped to {domain.scale}"
            yield f"Scores for {domain.name} are read as {scale}{mapped}."
        if self.batch.listening:
            yield "Plays are not scores: they only choose what /rate asks first."
        if drafts := self.placement.drafts:
            yield f"New catalogue entries, seen only in your servers: {len(drafts):,}."
        if private := self.private_reviews:
            yield f"Reviews that stay private until you share them: {private:,}."
        if self.held_back:
            yield f"The file marks {self.held_back:,} of those as shared: too many at once."
        if shared := len(self.new_reviews) - private:
            signed = sum(new.shared and new.signed for new in self.new_reviews)
            yield (
                f"Reviews that your servers can read, as the file says they could before: "
                f"{shared:,}, of which {signed:,} with your name."
            )


def plan_import(batch: Batch, placement: Placement, held: Holdings, may_publish: int) -> Plan:
    plan = Plan(batch, placement, [*batch.problems], batch.skipped.copy(), may_publish)
    for item, line in _distinct(plan):
        if batch.listening:
            plan.to_ask.append(item)
        if line.tenths:
            _plan_rating(plan, item, line, held)
        if line.review:
            _plan_review(plan, item, line, held)
        if line.mark:
            _plan_mark(plan, item, line, held)
    if batch.listening:
        _plan_seeds(plan, held.seeds)
    plan.problems.sort(key=lambda problem: problem.row)
    return plan


def _distinct(plan: Plan) -> Iterator[tuple[Item, Entry]]:
    """Two spellings may be one item, and then the second must not overwrite the first unseen."""
    seen: dict[Item, Entry] = {}
    lines = (line for own in plan.batch.lines.values() for line in own)
    for line, item in zip(lines, plan.placement.placed, strict=True):
        if isinstance(item, RingoError):
            if plan.batch.listening:
                plan.skipped["unclear names"] += 1
            else:
                plan.problems.append(Problem(line.row, str(item)))
        elif (first := seen.setdefault(item, line)) is line:
            yield item, line
        elif (first.tenths, first.review, first.mark) == (line.tenths, line.review, line.mark):
            plan.skipped[REPEATED] += 1
        else:
            name = first.title[:120]
            reason = f"Row {first.row} is also about {name}, and says something else."
            plan.problems.append(Problem(line.row, reason))


def _plan_rating(plan: Plan, item: Item, line: Entry, held: Holdings) -> None:
    before = held.ratings.get(item.id)
    if before is None:
        plan.ratings.new += 1
    elif before.tenths == line.tenths:
        plan.ratings.unchanged += 1
        return
    elif before.imported or before.recorded_at < plan.batch.terms.replace_before:
        plan.ratings.changed += 1
    else:
        plan.ratings.kept += 1
        return
    plan.record(item, Kind.SCORE, Said(0, line.tenths, line.rated_at))


def _plan_review(plan: Plan, item: Item, line: Entry, held: Holdings) -> None:
    before = held.reviews.get(item.id)
    if before is None:
        plan.reviews.new += 1
    elif before.text == line.review:
        plan.reviews.unchanged += 1
        return
    # Sharing an imported review makes it the member's word in Ringo.
    elif before.imported and not before.shared:
        plan.reviews.changed += 1
    else:
        plan.reviews.kept += 1
        return
    shared = line.shared and plan.may_publish > 0
    plan.may_publish -= shared
    plan.held_back += line.shared and not shared
    plan.record(item, Kind.REVIEW, Said(0, line.review, line.rated_at, line.signed, shared))


def _plan_mark(plan: Plan, item: Item, line: Entry, held: Holdings) -> None:
    before = held.marks.get(item.id)
    if before == line.mark:
        plan.marks.unchanged += 1
    # An old wish list must not put back in the queue what the member has rated since.
    elif before or (item.id in held.ratings and not line.tenths):
        plan.marks.kept += 1
    else:
        plan.marks.new += 1
        plan.record(item, Kind.MARK, Said(0, line.mark))


def _plan_seeds(plan: Plan, before: Sequence[int]) -> None:
    seeds, had = plan.to_ask, set(before)
    plan.seeds.new = sum(item.id not in had for item in seeds)
    if [item.id for item in seeds] == before[: len(seeds)]:
        plan.seeds.unchanged = len(seeds)
        seeds.clear()
    else:
        plan.seeds.changed = len(seeds) - plan.seeds.new
