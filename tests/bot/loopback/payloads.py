"""Discord's JSON objects, with the fields that discord.py reads."""

from discord import Permissions

from cogs.framework.permissions import PERMISSIONS

APPLICATION, OWNER, BOT_ROLE = 900_001, 900_002, 900_003
# Discord gives a server to shard (id >> 22) % shards, so two shards get one each.
SERVERS = SERVER, OTHER_SERVER = 2 << 22, 3 << 22
# The bot is not in this one, where members use it from their own accounts.
FOREIGN_SERVER = 4 << 22
EVERYTHING = str(2**46 - 1)
EPHEMERAL = 64
LARGEST_FILE = 10 * 2**20
_MODERATING = str(Permissions(manage_guild=True).value)
_LONG_AGO = "2020-01-01T00:00:00+00:00"
_OPTION_TYPES = {str: 3, int: 4, bool: 5}


def channel_of(server):
    return server + 1


def category_of(server):
    return server + 2


def user(account):
    return {
        "id": str(account),
        "username": "Ringo" if account == APPLICATION else f"member{account}",
        "discriminator": "0",
        "avatar": None,
        "bot": account == APPLICATION,
    }


def member(account, nickname=None, moderator=False):
    return {
        "user": user(account),
        "nick": nickname,
        "roles": [str(BOT_ROLE)] if account == APPLICATION else [],
        "joined_at": _LONG_AGO,
        "flags": 0,
        "permissions": EVERYTHING if account == OWNER else _MODERATING if moderator else "0",
    }


def application():
    return {
        "id": str(APPLICATION),
        "name": "Ringo",
        "description": "",
        "icon": None,
        "bot_public": True,
        "bot_require_code_grant": False,
        "owner": user(OWNER),
        "verify_key": "",
        "integration_types_config": {"0": {}, "1": {}},
        "flags": 0,
    }


def channel(server, denied=0):
    overwrite = {"id": str(APPLICATION), "type": 1, "allow": "0", "deny": str(denied)}
    return {
        "id": str(channel_of(server)),
        "guild_id": str(server),
        "type": 0,
        "name": "music",
        "position": 0,
        "permission_overwrites": [overwrite] if denied else [],
    }


def category(number):
    return channel(number - 2) | {"id": str(number), "type": 4}


def dm(account):
    return {"id": str(account), "type": 1, "recipients": [user(account)]}


def thread(number, server, name):
    lasting = {"archived": False, "auto_archive_duration": 10080, "archive_timestamp": _LONG_AGO}
    return {
        "id": str(number),
        "guild_id": str(server),
        "parent_id": str(channel_of(server)),
        "owner_id": str(APPLICATION),
        "type": 11,
        "name": name,
        "message_count": 0,
        "member_count": 1,
        "thread_metadata": lasting,
    }


def guild(server, denied=0):
    """Everyone may see the channel. All else that the bot may do comes from its invite link."""
    roles = {server: Permissions(view_channel=True), BOT_ROLE: PERMISSIONS}
    return {
        "id": str(server),
        "name": "Listeners",
        "unavailable": False,
        "owner_id": str(OWNER),
        "member_count": 2,
        "roles": [
            {"id": str(role), "name": "A role", "permissions": str(granted.value)}
            for role, granted in roles.items()
        ],
        "channels": [channel(server, denied)],
        "members": [member(APPLICATION)],
    }


def attachment(number, name, size, url):
    return {"id": str(number), "filename": name, "size": size, "url": url, "proxy_url": url}


def message(number, channel_id, sent):
    return {
        "id": str(number),
        "channel_id": str(channel_id),
        "type": 0,
        "author": user(APPLICATION),
        "timestamp": _LONG_AGO,
        "content": sent.get("content") or "",
        "embeds": sent.get("embeds") or [],
        "components": sent.get("components") or [],
        "attachments": [],
        "flags": sent.get("flags") or 0,
    }


def interaction(number, kind, who, server, data, granted):
    """`who` is a member. With no server, it comes from their DM with the bot."""
    account = who["user"]["id"]
    if server:
        installed = {"0": str(server)} if server in SERVERS else {"1": account}
        place = {"guild_id": str(server), "channel": channel(server), "member": who, "context": 0}
    else:
        installed = {"0": "0"}
        place = {"channel": dm(int(account)), "user": who["user"], "context": 1}
    return place | {
        "id": str(number),
        "application_id": str(APPLICATION),
        "type": kind,
        "token": f"interaction-secret-{number}",
        "version": 1,
        "data": data,
        "authorizing_integration_owners": installed,
        "app_permissions": str(granted),
        "attachment_size_limit": LARGEST_FILE,
    }


def command(path, options, focused=None):
    """`path` is as typed, such as "mod log". A dict among the options is a file or a user."""
    name, _, subcommand = path.partition(" ")
    given, resolved = [], {}
    for option, value in options.items():
        if isinstance(value, dict):
            kind, table = (11, "attachments") if "filename" in value else (6, "users")
            resolved[table], value = {value["id"]: value}, value["id"]
        else:
            kind = _OPTION_TYPES[type(value)]
        given.append({"name": option, "type": kind, "value": value, "focused": option == focused})
    if subcommand:
        given = [{"name": subcommand, "type": 1, "options": given}]
    return {"id": "1", "name": name, "type": 1, "options": given, "resolved": resolved}


def menu(name, target):
    """A right-click on a user or a message."""
    kind, table = (2, "users") if "username" in target else (3, "messages")
    resolved = {table: {target["id"]: target}}
    return {"id": "1", "name": name, "type": kind, "target_id": target["id"], "resolved": resolved}


def submission(form, values):
    """A box that `values` does not name is sent as it was shown."""
    filled, files = [], {}
    for label in form["components"]:
        box = label["component"]
        value = values.get(box["custom_id"], box.get("value", box.get("default", "")))
        answer = {"type": box["type"], "custom_id": box["custom_id"], "value": value}
        if isinstance(value, dict):
            files[value["id"]] = answer.pop("value")
            answer["values"] = [value["id"]]
        filled.append({"type": label["type"], "component": answer})
    resolved = {"attachments": files}
    return {"custom_id": form["custom_id"], "components": filled, "resolved": resolved}


def reaction(account, posted, keycap):
    return {
        "user_id": str(account),
        "message_id": posted["id"],
        "channel_id": posted["channel_id"],
        "guild_id": str(SERVER),
        "emoji": {"id": None, "name": keycap},
        "type": 0,
        "burst": False,
    }
