import asyncio
import gc
import logging
import shutil
from pathlib import Path

import pytest
from hypothesis import settings
from threadpoolctl import threadpool_limits

from engine.service.ringo import Ringo

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")


def pytest_make_parametrize_id(val, argname):
    """An archive holds the time it was made, and every worker must give a test the same name."""
    return argname if isinstance(val, bytes) else None


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for test in items:
        if "shared" in test.fixturenames:
            test.add_marker(pytest.mark.slow)


@pytest.fixture(scope="session", autouse=True)
def one_thread_for_the_maths():
    """As in the running bot. The other cores are running tests too."""
    with threadpool_limits(1):
        yield


@pytest.fixture(scope="session", autouse=True)
def small_atlas():
    """The real one takes seconds to stock, and changes. `Ringo.open(atlas=...)` chooses another."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("engine.atlas.atlas.SHIPPED", Path(__file__).parent / "atlas")
        yield


@pytest.fixture(scope="session", autouse=True)
def fewer_collections():
    """As in the running bot: what has been imported lasts, and need not be walked again."""
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture(scope="session")
def new_installation(tmp_path_factory):
    async def install(folder):
        await (await Ringo.open(folder)).close()
        return folder

    return asyncio.run(install(tmp_path_factory.mktemp("installation")))


@pytest.fixture
def data_folder(new_installation, tmp_path):
    """A new installation of the test's own. Copying one is much quicker than making one."""
    return shutil.copytree(new_installation, tmp_path / "data")


@pytest.fixture
def shared():
    """Real ratings kept beside the checkout; tests that need them skip when they are absent."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("no real data beside the checkout")
    return folder


@pytest.fixture(autouse=True)
def no_logged_errors(caplog):
    """A logged error fails the test. One that expects an error checks it and clears the log."""
    yield
    errors = [r for r in caplog.get_records("call") if r.levelno >= logging.ERROR]
    assert not errors, "\n".join(caplog.handler.format(record) for record in errors)
