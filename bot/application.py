"""The operator's Discord application: its token, its links and its allowance of connections."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import aiohttp
import discord
from pydantic import SecretStr

from bot.settings import Settings
from engine.errors import RingoError
from engine.lookups.certificates import unverified

PORTAL = "https://discord.com/developers/applications"
_AUTHORIZE = "https://discord.com/oauth2/authorize"
# Room for this many starts is never used up, so that shards can still reconnect.
SPARE_STARTS = 20


def usable_token(secret: SecretStr | None) -> str:
    token = secret.get_secret_value().strip().removeprefix("Bot ") if secret else ""
    if not token:
        raise RingoError("DISCORD_TOKEN is not set; run `ringo setup`, or put it in .env.")
    if not re.fullmatch(r"[!-~]+", token):
        raise RingoError("DISCORD_TOKEN holds a space or a stray character; copy it again.")
    return token


@contextmanager
def reaching_discord() -> Iterator[None]:
    """Turn each way of failing to connect into a sentence."""
    rejected = f"Discord rejected the token; make a new one under Bot at {PORTAL}."
    try:
        yield
    except discord.LoginFailure:
        raise RingoError(rejected) from None
    except discord.ConnectionClosed as closed:
        ended = f"Discord ended the connection with code {closed.code}; start Ringo again."
        raise RingoError(rejected if closed.code == 4004 else ended) from None
    except discord.HTTPException as error:
        raise RingoError(f"Discord answered with status {error.status}; try again later.") from None
    except aiohttp.ClientConnectorCertificateError as error:
        raise RingoError(unverified("Discord", error)) from None
    except (aiohttp.ClientError, ConnectionError, TimeoutError) as error:
        cause = type(error).__name__
        raise RingoError(f"Discord cannot be reached ({cause}); check the network.") from None


async def look_up(token: str) -> discord.AppInfo:
    """The application that the token belongs to. It costs none of the day's connections."""
    with reaching_discord():
        async with discord.Client(intents=discord.Intents(guilds=True)) as client:
            await client.login(token)
            assert client.application is not None
            return client.application


async def contact(settings: Settings) -> str:
    """Where outside services can reach the operator."""
    if settings.contact:
        return settings.contact
    if not settings.token:
        raise RingoError(
            "Outside services ask who is calling: run `ringo setup` first, or set RINGO_CONTACT "
            "to an e-mail or web address."
        )
    return profile_link((await look_up(usable_token(settings.token))).id)


def user_install_link(application: int) -> str:
    return f"{_AUTHORIZE}?client_id={application}&integration_type=1&scope=applications.commands"


def profile_link(application: int) -> str:
    """The bot's own page: the contact when the operator gives none, as /feedback reaches them."""
    return f"https://discord.com/users/{application}"


def pause_before_connecting(limits: discord.SessionStartLimits, shards: int) -> float:
    """Seconds to wait. Discord resets the token of a bot that uses up the day's connections.

    Once a tenth are gone, the rest are spread over what is left of the day. Discord does the
    counting, so it holds however the process died, and whatever restarts it.
    """
    if limits.remaining >= 0.9 * limits.total:
        return 0
    starts_left = limits.remaining // shards - SPARE_STARTS
    return limits.reset_after / 1000 / max(starts_left, 1)
