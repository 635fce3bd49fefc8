"""The stand-in for Discord refuses what Discord refuses."""

import aiohttp
import pytest

from tests.bot.loopback.server import TOKEN, Discord


@pytest.mark.parametrize(("ids", "status"), [("ab", 200), ("aa", 400)])
async def test_a_custom_id_may_not_be_repeated(ids, status):
    rows = [{"type": 1, "components": [{"type": 2, "custom_id": one}]} for one in ids]
    async with (
        Discord() as discord,
        aiohttp.ClientSession(headers={"Authorization": f"Bot {TOKEN}"}) as session,
        session.post(
            f"http://{discord.address}/api/channels/1/messages", json={"components": rows}
        ) as response,
    ):
        assert response.status == status
