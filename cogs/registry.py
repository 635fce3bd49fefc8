"""Every cog, and the one call that puts them on a bot."""

import discord
from discord import app_commands
from discord.ext import commands

from cogs.add import Add
from cogs.charts import Charts
from cogs.club import Clubs
from cogs.club_meetings import ClubMeetings
from cogs.compare import Compare
from cogs.digest import Digests
from cogs.dossier import Dossiers
from cogs.export import Export
from cogs.feed import Feeds
from cogs.feedback import Feedback
from cogs.framework.buttons import Buttons
from cogs.framework.dispatcher import Dispatcher, explain
from cogs.framework.request import showing
from cogs.help import Help
from cogs.importing import Import
from cogs.join import Join
from cogs.library import Library
from cogs.links import Links
from cogs.listening import Listening
from cogs.mod.commands import Mod
from cogs.neighbors import Neighbors
from cogs.post import Posts
from cogs.predict import Predict
from cogs.privacy import Privacy
from cogs.profile import Profiles
from cogs.queue import Queue
from cogs.rate import Rate
from cogs.rate_this import RateThis
from cogs.recommend import Recommend
from cogs.review import Reviews
from cogs.suggest import Suggest
from cogs.tag import Tag
from cogs.text import Text
from cogs.together import Together
from cogs.upkeep import Upkeep
from cogs.who import WhoRated
from engine.errors import RingoError

COGS = (
    *(Join, Help, Rate, Posts, Add, Tag, Reviews),
    *(Predict, Suggest, Queue, Charts, Dossiers, Links),
    *(Profiles, Neighbors, WhoRated, Compare, Library, Recommend, Together, Digests),
    *(Clubs, ClubMeetings, Feeds),
    *(RateThis, Listening),
    *(Import, Export, Privacy, Feedback, Mod),
    *(Buttons, Text, Upkeep),
)


async def install(bot: commands.AutoShardedBot, dispatcher: Dispatcher) -> None:
    for kind in COGS:
        cog = kind(dispatcher)
        await bot.add_cog(cog)
        for menu in cog.menus():
            bot.tree.add_command(menu)

    @bot.tree.error
    async def on_error(
        interaction: discord.Interaction, error: app_commands.AppCommandError
    ) -> None:
        """Only what fails outside a screen gets here, such as a command from before an upgrade."""
        outdated = isinstance(
            error, app_commands.CommandNotFound | app_commands.CommandSignatureMismatch
        )
        changed = RingoError("That command has just changed; reload Discord and try again.")
        card = explain(changed if outdated else error)
        if interaction.type is discord.InteractionType.application_command:
            await dispatcher.serve(interaction, showing(card))
