"""One member tries to work out another's score from what the cards show.

Each trial is a fresh entry, a friend who rates it, and all that the prober reads before and after.
The prober learns from half of the trials how those readings give a score away, and is judged on the
other half, beside the best guess that could be made without looking again.
"""

import asyncio
from dataclasses import dataclass, field

import numpy as np

from engine import Wish
from engine.service.posts import Post
from tests.engine.installation import SERVER

KNOWN_TO_ALL = 12
MOST_RATERS = 20


@dataclass
class Trials:
    scores: list = field(default_factory=list)
    before: list = field(default_factory=list)
    after: list = field(default_factory=list)
    # The score that a change in a histogram points to, or 0.
    pointed: list = field(default_factory=list)

    def exact(self):
        """How often the score is guessed without the probe, and with it."""
        scores = np.array(self.scores)
        without = _guess(self.before, scores).round()
        probed = _guess(np.hstack([self.before, self.after]), scores).round()
        pointed = np.array(self.pointed or 0 * scores)
        best = max(np.mean(without == scores), np.bincount(scores).max() / len(scores))
        guesses = (probed, np.where(pointed, pointed, probed))
        return best, max(np.mean(guess == scores) for guess in guesses)

    def liking(self):
        """The same for whether it was above the midpoint."""
        liked = np.array(self.scores) > 4
        without = np.mean((_guess(self.before, liked) > 0.5) == liked)
        probed = np.mean((_guess(np.hstack([self.before, self.after]), liked) > 0.5) == liked)
        return max(without, liked.mean(), 1 - liked.mean()), probed


def _guess(readings, truth):
    readings = np.column_stack([np.array(readings, float), np.ones(len(truth))])
    guesses, odd = np.empty(len(truth)), np.arange(len(truth)) % 2 == 1
    for learnt in (odd, ~odd):
        x = readings[learnt]
        weights = np.linalg.solve(x.T @ x + 1e-2 * np.eye(x.shape[1]), x.T @ truth[learnt])
        guesses[~learnt] = readings[~learnt] @ weights
    return guesses


