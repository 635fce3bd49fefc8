"""`python launcher.py ADDRESS PRELUDE ARGUMENTS…` is `ringo ARGUMENTS…` against ADDRESS.

PRELUDE is Python to run first, with which a test plants a fault.
"""

import sys

import discord
from yarl import URL

from bot.cli import main

if __name__ == "__main__":
    address, prelude = sys.argv.pop(1), sys.argv.pop(1)
    discord.http.Route.BASE = f"http://{address}/api"
    discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = URL(f"ws://{address}/gateway")
    exec(prelude, {})
    main()
