import pytest

from engine.service.access.viewer import Viewer
from engine.service.ringo import Ringo
from engine.store import inspection, migrate


class Installation:
    """A data folder with a service open on it."""

    def __init__(self, ringo):
        self.ringo = ringo
        self.db = ringo.core.db
        self.database = self.db.path
        self.music = ringo.domains["music"]

    async def viewer(self, account):
        member = await self.ringo.members.arrive(account, None)
        return Viewer(member.id, None, None)

    async def rate(self, account, name, score):
        viewer = await self.viewer(account)
        item = await self.ringo.names.find(viewer, self.music, name)
        await self.ringo.ratings.rate(viewer, item, score)
        return item

    async def scores(self, account):
        """As the model has them, once it has heard of changes made elsewhere."""
        await self.ringo.upkeep()
        scores = await self.ringo.ratings.scores(await self.viewer(account), self.music)
        return {
            self.ringo.state.memory.catalogue.get(item).name: score
            for item, score in scores.items()
        }


@pytest.fixture
async def home(tmp_path):
    async with await Ringo.open(tmp_path / "data") as ringo:
        yield Installation(ringo)


@pytest.fixture
def release_with(monkeypatch):
    """Pretend to be a later release, which has these migrations too."""

    def release(*added):
        scripts = [*inspection.migrations(), *added]
        for module in (inspection, migrate):
            monkeypatch.setattr(module, "migrations", lambda: scripts)

    return release
