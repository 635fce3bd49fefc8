"""Nine light raters, before and after others import libraries or junk; and planted tastes."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations

import numpy as np

from bench import shapes
from bench.datasets import Data
from bench.measure import import_live, table
from engine.evaluation.metrics import in_range, list_shares, mean, rmse
from engine.evaluation.splits import Split
from engine.evaluation.trials import fit, forecast, judged_members, top_eight
from engine.taste import Community, Ratings, Wanted

SERVERS, JUNK_SERVERS = 10, 2
CHOICES_EACH = 5


def run(data: Data) -> Iterator[str]:
    pools = {"music": shapes.music(data.folder), "films": shapes.films(data.folder)}
    yield table(
        "Collectors' libraries",
        ["Server", "RMSE before", "Mean change", "Worst", "Worst before a refit", "In range"],
        (
            _collectors_row(name, pool, best_known=best_known)
            for name, pool in pools.items()
            for best_known in (False, True)
        ),
    )
    yield table(
        "Junk imports",
        ["Import", "Mean change", "Largest", "Largest before a refit", "Favourites in top eight"],
        _junk_rows(pools.values()),
    )
    errors = [judge(fit(split), split)[0] for split in map(shapes.planted, range(3))]
    yield table("Planted tastes", ["Seed", "RMSE"], ((k, f"{e:.4f}") for k, e in enumerate(errors)))


def judge(community: Community, server: Split) -> tuple[float, float]:
    """RMSE, and the share of scores within the 80% range."""
    said = forecast(community, server.test)
    return rmse(said.scores - server.test.scores), mean(in_range(server.test.scores, said))


def every_choice(pool: shapes.Pool) -> list[tuple[Ratings, ...]]:
    """Every one, two or three of the collectors."""
    return [some for size in (1, 2, 3) for some in combinations(pool.collectors.values(), size)]


def after_imports(server: Split, libraries: Sequence[Ratings]) -> tuple[Community, Community]:
    """The community as refitted, and as it is until then."""
    live = fit(server)
    for library in libraries:
        for _ in import_live(live, library):
            live.forecasts(int(server.train.members[0]), server.test.items[:1])
    return fit(shapes.with_imports(server, *libraries)), live


def favourites(community: Community, server: Split) -> float:
    members = judged_members(server, server.test).tolist()
    picks = {member: top_eight(community, member, Wanted()) for member in members}
    return list_shares(server, server.test, picks)[0]


def _collectors_row(name: str, pool: shapes.Pool, *, best_known: bool) -> list[str]:
    random, choices, trials = np.random.default_rng(0), every_choice(pool), []
    for seed in range(SERVERS):
        server = pool.server(seed, best_known=best_known)
        before, _ = judge(fit(server), server)
        for choice in random.choice(len(choices), CHOICES_EACH, replace=False):
            (after, held), (live, _) = (
                judge(c, server) for c in after_imports(server, choices[choice])
            )
            trials.append((before, after - before, live - before, held))
    before, change, live, held = np.array(trials).T
    return [
        f"{name}, {'best-known items' if best_known else 'any items'}",
        f"{before.mean():.3f}",
        *(f"{figure:+.4f}" for figure in (change.mean(), change.max(), live.max())),
        f"{held.mean():.0%} ({held.min():.0%}–{held.max():.0%})",
    ]


def _junk_rows(pools: Iterable[shapes.Pool]) -> Iterator[list[str]]:
    trials = defaultdict(list)
    for pool in pools:
        for seed in range(JUNK_SERVERS):
            server = pool.server(seed, best_known=seed % 2 == 1)
            clean = fit(server)
            before, liked = judge(clean, server)[0], favourites(clean, server)
            for name, junk in shapes.junk(server, seed):
                communities = after_imports(server, [junk])
                changes = (judge(community, server)[0] - before for community in communities)
                trials[name].append((*changes, liked, favourites(communities[0], server)))
    for name, figures in trials.items():
        change, live, liked, still = np.array(figures).T
        sizes = (change.mean(), max(change, key=abs), max(live, key=abs))
        yield [
            name,
            *(f"{size:+.4f}" for size in sizes),
            f"{liked.mean():.1%} → {still.mean():.1%}",
        ]
