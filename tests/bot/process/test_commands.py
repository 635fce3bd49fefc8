"""The operator's commands, beside a running bot and without one."""

import asyncio

import pytest

from tests.bot.loopback.payloads import APPLICATION
from tests.bot.loopback.server import PATIENCE, TOKEN
from tests.engine.lookups.services import Services

pytestmark = pytest.mark.slow


async def card_that_says(discord, words, **options):
    """Ask for an artist's card until the bot has caught up with a change."""
    async with asyncio.timeout(PATIENCE):
        while True:
            card = await discord.command(1, "rate", name="The Newcomers", **options)
            if words in card.text:
                return card
            await asyncio.sleep(0.1)


async def test_setup_keeps_a_checked_token_private_and_other_settings_as_they_were(host):
    env = host.folder / ".env"
    env.write_text("# mine\nDISCORD_TOKEN=\nRINGO_CONTACT=me@example.org")
    rejected = await host.ringo("setup", typed="stale.token\n", DISCORD_TOKEN="")
    assert (rejected.status, "rejected" in rejected.output) == (1, True)
    assert "stale" not in env.read_text()

    setup = await host.ringo("setup", typed=f" {TOKEN} \n", DISCORD_TOKEN="")
    assert f"client_id={APPLICATION}&scope=bot" in setup.output
    assert f"client_id={APPLICATION}&integration_type=1" in setup.output
    assert env.read_text() == f"# mine\nDISCORD_TOKEN={TOKEN}\nRINGO_CONTACT=me@example.org"
    assert env.stat().st_mode & 0o777 == 0o600
    await host.start(DISCORD_TOKEN="")


async def test_the_doctor_passes_a_sound_installation(host, discord):
    assert (await host.ringo("doctor")).status == 0
    assert not host.data.exists()
    await host.start()
    await discord.command(1, "rate", name="Prince", score="6")
    doctor = await host.ringo("doctor")
    assert doctor.status == 0, doctor.output
    assert "ratings=1." in doctor.output
    assert "The bot is running" in doctor.output


async def test_the_doctor_names_every_fault(host, discord):
    discord.application["interactions_endpoint_url"] = "https://example.org"
    host.data.mkdir()
    host.database.write_bytes(b"not a database" * 100)
    host.database.chmod(0o644)
    (host.data / "domains.toml").write_text("[pubs")
    doctor = await host.ringo("doctor")
    faults = [line for line in doctor.output.splitlines() if line.startswith("fault")]
    assert doctor.status == 1
    for fault, cause in zip(faults, ["Endpoint", "domains.toml", "damaged", "chmod"], strict=True):
        assert cause in fault


async def test_a_load_and_a_restore_reach_the_running_bot(host, discord):
    await host.start()
    await discord.command(1, "rate", name="Prince", score="6")
    await discord.command(2, "rate", name="Prince", score="3")
    assert "2 ratings" in (await host.ringo("backup", "copy.db")).output

    rows = [f"{user},The Newcomers,,{user}" for user in range(1, 8)]
    (host.folder / "panel.csv").write_text("\n".join(["user,artist,album,rating", *rows]))
    load = await host.ringo("load", "panel.csv", "--scale", "1", "7")
    assert load.status == 0, load.output
    newcomers = await card_that_says(discord, "8 ratings", score="4")
    question = await discord.command(2, "forget")
    await discord.press(2, question, "Erase everything")

    restore = await host.ringo("restore", "copy.db")
    assert "Restored 1 rating " in restore.output
    await card_that_says(discord, "Add it as a new")
    await discord.command(1, "rate", name="Madonna", score="5")
    await discord.press(1, newcomers, "7")
    assert host.scores() == {(1, "Prince"): 6, (1, "Madonna"): 5}


async def test_setup_asks_for_a_contact_until_it_is_an_address(host):
    setup = await host.ringo("setup", typed=f"{TOKEN}\njust me\nme@example.org\n")
    assert "neither an e-mail address" in setup.output
    assert "RINGO_CONTACT=me@example.org\n" in (host.folder / ".env").read_text()


@pytest.mark.parametrize("contact", ["me@example.org", ""])
async def test_every_look_up_carries_a_contact(host, discord, contact):
    async with Services() as services:
        prelude = f"""
import os
from engine.lookups.web import Addresses, Web
make = Web.__init__
Web.__init__ = lambda self, contact, _, pace: make(self, contact, {services.addresses!r}, pace)
os.environ["RINGO_OFFLINE"] = "0"
"""
        await host.start(prelude=prelude, RINGO_CONTACT=contact)
        await discord.command(1, "add", name="Zzyzx")
    sent = {request.headers["User-Agent"].partition(" ")[2] for request in services.requests}
    assert sent == {f"( {contact or f'https://discord.com/users/{APPLICATION}'} )"}


@pytest.mark.parametrize("command", ["setup", "doctor"])
async def test_an_add_app_button_that_leaves_out_the_bot_is_pointed_out(host, discord, command):
    defaults = {"scopes": ["applications.commands"], "permissions": "0"}
    discord.application["integration_types_config"]["0"] = {"oauth2_install_params": defaults}
    assert "lacks the bot scope" in (await host.ringo(command, typed=f"{TOKEN}\n\n")).output
    defaults |= {"scopes": ["applications.commands", "bot"], "permissions": str(309237763136 - 64)}
    checked = await host.ringo(command, typed=f"{TOKEN}\n\n")
    assert (checked.status, "bot scope" in checked.output) == (0, False)
    assert "should also ask for Add Reactions." in checked.output


async def test_an_old_sqlite_is_refused_before_anything_is_written(host):
    old = (
        "import sqlite3; sqlite3.sqlite_version, sqlite3.sqlite_version_info = '3.34.1', (3, 34, 1)"
    )
    (host.folder / "panel.csv").write_text("user,item,rating\n1,Queen,7\n2,Queen,1\n")
    load = await host.ringo("load", "panel.csv", "--scale", "1", "7", prelude=old)
    assert (load.status, "has 3.34.1" in load.output) == (1, True)
    assert not host.database.exists()
