import logging
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")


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
