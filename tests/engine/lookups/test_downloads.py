import hashlib
from dataclasses import replace

import pytest

from engine.errors import RingoError
from engine.lookups.downloads import LARGEST_DOWNLOAD, MOVIELENS, download, verify

ARCHIVE = bytes(range(256)) * 1000


@pytest.fixture
def panel(services):
    checksum = hashlib.sha256(ARCHIVE).hexdigest()
    return replace(MOVIELENS, address=services.file_address("panel.zip"), sha256=checksum)


async def test_a_download_reports_progress_and_is_verified(services, panel, tmp_path):
    services.files["panel.zip"] = ARCHIVE
    steps, target = [], tmp_path / "panel.zip"
    await download(panel, target, lambda *step: steps.append(step))
    assert target.read_bytes() == ARCHIVE
    assert steps[-1] == (len(ARCHIVE), len(ARCHIVE))
    verify(panel, target)
    with pytest.raises(RingoError, match="checksum"):
        verify(MOVIELENS, target)


@pytest.mark.parametrize(
    ("size", "cause"), [(None, "HTTP 404"), (10, "checksum"), (LARGEST_DOWNLOAD + 1, "too much")]
)
async def test_a_failed_download_leaves_nothing(services, panel, tmp_path, size, cause):
    if size:
        services.files["panel.zip"] = bytes(size)
    with pytest.raises(RingoError, match=cause):
        await download(panel, tmp_path / "panel.zip", lambda *_: None)
    assert not (tmp_path / "panel.zip").exists()


async def test_an_unreachable_server_suggests_a_local_file(services, panel, tmp_path):
    await services.stop()
    with pytest.raises(RingoError, match="--from"):
        await download(panel, tmp_path / "panel.zip", lambda *_: None)


def test_the_real_archive_has_the_declared_checksum(shared):
    verify(MOVIELENS, shared / "data/ml-latest-small/ml-latest-small.zip")
