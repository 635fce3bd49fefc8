"""Discord's JSON objects, with the fields that discord.py reads."""

APPLICATION, OWNER = 900_001, 900_002
# Discord gives a server to shard (id >> 22) % shards, so two shards get one each.
SERVER, OTHER_SERVER = 2 << 22, 3 << 22
EVERYTHING = str(2**46 - 1)
EPHEMERAL = 64
_LONG_AGO = "2020-01-01T00:00:00+00:00"
_OPTION_TYPES = {str: 3, int: 4, bool: 5}


def channel_of(server):
    return server + 1


def user(account):
    return {
        "id": str(account),
        "username": "Ringo" if account == APPLICATION else f"member{account}",
        "discriminator": "0",
        "avatar": None,
        "bot": account == APPLICATION,
    }


def member(account):
    return {
        "user": user(account),
        "roles": [],
        "joined_at": _LONG_AGO,
        "flags": 0,
        "permissions": EVERYTHING if account == OWNER else "0",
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


def channel(server):
    return {"id": str(channel_of(server)), "type": 0, "name": "music", "position": 0}


def guild(server):
    return {
        "id": str(server),
        "name": "Listeners",
        "unavailable": False,
        "owner_id": str(OWNER),
        "member_count": 2,
        "roles": [{"id": str(server), "name": "@everyone", "permissions": EVERYTHING}],
        "channels": [channel(server)],
        "members": [member(APPLICATION)],
    }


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
        "flags": sent.get("flags") or 0,
    }


def interaction(number, kind, account, server, data):
    return {
        "id": str(number),
        "application_id": str(APPLICATION),
        "type": kind,
        "token": f"interaction-secret-{number}",
        "version": 1,
        "data": data,
        "guild_id": str(server),
        "channel": channel(server),
        "member": member(account),
        "context": 0,
        "authorizing_integration_owners": {"0": str(server)},
        "app_permissions": EVERYTHING,
        "attachment_size_limit": 10 * 2**20,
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
