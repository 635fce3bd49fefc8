"""A dozen members with tastes far apart, three of whom import whole libraries."""

import re

import numpy as np
import pytest

from tests.cogs.test_import import OWN, bring

CAMPS, ARTISTS_EACH, RATED, HELD_OUT = 3, 40, 25, 12


def sheet(rows):
    return OWN + "".join(f"music,{artist},{album},{score:.1f}\n" for artist, album, score in rows)


@pytest.mark.slow
async def test_light_raters_are_predicted_no_worse_once_others_import(stage, server):
    dice = np.random.default_rng(0)
    names = [f"Ensemble {number:03}x{number * 7919:x}" for number in range(CAMPS * ARTISTS_EACH)]
    quality = dice.normal(0, 0.5, len(names))

    def score(camp, artist, generosity):
        liking = 5.5 if artist // ARTISTS_EACH == camp else 3.3
        return np.clip(liking + generosity + quality[artist] + dice.normal(0, 0.8), 1, 7)

    await bring(server.member("founder"), sheet((name, "", 4) for name in names))
    tests = []
    for number in range(9):
        fan, camp, generosity = server.member(f"fan{number}"), number % CAMPS, dice.normal(0, 0.4)
        odds = np.where(np.arange(len(names)) // ARTISTS_EACH == camp, 8.0, 1.0)
        known = dice.choice(len(names), RATED + HELD_OUT, replace=False, p=odds / odds.sum())
        await fan.has_rated({names[a]: round(score(camp, a, generosity), 1) for a in known[:RATED]})
        tests += [(fan, names[a], score(camp, a, generosity)) for a in known[RATED:]]

    async def judged():
        await stage.refit()
        errors, held = [], []
        for fan, name, truth in tests:
            card = (await fan.run("predict", name=name)).text
            errors.append(float(re.search(r"for you: \*\*([\d.]+)", card)[1]) - truth)
            low, high = map(float, re.search(r"Between ([\d.]+) and ([\d.]+\d)", card).groups())
            held.append(low <= truth <= high)
        return np.sqrt(np.mean(np.square(errors))), np.mean(held)

    before, _ = await judged()
    for camp, generosity in enumerate((-1.5, -0.8, 0.3)):
        own = range(camp * ARTISTS_EACH, (camp + 1) * ARTISTS_EACH)
        library = [
            (
                names[a] if n < 3 else f"Obscurity {camp}x{a}x{n * 7919:x}",
                f"Record {n}",
                score(camp, a, generosity),
            )
            for a in own
            for n in range(25)
        ]
        await bring(server.member(f"collector{camp}"), sheet(library))
    after, held = await judged()
    # The cards round to a tenth, and there are only about a hundred of them.
    assert after <= before + 0.02
    assert 0.7 <= held <= 0.92
