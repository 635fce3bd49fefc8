import re
import signal
import subprocess
import sys
from datetime import UTC, datetime
from urllib.request import ProxyHandler, build_opener

import pytest

from bot.demo.club import REGULARS
from bot.demo.page import scene
from engine.service.ringo import Ringo
from tests.cogs.stage import Shown, answer

RINGO = [sys.executable, "-c", "from bot.cli import main; main()"]


@pytest.mark.slow
async def test_a_newcomer_gets_labelled_personal_picks_with_reviews(data_folder):
    began = datetime.now(UTC)
    async with (
        await Ringo.open(data_folder) as ringo,
        scene(ringo, ringo.domains["music"], simulated=True) as shown,
    ):
        you = shown.viewers[0]
        form = await you.click(Shown(shown.channel.last_message).message, label="Start")
        first = answer(await you.submit_modal(form, {"favourites": "Radiohead and Pixies"}))
        card = answer(await you.click(first.message, label="Rate some artists"))
        for _ in range(10):
            if "Ask me one at a time" in card.buttons:
                card = answer(await you.click(card.message, label="Ask me one at a time"))
            liked = re.search("rock|indie|alternative", card.embed.description.splitlines()[0])
            card = answer(await you.click(card.message, label="7" if liked else "2"))
        picks = answer(await you.click(card.message, label="See my picks"))
        greeting = Shown(you.user.dm_channel.last_message)
    assert "your DM" in greeting
    assert greeting.message.created_at > began
    assert greeting.buttons == ["Start"]
    assert len(first.options) == 8
    assert len(picks.options) == 8
    assert "Picked from 10 ratings" in picks
    assert "\n> " in picks
    assert "the community is simulated" in picks


@pytest.mark.slow
async def test_the_club_has_votes_and_a_guest_can_be_sent_a_recommendation(data_folder):
    async with (
        await Ringo.open(data_folder) as ringo,
        scene(ringo, ringo.domains["music"], simulated=True) as shown,
    ):
        you, guest, _ = shown.viewers
        club = answer(await you.slash(shown.channel, "club"))
        sent = answer(await you.slash(shown.channel, "recommend", name="Slowdive", to=guest))
    assert sum(map(int, re.findall(r"(\d+) votes?", club.text))) == REGULARS
    assert "It is in Guest 1's `/queue`" in sent


@pytest.mark.slow
def test_the_page_is_served_from_a_file_of_ratings_and_leaves_nothing_behind(tmp_path, monkeypatch):
    ratings, scratch = tmp_path / "ratings.csv", tmp_path / "scratch"
    ratings.write_text("user,item,rating\n1,Queen,9\n2,Queen,1\n")
    scratch.mkdir()
    monkeypatch.setenv("TMPDIR", str(scratch))
    monkeypatch.setenv("RINGO_DATA", str(scratch / "data"))
    command = [*RINGO, "demo", "--no-browser", "--ratings", str(ratings), "--scale", "1", "10"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as demo:
        try:
            address = re.search(r"http://127\.0\.0\.1:\d+", demo.stdout.readline())[0]
            assert b"SimCord" in build_opener(ProxyHandler({})).open(address).read()
            style = build_opener(ProxyHandler({})).open(f"{address}/preview.css").read()
            assert b".markdown-paragraph + .markdown-paragraph" in style
            assert list(scratch.glob("*/ringo.db"))
        finally:
            demo.send_signal(signal.SIGINT)
            _, errors = demo.communicate(timeout=60)
    assert (demo.returncode, errors) == (0, "")
    assert not list(scratch.iterdir())


@pytest.mark.parametrize(
    ("options", "cause"),
    [(["--ratings", "absent.csv"], "go together"), (["--domain", "cheese"], "no domain called")],
)
@pytest.mark.slow
def test_a_mistake_is_one_sentence(options, cause):
    ran = subprocess.run([*RINGO, "demo", "--no-browser", *options], capture_output=True, text=True)
    assert ran.returncode == 1
    [sentence] = ran.stderr.splitlines()
    assert cause in sentence
