import pytest

from tests.engine.lookups.services import Services


@pytest.fixture
async def services():
    async with Services() as services:
        yield services


@pytest.fixture
async def web(services):
    async with services.web() as web:
        yield web
