import pytest

from tests.cogs.stage import staged

ROCK = ["The Beatles", "Led Zeppelin", "Pink Floyd", "Queen", "Nirvana", "The Who", "AC/DC"]
RAP = ["Kendrick Lamar", "Nas", "OutKast", "Eminem", "Drake", "Wu-Tang Clan", "Missy Elliott"]


@pytest.fixture
async def stage(data_folder):
    async with staged(data_folder) as stage:
        yield stage


@pytest.fixture
def server(stage):
    return stage.server()


@pytest.fixture
def me(server):
    return server.member("me")


@pytest.fixture
def mod(server):
    return server.member("mod", moderator=True)


@pytest.fixture
def operator(stage):
    operator = stage.server("Back Office").member("operator", moderator=True)
    stage.operators.add(operator.id)
    return operator.in_dm


@pytest.fixture
async def camps(stage, server):
    """Five members who love rock and hate rap, and five who are the other way round."""
    camps = {}
    for name, loved, hated in (("rock", ROCK, RAP), ("rap", RAP, ROCK)):
        camps[name] = [server.member(f"{name}-fan-{n}") for n in range(5)]
        for n, fan in enumerate(camps[name]):
            await fan.has_rated({artist: 7 - (n + k) % 2 for k, artist in enumerate(loved)})
            await fan.has_rated({artist: 1 + (n + k) % 2 for k, artist in enumerate(hated)})
    await stage.refit()
    return camps
