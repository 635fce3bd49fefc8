"""Records that the first release split over two entries."""

import gzip
from pathlib import Path

import pytest

from tests.engine.installation import installed

SPLIT = Path(__file__).with_name("format_1") / "split.db.gz"
MERGES = "SELECT id FROM actions WHERE kind = 'merge' AND NOT undone"
SCORES = "SELECT item, member, tenths FROM ratings ORDER BY 1, 2"
GIVEN = "SELECT item, member, value FROM history WHERE kind = 'score' ORDER BY 1, 2"


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "ringo.db").write_bytes(gzip.decompress(SPLIT.read_bytes()))
    return tmp_path


async def test_the_certain_are_joined_and_the_rest_are_queued(folder):
    async with installed(folder) as home:
        assert await home.scores(1) == {"OK Computer": 6, "Low Tide": 5, "Portis Head": 2}
        assert [row["review"] for row in await home.exported(1) if row["review"]] == ["Still cold."]
        names, films = home.ringo.names, home.ringo.domains["films"]
        viewers = await home.viewer(1), await home.viewer(2, 901)
        ours, theirs = [await names.find(viewer, films, "Paper Moons") for viewer in viewers]
        assert (ours.id, ours.note, theirs.note) == (theirs.id, "Ida Brandt", "")
        band = await names.find(viewers[1], home.music, "Grey Quay")
        assert [a.title for a in await names.albums(viewers[1], band)] == ["Grey Quay – Low Tide!"]
        # Its member scored the two editions differently.
        assert len(await home.scores(3)) == 2
        queue = await home.ringo.duplicates.likely(await home.operator(), 10)
        assert {one.name for one, _ in queue} == {"Portis Head", "Dummy (Deluxe Edition)"}


async def test_each_can_be_undone_and_is_not_made_again(folder):
    async with installed(folder) as home:
        operator = await home.operator()
        assert len(await home.ringo.moderation.log(operator, 0, 10)) == 4
        for number in home.column(MERGES):
            await home.ringo.moderation.undo(operator, number)
        assert home.rows(SCORES) == home.rows(GIVEN)
    async with installed(folder) as home:
        assert home.column(MERGES) == []
