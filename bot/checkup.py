"""What the doctor looks at. A fault in one thing does not stop the others being examined."""

import asyncio
import os
import shutil
import time
from collections.abc import Callable, Iterator
from enum import StrEnum
from functools import partial
from pathlib import Path

import discord

from bot.application import contact, look_up, profile_link, usable_token
from bot.settings import ENV_FILE, Settings
from bot.trial_card import try_channel
from cogs.framework.permissions import invite_link, lacking, named
from engine.domains import load_domains
from engine.errors import RingoError
from engine.lookups.downloads import PANELS
from engine.lookups.probes import Outcome, probe
from engine.periods import DAY, HOUR
from engine.store.connection import DATABASE_FILE
from engine.store.maintenance.backups import backup_folder, daily_backups
from engine.store.maintenance.folder import check_writable, is_occupied
from engine.store.maintenance.inspection import census, inspect


class Health(StrEnum):
    OK = "ok"
    NOTE = "note"
    FAULT = "fault"


Findings = Iterator[tuple[Health, str]]


def examine(settings: Settings, online: bool = False, channel: int | None = None) -> Findings:
    reach = "look-ups are off" if settings.offline else "look-ups are on"
    yield Health.OK, f"The settings can be read: the algorithm is {settings.algorithm}, {reach}."
    checks: list[Callable[[Settings], Findings]] = [_application, _domains, _data, _secrecy]
    if online:
        checks.append(_services)
    if online or channel:
        checks.append(partial(_channel, channel))
    for check in checks:
        try:
            yield from check(settings)
        except RingoError as error:
            yield Health.FAULT, str(error)
        except OSError as error:
            yield Health.FAULT, f"{error.filename} cannot be read ({error.strerror})."


def _application(settings: Settings) -> Findings:
    application = asyncio.run(look_up(usable_token(settings.token)))
    yield Health.OK, f"Discord accepts the token of {application.name}."
    yield Health.OK, f"Its invite link is {invite_link(application.id)}"
    if not (settings.contact or settings.offline):
        given = profile_link(application.id)
        yield Health.NOTE, f"RINGO_CONTACT is not set, so look-ups give {given} as the contact."
    yield from portal(application)


def portal(application: discord.AppInfo) -> Findings:
    """What to change in the application's settings at Discord."""
    yield from _add_app_button(application)
    if application.interactions_endpoint_url:
        yield Health.FAULT, "Clear the portal's Interactions Endpoint URL: it takes all commands."
    if application.bot_require_code_grant:
        yield Health.FAULT, "Turn off the portal's Requires OAuth2 Code Grant: it blocks invites."
    if application.user_integration_config is None:
        yield Health.NOTE, "User Install is off in the portal, so Ringo works only where invited."
    if not application.privacy_policy_url:
        yield Health.NOTE, "Discord asks for a privacy policy, and the portal links to none."


def _add_app_button(application: discord.AppInfo) -> Findings:
    """The button on the bot's profile installs by the portal's defaults, not by the invite link."""
    config = application.guild_integration_config
    defaults = (config and config.oauth2_install_params) or application.install_params
    if not defaults or application.custom_install_url:
        return
    where = "Under Installation in the portal, Guild Install"
    missing = None if defaults.permissions.administrator else lacking(defaults.permissions)
    if "bot" not in defaults.scopes:
        yield Health.FAULT, f"{where} lacks the bot scope, so Add App installs only the commands."
    if missing:
        yield Health.NOTE, f"{where} should also ask for {named(missing)}."


def _services(settings: Settings) -> Findings:
    if settings.offline:
        yield Health.NOTE, "RINGO_OFFLINE is set, so no outside service was tried."
        return
    if not settings.lastfm_key:
        yield Health.NOTE, "LASTFM_KEY is not set, so Last.fm is not offered, and was not tried."
    with asyncio.Runner() as runner:
        online = settings.online(runner.run(contact(settings)))
        outcomes = probe(online, PANELS.values())

        async def following() -> Outcome | None:
            return await anext(outcomes, None)

        while outcome := runner.run(following()):
            health = Health.FAULT if outcome.fault else Health.OK
            yield health, f"{outcome.request}. {outcome.fault}".strip()


def _channel(channel: int | None, settings: Settings) -> Findings:
    if not channel:
        yield Health.NOTE, "No card was tried; add --channel with the id of a channel."
        return
    lacks = asyncio.run(try_channel(usable_token(settings.token), channel))
    yield Health.OK, f"Ringo posted a card in channel {channel}, reacted to it and deleted it."
    if lacks:
        yield Health.NOTE, f"It lacks {named(lacks)} there, which its invite link asks for."


def _domains(settings: Settings) -> Findings:
    yield Health.OK, f"The domains are {', '.join(load_domains(settings.data))}."


def _data(settings: Settings) -> Findings:
    database = settings.data / DATABASE_FILE
    check_writable(database)
    if not (database.exists() and inspect(database, thorough=True)):
        yield Health.OK, f"There is no database yet; `ringo run` will create {database}."
        return
    members, items, ratings = census(database)
    yield Health.OK, f"{database} is sound: {members=:,}, {items=:,}, {ratings=:,}."
    yield Health.OK, f"The bot is {'running' if is_occupied(settings.data) else 'not running'}."
    # A backup and the rewrite after an erasure can each need as much again.
    free, needed = shutil.disk_usage(settings.data).free, 2 * database.stat().st_size + 50e6
    if free < needed:
        yield Health.FAULT, f"The disk has {free / 1e6:,.0f} MB free and needs {needed / 1e6:,.0f}."
    yield _backups(database)


def _backups(database: Path) -> tuple[Health, str]:
    if not (backups := daily_backups(database)):
        return Health.NOTE, "There is no daily backup yet; the running bot makes them."
    age = time.time() - backups[-1].stat().st_mtime
    health = Health.OK if age < 2 * DAY else Health.NOTE
    return health, f"The newest daily backup is {backups[-1]}, {age / HOUR:.0f} h old."


def _secrecy(settings: Settings) -> Findings:
    if os.name != "posix":
        return
    database = settings.data / DATABASE_FILE
    for path in (ENV_FILE, *settings.data.glob(f"{DATABASE_FILE}*"), backup_folder(database)):
        if path.exists() and path.stat().st_mode & 0o077:
            yield Health.FAULT, f"Other users can read {path}; run `chmod go= {path}`."
