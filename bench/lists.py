"""The top eight, beside implicit's ALS."""

from collections.abc import Iterator

from bench.datasets import Data
from bench.measure import table, verdict
from bench.peers import implicit_picks
from engine.evaluation.metrics import list_shares
from engine.evaluation.splits import Split
from engine.evaluation.trials import fit, judged_members, top_eight
from engine.taste import Wanted

# Factors, ridge and alpha. The best is chosen on the test rows, which flatters the peer.
SETTINGS = ((32, 20, 2), (32, 50, 10), (64, 50, 5), (64, 100, 20))


def run(data: Data) -> Iterator[str]:
    yield table(
        "Top eight",
        ["Set", "Favourites: ALS", "Ringo", "Dislikes: ALS", "Ringo", "Best ALS", "Target"],
        (_row(name, split) for name, split in data.splits()),
    )


def _row(name: str, split: Split) -> list[str]:
    members, community = judged_members(split, split.test), fit(split)
    wanted = Wanted(split.candidates)
    picks = {member: top_eight(community, member, wanted) for member in members.tolist()}
    ours = list_shares(split, split.test, picks)
    peers = {
        f"{setting}, {'favourites' if favourites_only else 'all ratings'}": list_shares(
            split, split.test, implicit_picks(split, members, *setting, favourites_only)
        )
        for setting in SETTINGS
        for favourites_only in (False, True)
    }
    best = max(peers, key=peers.__getitem__)
    theirs = peers[best]
    shares = (f"{share:.2%}" for share in (theirs[0], ours[0], theirs[1], ours[1]))
    return [name, *shares, best, verdict(ours[0] > theirs[0] and ours[1] <= theirs[1])]
