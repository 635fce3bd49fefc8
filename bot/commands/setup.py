"""`ringo setup`."""

import asyncio
import os
import re
from contextlib import suppress

import typer
from dotenv import set_key
from pydantic import SecretStr

from bot.commands import listeners
from bot.settings import ENV_FILE, read_settings
from engine.errors import RingoError

_ADDRESS = re.compile(r"[\w.+-]+@[\w-]+(\.[\w-]+)+|https?://[\w.~:/?#@%&=+-]+", re.ASCII)


def setup() -> None:
    """Ask for the bot's token and your contact, check them and save them in .env."""
    from bot.application import PORTAL, look_up, profile_link, usable_token, user_install_link
    from bot.checkup import portal
    from cogs.framework.permissions import invite_link

    settings = read_settings()
    typer.echo(
        f"1. Open {PORTAL} and choose New Application.\n"
        "2. Under Bot, choose Reset Token and copy it. Leave the privileged intents off.\n"
    )
    typed = typer.prompt("Paste the token (it stays hidden)", hide_input=True)
    token = usable_token(SecretStr(typed))
    application = asyncio.run(look_up(token))
    _save("DISCORD_TOKEN", token)
    typer.echo(f"\nThe token for {application.name} is saved in {ENV_FILE.absolute()}.\n")
    if contact := _ask_contact(settings.contact or profile_link(application.id)):
        _save("RINGO_CONTACT", contact)
    if not settings.offline:
        _offer_listeners()
    typer.echo(
        f"\nRatings will be kept in {settings.data}.\n\n"
        f"3. Add the bot to your server:\n   {invite_link(application.id)}\n"
        "4. Start it from this folder with `ringo run`, then type /join in Discord.\n\n"
        "With User Install ticked under Installation, members can take it anywhere:\n"
        f"   {user_install_link(application.id)}"
    )
    for _, finding in portal(application):
        typer.echo(f"\n{finding}")
    if os.environ.get("DISCORD_TOKEN", "") not in ("", token):
        typer.echo("\nThis shell has another DISCORD_TOKEN, which wins over .env until unset.")


def _ask_contact(otherwise: str) -> str:
    """Empty if the operator keeps the present one, or a script has piped in only the token."""
    typer.echo(
        "MusicBrainz and ListenBrainz ask how to reach whoever runs a program that uses them.\n"
        f"Press Enter to give them {otherwise}."
    )
    with suppress(typer.Abort):
        while typed := typer.prompt("Your e-mail or web address", "", show_default=False).strip():
            if _ADDRESS.fullmatch(typed):
                return str(typed)
            typer.echo("That is neither an e-mail address nor one that starts with https://.")
    return ""


def _offer_listeners() -> None:
    """Set-up goes on whatever the answer, and if the download fails."""
    typer.echo("\nRingo's picks can also draw on what real listeners play together.")
    try:
        listeners.extend_atlas()
    except (RingoError, typer.Abort) as error:
        typer.echo(f"{error} `ringo starter {listeners.NAME}` does it later.".strip())


def _save(name: str, value: str) -> None:
    try:
        ENV_FILE.touch(mode=0o600)
        ENV_FILE.chmod(0o600)
        # Unquoted, since Docker's --env-file would keep the quotes.
        set_key(ENV_FILE.resolve(), name, value, quote_mode="never")
    except OSError as error:
        raise RingoError(f"{ENV_FILE.absolute()} cannot be written ({error.strerror}).") from error
