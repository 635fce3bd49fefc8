import pytest

from engine.store.maintenance import inspection, migrate
from tests.engine.installation import installed

PRESENT = inspection.version_of(inspection.migrations()[-1])


@pytest.fixture
async def home(data_folder):
    async with installed(data_folder) as installation:
        yield installation


@pytest.fixture
def release_with(monkeypatch, tmp_path_factory):
    """Pretend to be a later release, which has these migrations too."""

    def release(*added):
        scripts, folder = inspection.migrations(), tmp_path_factory.mktemp("release")
        for version, script in enumerate(added, PRESENT + 1):
            scripts.append(folder / f"{version:03}_later.sql")
            scripts[-1].write_text(script)
        for module in (inspection, migrate):
            monkeypatch.setattr(module, "migrations", lambda: scripts)

    return release
