"""Wrote the fixture beside it. It runs only in a checkout of the first release, fa39754."""

import asyncio
import gzip
import itertools
import json
import sys
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from engine.files.panel import read_panel
from engine.scale import Scale
from engine.service import Ringo
from engine.service.advice import Wish
from engine.service.batches import Terms
from engine.service.posts import Post
from engine.service.ratings import Mark
from engine.service.viewer import Viewer
from engine.store.backups import back_up

SERVER, CHANNEL, START = 900, 901, 1_780_000_000
HEADER = "domain,name,album,score,year,note,album_note,review,mark,signed,shared\n"


async def present(server, account):
    return f"Member {account}"


async def fill(ringo, scratch):
    music, numbers = ringo.domains["music"], {}
    members = [await ringo.members.arrive(account, SERVER) for account in range(1, 8)]
    one, two, three, four, five, six, boss = (Viewer(m.id, SERVER, present) for m in members)
    boss = replace(boss, moderator=True, operator=True)

    async def find(name):
        return await ringo.names.find(one, music, name)

    async def rate(viewer, name, score):
        await ringo.ratings.rate(viewer, await find(name), score)

    async def bring(viewer, rows):
        terms = Terms(music, replace_before=float("inf"))
        batch = await ringo.imports.read(f"{HEADER}{rows}".encode(), "ringo.csv", terms)
        return (await ringo.imports.apply(viewer, batch)).upload

    for viewer, score in zip((two, three, four, five, six), (7, 6, 5, 6, 6), strict=True):
        await rate(viewer, "Prince", score)
    await ringo.members.set_visible(two, True)

    await rate(one, "Queen", 7)
    await ringo.ratings.mark(one, await find("Blur"), Mark.NEVER)
    for message, name, scores in ((501, "Queen", (3, 4)), (502, "Blur", (5,))):
        await ringo.posts.keep(post := Post(message, CHANNEL, SERVER, await find(name)))
        for score in scores:
            await ringo.posts.react(post, 1, score)

    await rate(two, "Björk", 7)
    numbers["first import"] = await bring(
        two,
        "music,Björk,,2,,,,Cold.,,,\nmusic,Harbour Lights,Tide,5,,,,,,,\nmusic,Nas,,,,,,,must,,",
    )
    numbers["second import"] = await bring(two, "music,Björk,,4,,,,Warmer.,,,")
    await ringo.imports.seed(two, ["Low", "Slint"])

    duplicate = await ringo.names.add(three, music, "Radiohed")
    (scratch / "panel.csv").write_text(
        "user,item,rating\na,Radiohed,1\na,Radiohead,7\nb,Radiohed,4"
    )
    await ringo.panels.load(read_panel(scratch / "panel.csv", None), Scale(1, 7), music, "panel")
    await rate(three, "Radiohead", 6)
    await ringo.reviews.write(three, await find("Radiohead"), "On the survivor.", True)
    for viewer in (three, four, five):
        await ringo.ratings.rate(viewer, duplicate, 3)
    await ringo.reviews.write(three, duplicate, "On the duplicate.")
    numbers["merge"] = await ringo.curation.merge(boss, duplicate, await find("Radiohead"))
    await rate(five, "Radiohead", None)

    await ringo.reviews.write(six, await find("Prince"), "Rude words.")
    [review] = await ringo.reviews.of(one, await find("Prince"), 1)
    await ringo.reports.submit(one, "This is rude.", review=review.id)
    numbers["review"] = review.id
    numbers["block"] = await ringo.moderation.block(boss, 6)
    numbers["hide"] = await ringo.moderation.hide_item(boss, await find("Oasis"))
    await rate(four, "Madonna", 2)
    numbers["remove"] = await ringo.curation.remove(boss, await find("Madonna"))
    numbers["rename"] = await ringo.curation.rename(boss, await find("U2"), "U Two", None)
    await ringo.reports.submit_note(one, await find("Prince"), "From Minneapolis.")
    await ringo.reports.judge_note(boss, 1, approve=True)
    await ringo.moderation.set_news(boss, "Welcome.")
    await ringo.moderation.set_domain(boss, 902, ringo.domains["films"])
    await ringo.interview.like_genres(one, music, ["jazz"])
    await ringo.digests.subscribe(one, music, "monthly")
    numbers["gathering"] = (await ringo.groups.open(one, Wish(music))).id
    await ringo.clubs.schedule(boss, CHANNEL, music, None, 18)
    await ringo.clubs.adjourn(meeting := await ringo.clubs.claim(present))
    numbers["club pick"] = meeting.pick.id
    sheets = {m.account: (await ringo.exports.sheet(m.id)).decode("utf-8-sig") for m in members}
    return {"numbers": numbers, "sheets": sheets}


async def main(target):
    clock = itertools.count(START)
    with TemporaryDirectory() as folder:
        scratch = Path(folder)
        async with await Ringo.open(scratch / "data", now=lambda: float(next(clock))) as ringo:
            facts = await fill(ringo, scratch)
        back_up(scratch / "data" / "ringo.db", scratch / "copy.db")
        packed = gzip.compress((scratch / "copy.db").read_bytes(), mtime=0)
    (target / "ringo.db.gz").write_bytes(packed)
    (target / "facts.json").write_text(json.dumps(facts, indent=1, ensure_ascii=False) + "\n")


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1])))
