import numpy as np
import pytest

from engine.scale import Scale
from engine.taste.pairs import SideBySide, Stated


@pytest.mark.parametrize("seed", range(20))
def test_two_members_read_the_same_from_either_side(seed):
    dice, scale = np.random.default_rng(seed), Scale(1, 7)
    one, other = (
        Stated(dice.permutation(40)[:count], dice.integers(10, 71, count) / 10)
        for count in dice.integers(0, 30, 2)
    )
    pair, mirror = SideBySide(one, other, scale), SideBySide(other, one, scale)
    mine, theirs = (dict(zip(*stated, strict=True)) for stated in (one, other))
    gaps = [round(abs(mine[item] - theirs[item]), 1) for item in mine.keys() & theirs.keys()]
    assert pair.accord == mirror.accord
    assert (pair.accord.agreed, pair.accord.common) == (sum(gap <= 1 for gap in gaps), len(gaps))
    assert set(pair.clashes()) == set(mirror.clashes())
    assert not set(pair.clashes()) & {*pair.shared_loves(), *pair.shared_dislikes()}
    assert set(pair.theirs_to_try()) == set(mirror.mine_to_offer())
    assert not set(pair.theirs_to_try()) & mine.keys()
