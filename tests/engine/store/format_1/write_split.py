"""Wrote `split.db.gz`. It runs only in a checkout of the first release, fa39754."""

import asyncio
import gzip
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from write import HEADER, present

from engine.service import Ringo
from engine.service.batches import Terms
from engine.service.viewer import Viewer
from engine.store.backups import back_up

# An account, its server, and its rows.
IMPORTS = (
    (1, 900, "music,Radiohead,OK Computer (Remastered),6,,,,Still cold.,,,"),
    (1, 900, "music,Grey-Quay,Low Tide,5,,,,,,,\nmusic,Portis Head,,2,,,,,,,"),
    (1, 900, "films,Paper Moons,,8,2011,Ida Brandt,,,,,"),
    (2, 901, "music,Grey Quay,Low Tide!,3,,,,,,,\nfilms,Paper Moons,,4,2011,,,,,,"),
    (3, 900, "music,Portishead,Dummy,7,,,,,,,\nmusic,Portishead,Dummy (Deluxe Edition),4,,,,,,,"),
)


async def main(target):
    with TemporaryDirectory() as folder:
        scratch = Path(folder)
        async with await Ringo.open(scratch / "data") as ringo:
            for account, server, rows in IMPORTS:
                viewer = Viewer((await ringo.members.arrive(account, server)).id, server, present)
                data, terms = f"{HEADER}{rows}".encode(), Terms(ringo.domains["music"])
                await ringo.imports.apply(viewer, await ringo.imports.read(data, "a.csv", terms))
        back_up(scratch / "data" / "ringo.db", scratch / "copy.db")
        (target / "split.db.gz").write_bytes(gzip.compress((scratch / "copy.db").read_bytes()))


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1])))
