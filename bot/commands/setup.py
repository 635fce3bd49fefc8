"""`ringo setup`."""

import asyncio
import os

import typer
from dotenv import set_key
from pydantic import SecretStr

from bot.settings import ENV_FILE, read_settings
from engine.errors import RingoError


def setup() -> None:
    """Ask for the bot's token, check it with Discord and save it in .env."""
    from bot.application import PORTAL, invite_link, look_up, usable_token, user_install_link

    settings = read_settings()
    typer.echo(
        f"1. Open {PORTAL} and choose New Application.\n"
        "2. Under Bot, choose Reset Token and copy it. Leave the privileged intents off.\n"
    )
    typed = typer.prompt("Paste the token (it stays hidden)", hide_input=True)
    token = usable_token(SecretStr(typed))
    application = asyncio.run(look_up(token))
    try:
        ENV_FILE.touch(mode=0o600)
        ENV_FILE.chmod(0o600)
        # Unquoted, since Docker's --env-file would keep the quotes.
        set_key(ENV_FILE.resolve(), "DISCORD_TOKEN", token, quote_mode="never")
    except OSError as error:
        raise RingoError(f"{ENV_FILE.absolute()} cannot be written ({error.strerror}).") from error
    typer.echo(
        f"\nThe token for {application.name} is saved in {ENV_FILE.absolute()}.\n"
        f"Ratings will be kept in {settings.data}.\n\n"
        f"3. Add the bot to your server:\n   {invite_link(application.id)}\n"
        "4. Start it from this folder with `ringo run`, then type /join in Discord.\n\n"
        "With User Install ticked under Installation, members can take it anywhere:\n"
        f"   {user_install_link(application.id)}"
    )
    if os.environ.get("DISCORD_TOKEN", "") not in ("", token):
        typer.echo("\nThis shell has another DISCORD_TOKEN, which wins over .env until unset.")
