"""What is worth posting, out of all that may be."""

from collections import Counter
from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass
from itertools import chain

from engine.service.activity import Remark, by_entry, most_loved
from engine.store.feeds import Mention

# The strongest scores are this far from neutral toward either end of the scale.
STRONGEST = 0.8
# In one post.
MOST_REVIEWS, REVIEWS_EACH = 4, 2
MOST_SCORERS, SCORES_EACH = 8, 3


@dataclass(frozen=True, slots=True)
class Highlights:
    loved: list[list[Remark]]
    # The highest and lowest scores of the entry that divided them most, if any did.
    disputed: list[Remark]
    # The longest.
    review: Remark | None

    def remarks(self) -> list[Remark]:
        every = chain(*self.loved, self.disputed, [self.review] if self.review else [])
        return list({one.version: one for one in every}.values())


def mention(remark: Remark) -> Mention:
    return Mention(remark.member, remark.item.id, bool(remark.review))


def newsworthy(remarks: Iterable[Remark], mentioned: Set[Mention]) -> list[Remark]:
    """Reviews, and strong scores that no review among them carries already."""
    new = [one for one in remarks if mention(one) not in mentioned]
    reviewed = {(one.member, one.item.id) for one in new if one.review}
    return [
        one
        for one in new
        if one.review
        or (abs(one.liking) >= STRONGEST and (one.member, one.item.id) not in reviewed)
    ]


def one_post_of(remarks: Sequence[Remark]) -> list[Remark]:
    reviews = _shared_out([one for one in remarks if one.review], REVIEWS_EACH)[:MOST_REVIEWS]
    scores = sorted((one for one in remarks if not one.review), key=lambda one: -one.liking)
    scorers = list(dict.fromkeys(one.member for one in scores))[:MOST_SCORERS]
    return reviews + _shared_out([one for one in scores if one.member in scorers], SCORES_EACH)


def highlights(remarks: Sequence[Remark]) -> Highlights:
    ends = ([given[0], given[-1]] for given in by_entry(remarks))
    split = (pair for pair in ends if [one.scale.side(one.score) for one in pair] == [1, -1])
    return Highlights(
        most_loved(remarks),
        max(split, key=lambda pair: pair[0].liking - pair[1].liking, default=[]),
        max((one for one in remarks if one.review), key=lambda one: len(one.review), default=None),
    )


def _shared_out(remarks: list[Remark], each: int) -> list[Remark]:
    """Everyone's first, then everyone's second, and so on, so that nobody crowds out the rest."""
    counts: Counter[int] = Counter()
    places = {}
    for one in remarks:
        places[one.version] = counts[one.member]
        counts[one.member] += 1
    kept = (one for one in remarks if places[one.version] < each)
    return sorted(kept, key=lambda one: places[one.version])
