import discord
import pytest

from bot.application import pause_before_connecting
from engine.periods import DAY


@pytest.mark.parametrize("shards", [1, 4])
def test_a_crash_loop_never_uses_up_the_days_connections(shards):
    clock, remaining, pauses = 0, 1000, []
    while clock < DAY:
        limits = discord.SessionStartLimits(
            total=1000, remaining=remaining, reset_after=(DAY - clock) * 1000, max_concurrency=1
        )
        pauses.append(pause_before_connecting(limits, shards))
        clock += pauses[-1] + 1
        remaining -= shards
    assert remaining >= 10
    assert pauses[:20] == [0] * 20
    assert max(pauses) < 120 * shards
