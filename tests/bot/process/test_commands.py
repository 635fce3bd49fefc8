"""The operator's commands, beside a running bot and without one."""

import asyncio

import pytest

from tests.bot.loopback.payloads import APPLICATION
from tests.bot.loopback.server import PATIENCE, TOKEN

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