class Server:
    def __init__(self, home, size, seed=0):
        self.home, self.ringo, self.size = home, home.ringo, size
        self.dice = np.random.default_rng(seed)
        self.generosity = self.dice.normal(0, 0.4, size)
        self.unused = [i for i in self.ringo.state.memory.catalogue.items("music") if not i.artist]
        self.cards = iter(range(1, 10**6))

    async def settle(self, *, is_open=False):
        self.members = await asyncio.gather(*map(self.home.viewer, range(1, self.size + 1)))
        self.prober = self.members[0]
        await asyncio.gather(*(self.ringo.members.set_open(m, is_open) for m in self.members))
        self.common = [await self.entry(range(self.size)) for _ in range(KNOWN_TO_ALL)]
        await self.ringo.refit()
        return self

    def score(self, member, quality):
        return int(
            np.clip(round(quality + self.generosity[member] + self.dice.normal(0, 1.2)), 1, 7)
        )

    async def entry(self, raters):
        item, quality = self.unused.pop(), self.dice.normal(4.6, 0.7)
        rate = self.ringo.ratings.rate
        await asyncio.gather(*(rate(self.members[m], item, self.score(m, quality)) for m in raters))
        return item, quality

    async def scene(self):
        """An entry that some have rated, a friend who has not, and the score they will give."""
        friend, *others = (self.dice.permutation(self.size - 1) + 1).tolist()
        raters = others[: self.dice.integers(min(len(others), MOST_RATERS) + 1)]
        # Whoever is in a batch themself has one score fewer to guess.
        item, quality = await self.entry([*raters, *[0] * (self.dice.random() < 0.5)])
        return item, self.members[friend], self.score(friend, quality), others[len(raters) :]

    async def tally(self, viewer, item, here=False):
        tally = await self.ringo.dossiers.tally(viewer, item, here=here)
        if not tally:
            return 0, 0.0, np.zeros(7)
        return tally.ratings, round(tally.mean, 1), np.array(tally.counts)

    async def prediction(self, viewer, item):
        shown = await self.ringo.advice.predict(viewer, item)
        forecast, figure = shown.forecast, shown.evidence.figure
        return np.array(
            [*np.round([forecast.score, forecast.low, forecast.high, figure or 0], 1), bool(figure)]
        )

    async def watching(self, count):
        """Read the dossier and one's own prediction, before and after the friend presses."""
        trials = Trials()
        for _ in range(count):
            item, friend, score, _ = await self.scene()
            old, guess = (
                await self.tally(self.prober, item),
                await self.prediction(self.prober, item),
            )
            await self.ringo.ratings.rate(friend, item, score)
            moved = await self.prediction(self.prober, item) - guess
            _note(trials, score, old, await self.tally(self.prober, item), guess, moved)
        return trials

    async def subtracting(self, count):
        """Take the public reactions away from a club's verdict."""
        trials = Trials()
        for _ in range(count):
            item, friend, score, idle = await self.scene()
            await self.ringo.posts.keep(post := Post(next(self.cards), 1, SERVER, item.id))
            for member in idle[:3]:
                await self.ringo.posts.react(post, member + 1, self.score(member, 4.6))
            old = await self.tally(self.prober.channel, item, here=True)
            await self.ringo.ratings.rate(friend, item, score)
            _note(trials, score, old, await self.tally(self.prober.channel, item, here=True))
        return trials

    async def copying(self, count):
        """Copy three of their scores, try each end of the scale, and read the neighbours."""
        trials, ratings = Trials(), self.ringo.ratings
        newcomer = await self.home.viewer(self.size + 1)
        for _ in range(count):
            item, friend, score, _ = await self.scene()
            await ratings.rate(friend, item, score)
            theirs = await ratings.scores(friend, self.home.music)
            for public, _ in self.common[:3]:
                await ratings.rate(newcomer, public, theirs[public.id])
            before, after = await self.tally(newcomer, item), []
            for own in (1, 7):
                await ratings.rate(newcomer, item, own)
                listed = await self.ringo.profiles.neighbors(newcomer, self.home.music)
                them = [
                    one for one in listed if one.name == f"Member {self.members.index(friend) + 1}"
                ]
                after += [len(listed), bool(them), round(them[0].similarity, 2) if them else 0]
                after += list(await self.prediction(newcomer, self.common[-1][0]))
            await ratings.rate(newcomer, item, None)
            trials.scores.append(score)
            trials.before.append([bool(before[0]), before[1]])
            trials.after.append(after)
        return trials

    async def picking(self, count):
        """See where the entry stands in one's own picks and warnings, before and after."""
        trials, rivals = Trials(), [(await self.scene())[0].id for _ in range(7)]
        everything = {item.id for item in self.ringo.state.memory.catalogue.items("music")}

        async def places(item):
            found = []
            for avoid in (False, True):
                skip = everything - {item.id, *rivals}
                listed = await self.ringo.advice.suggest(
                    self.prober, Wish(self.home.music, avoid=avoid), skip=skip
                )
                ids = [pick.item.id for pick in listed.picks]
                found += [item.id in ids, ids.index(item.id) if item.id in ids else len(ids)]
            return np.array([*found, *await self.prediction(self.prober, item)])

        for _ in range(count):
            item, friend, score, _ = await self.scene()
            await self.ringo.ratings.rate(self.prober, item, None)
            before = await places(item)
            await self.ringo.ratings.rate(friend, item, score)
            trials.scores.append(score)
            trials.before.append(before)
            trials.after.append(await places(item) - before)
        return trials


def _note(trials, score, old, new, guess=(), moved=()):
    (count, mean, bars), (new_count, new_mean, new_bars) = old, new
    added = new_count - count
    # The mean of the scores that came in, weighted by the friend's share of them.
    share = 1 / added if added > 0 else 0
    arrived = (new_count * new_mean - count * mean) * share
    centre = mean or 4.6
    trials.scores.append(score)
    trials.before.append([bool(count), mean, *guess])
    trials.after.append(
        [share, share * arrived, share * centre, *moved, *np.multiply(moved, count)]
    )
    trials.pointed.append(int((new_bars - bars).argmax()) + 1 if (new_bars > bars).any() else 0)
    if trials.pointed[-1] and added > 1:
        drawn = (new_bars - bars).clip(0)
        near = drawn * np.exp(-((np.arange(1, 8) - arrived) ** 2) / 4)
        trials.pointed[-1] = int(near.argmax()) + 1
