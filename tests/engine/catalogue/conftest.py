import pytest

from engine.domains import load_domains
from tests.engine.catalogue.shop import Shop


@pytest.fixture(scope="module")
def domains(tmp_path_factory):
    return load_domains(tmp_path_factory.mktemp("data"))


@pytest.fixture
def shop(domains):
    return Shop(domains)
