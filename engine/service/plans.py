"""What an import would change, worked out without changing anything."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import astuple, dataclass, field

from engine.catalogue.catalogue import Catalogue
from engine.catalogue.intake import Intake
from engine.catalogue.item import Item
from engine.catalogue.lookalikes import Pair, lookalikes
from engine.catalogue.names import fold
from engine.collector import collector_paused
from engine.errors import RingoError
from engine.files.entries import REPEATED
from engine.files.table import Problem
from engine.service.batches import Batch, Line
from engine.store.uploads import Changes, Holdings, NewReview


class Placement:
    """Each line's item, as the catalogue stood."""

    @collector_paused()
    def __init__(self, batch: Batch, catalogue: Catalogue, known: Callable[[Item], bool]) -> None:
        self._catalogue, self._known = catalogue, known
        self._shelved = {domain.name: len(catalogue.items(domain.name)) for domain in batch.lines}
        consistent = not (batch.by_hand or batch.listening)
        self._intakes = [Intake(catalogue, domain, known, consistent) for domain in batch.lines]
        self.placed: list[tuple[Line, Item | RingoError]] = []
        for intake, lines in zip(self._intakes, batch.lines.values(), strict=True):
            self.placed += zip(lines, intake.place(line.naming for line in lines), strict=True)
        self.drafts = [draft for intake in self._intakes for draft in intake.drafts]
        self.guesses = [guess for intake in self._intakes for guess in intake.guesses]

    def lookalikes(self) -> list[Pair]:
        return [
            pair
            for intake in self._intakes
            if not intake.domain.addresses
            for pair in lookalikes(self._catalogue, intake.drafts, self._known)
        ]

    def holds_in(self, catalogue: Catalogue) -> bool:
        """False if the catalogue has been read afresh, or has gained one of the drafts."""
        if catalogue is not self._catalogue:
            return False
        since = {
            fold(item.name)
            for domain, count in self._shelved.items()
            for item in catalogue.items(domain)[count:]
        }
        return not since or since.isdisjoint(fold(draft.name) for draft in self.drafts)


@dataclass(slots=True)
class Tally:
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
    drafts: Sequence[Item]
    guesses: Sequence[Item]
    problems: list[Problem]
    skipped: Counter[str]
    changes: Changes = field(default_factory=Changes)
    ratings: Tally = field(default_factory=Tally)
    reviews: Tally = field(default_factory=Tally)
    marks: Tally = field(default_factory=Tally)
    seeds: Tally = field(default_factory=Tally)
    lookalikes: Sequence[Pair] = ()
    # Its number, once it has been carried out and has changed something.
    upload: int | None = None

    @property
    def tallies(self) -> dict[str, Tally]:
        """By what is counted, leaving out what the file has none of."""
        names = ("Ratings", "Reviews", "Marks", "Artists to ask about")
        tallies = (self.ratings, self.reviews, self.marks, self.seeds)
        return {name: one for name, one in zip(names, tallies, strict=True) if one != Tally()}

    @property
    def private_reviews(self) -> int:
        return sum(not review.shared for review in self.changes.reviews.values())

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
        if self.drafts:
            yield f"New catalogue entries, seen only in your servers: {len(self.drafts):,}."
        if private := self.private_reviews:
            yield f"Reviews that stay private until you share them: {private:,}."
        if shared := len(self.changes.reviews) - private:
            signed = sum(new.shared and new.signed for new in self.changes.reviews.values())
            yield (
                f"Reviews that your servers can read, as the file says they could before: "
                f"{shared:,}, of which {signed:,} with your name."
            )


def plan_import(batch: Batch, placement: Placement, held: Holdings) -> Plan:
    plan = Plan(batch, placement.drafts, placement.guesses, [*batch.problems], batch.skipped.copy())
    for item, line in _distinct(plan, placement):
        if batch.listening:
            plan.changes.seeds.append(item)
        if line.tenths:
            _plan_rating(plan, item, line.tenths, held)
        if line.review:
            _plan_review(plan, item, line, held)
        if line.mark:
            _plan_mark(plan, item, line, held)
    if batch.listening:
        _plan_seeds(plan, held.seeds)
    plan.problems.sort(key=lambda problem: problem.row)
    return plan


def _distinct(plan: Plan, placement: Placement) -> Iterator[tuple[Item, Line]]:
    """Two spellings may be one item, and then the second must not overwrite the first unseen."""
    seen: dict[Item, Line] = {}
    for line, item in placement.placed:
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
            reason = f"Row {first.row} is also about {item.title[:120]}, and says something else."
            plan.problems.append(Problem(line.row, reason))


def _plan_rating(plan: Plan, item: Item, tenths: int, held: Holdings) -> None:
    before = held.ratings.get(item.id)
    if before is None:
        plan.ratings.new += 1
    elif before.tenths == tenths:
        plan.ratings.unchanged += 1
        return
    elif before.upload or before.rated_at < plan.batch.terms.replace_before:
        plan.ratings.changed += 1
    else:
        plan.ratings.kept += 1
        return
    plan.changes.ratings[item] = tenths


def _plan_review(plan: Plan, item: Item, line: Line, held: Holdings) -> None:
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
    plan.changes.reviews[item] = NewReview(line.review, line.signed, line.shared)


def _plan_mark(plan: Plan, item: Item, line: Line, held: Holdings) -> None:
    before = held.marks.get(item.id)
    if before == line.mark:
        plan.marks.unchanged += 1
    # An old wish list must not put back in the queue what the member has rated since.
    elif before or (item.id in held.ratings and not line.tenths):
        plan.marks.kept += 1
    else:
        plan.marks.new += 1
        plan.changes.marks[item] = line.mark


def _plan_seeds(plan: Plan, before: Sequence[int]) -> None:
    seeds, had = plan.changes.seeds, set(before)
    plan.seeds.new = sum(item.id not in had for item in seeds)
    if [item.id for item in seeds] == before[: len(seeds)]:
        plan.seeds.unchanged = len(seeds)
        seeds.clear()
    else:
        plan.seeds.changed = len(seeds) - plan.seeds.new
