"""Each limit takes what is just within it, and refuses what is just beyond."""

from itertools import count

import pytest

from tests.bot.loopback.channels import Channels
from tests.bot.loopback.limits.commands import check_choices, check_commands
from tests.bot.loopback.limits.components import check_form
from tests.bot.loopback.limits.messages import LAYOUT, SILENT
from tests.bot.loopback.payloads import EPHEMERAL, SERVER, channel_of
from tests.bot.loopback.refusals import Refusal

URL, MIB = "https://example.org/", 2**20
_names = count()


def x(length):
    return "x" * length


def many(make, number):
    return [make() for _ in range(number)]


def part(kind, **fields):
    return {"type": kind, "custom_id": f"id{next(_names)}"} | fields


def button(**fields):
    return part(2, style=1, label="Go") | fields


def link(url):
    return {"type": 2, "style": 5, "label": "Go", "url": url}


def option(**fields):
    return {"label": "One", "value": f"v{next(_names)}"} | fields


def menu(**fields):
    return part(3, options=[option()]) | fields


def row(*parts):
    return {"type": 1, "components": list(parts)}


def text(length=1):
    return {"type": 10, "content": x(length)}


def picture(**fields):
    return {"media": {"url": URL}} | fields


def section(*parts, accessory=None):
    return {"type": 9, "components": list(parts), "accessory": accessory or button()}


def container(*parts):
    return {"type": 17, "components": list(parts)}


def box(**fields):
    return part(4, style=1) | fields


def label(holding=None, **fields):
    return {"type": 18, "label": "Name", "component": holding or box()} | fields


def field(**fields):
    return {"name": "A", "value": "B"} | fields


def named(kind=3, **fields):
    return {"type": kind, "name": f"n{next(_names)}", "description": "What"} | fields


def choice(**fields):
    return {"name": "A", "value": "a"} | fields


def send(**sent):
    return Channels(count()).send(channel_of(SERVER), {"content": "Hello"} | sent)


def embed(**fields):
    return send(embeds=[{"title": "A"} | fields])


def in_a_row(*parts):
    return send(components=[row(*parts)])


def layout(*parts, content=""):
    return send(content=content, flags=LAYOUT, components=list(parts))


def form(*parts, **fields):
    check_form({"title": "A", "custom_id": "a", "components": list(parts) or [label()]} | fields)


def register(*commands):
    check_commands(commands, ["0"])


def command(*options, **fields):
    register(named(1, options=list(options)) | fields)


def long_command(length):
    """Three options with 2,502 characters each, and a fourth that makes up the rest."""

    def holding(name, words):
        sizes = [100] * (words // 100) + [words % 100]
        choices = [choice(name=x(size), value="") for size in sizes if size]
        return named(name=name, description="d", choices=choices)

    options = [holding(name, 2500) for name in "abc"]
    command(*options, holding("d", length - 3 * 2502 - 4), name="n", description="d")


# How to try it with a number, the last number that is taken, and the first that is not.
BOUNDS = {
    "content": (lambda n: send(content=x(n)), 2000, 2001),
    "empty message": (lambda n: send(content=x(n) + " "), 1, 0),
    "nonce": (lambda n: send(nonce=x(n)), 25, 26),
    "mentions": (lambda n: send(allowed_mentions={"users": [1] * n}), 100, 101),
    "files": (lambda n: send(files=[("a", 1)] * n), 10, 11),
    "file size": (lambda n: send(files=[("a", n)]), 10 * MIB, 10 * MIB + 1),
    "all files": (lambda n: send(files=[("a", 10 * MIB)] * 2 + [("b", n)]), 5 * MIB, 5 * MIB + 1),
    "alt text": (lambda n: send(attachments=[{"description": x(n)}]), 1024, 1025),
    "embeds": (lambda n: send(embeds=[{"title": "A"}] * n), 10, 11),
    "all embeds": (lambda n: send(embeds=[{"description": x(k)} for k in (3000, n)]), 3000, 3001),
    "empty embed": (lambda n: embed(title=x(n)), 1, 0),
    "title": (lambda n: embed(title=f" {x(n)} "), 256, 257),
    "description": (lambda n: embed(description=x(n)), 4096, 4097),
    "footer": (lambda n: embed(footer={"text": x(n)}), 2048, 2049),
    "author": (lambda n: embed(author={"name": x(n)}), 256, 257),
    "colour": (lambda n: embed(color=n), 2**24 - 1, 2**24),
    "fields": (lambda n: embed(fields=many(field, n)), 25, 26),
    "field name": (lambda n: embed(fields=[field(name=x(n))]), 256, 257),
    "field value": (lambda n: embed(fields=[field(value=x(n))]), 1024, 1025),
    "blank field": (lambda n: embed(fields=[field(value=x(n) + "\n")]), 1, 0),
    "rows": (lambda n: send(components=[row(button()) for _ in range(n)]), 5, 6),
    "buttons": (lambda n: in_a_row(*many(button, n)), 5, 6),
    "empty row": (lambda n: in_a_row(*many(button, n)), 1, 0),
    "menus in a row": (lambda n: in_a_row(*many(menu, n)), 1, 2),
    "style": (lambda n: in_a_row(button(style=n)), 1, 0),
    "button label": (lambda n: in_a_row(button(label=x(n))), 80, 81),
    "blank button": (lambda n: in_a_row(button(label=x(n))), 1, 0),
    "button id": (lambda n: in_a_row(button(custom_id=x(n))), 100, 101),
    "link": (lambda n: in_a_row(link(URL.ljust(n, "x"))), 512, 513),
    "menu id": (lambda n: in_a_row(menu(custom_id=x(n))), 100, 101),
    "placeholder": (lambda n: in_a_row(menu(placeholder=x(n))), 150, 151),
    "options": (lambda n: in_a_row(menu(options=many(option, n))), 25, 26),
    "no options": (lambda n: in_a_row(menu(options=many(option, n))), 1, 0),
    "choosing more than there are": (lambda n: in_a_row(menu(max_values=n)), 1, 2),
    "most chosen": (lambda n: in_a_row(part(5, max_values=n)), 25, 26),
    "fewest chosen": (lambda n: in_a_row(menu(min_values=n)), 1, 2),
    "ticked": (lambda n: in_a_row(menu(options=many(lambda: option(default=True), n))), 1, 2),
    "option label": (lambda n: in_a_row(menu(options=[option(label=x(n))])), 100, 101),
    "option value": (lambda n: in_a_row(menu(options=[option(value=x(n))])), 100, 101),
    "option text": (lambda n: in_a_row(menu(options=[option(description=x(n))])), 100, 101),
    "layout": (lambda n: layout(container(*many(text, n - 1))), 40, 41),
    "layout's text": (lambda n: layout(text(2000), text(n)), 2000, 2001),
    "layout with content": (lambda n: layout(text(), content=x(n)), 0, 1),
    "blank text": (lambda n: layout(text(n)), 1, 0),
    "empty container": (lambda n: layout(container(*many(text, n))), 1, 0),
    "section": (lambda n: layout(section(*many(text, n))), 3, 4),
    "gallery": (lambda n: layout({"type": 12, "items": many(picture, n)}), 10, 11),
    "caption": (lambda n: layout({"type": 12, "items": [picture(description=x(n))]}), 1024, 1025),
    "spacing": (lambda n: layout({"type": 14, "spacing": n}), 2, 3),
    "form title": (lambda n: form(title=x(n)), 45, 46),
    "form id": (lambda n: form(custom_id=x(n)), 100, 101),
    "boxes": (lambda n: form(*many(label, n)), 5, 6),
    "no boxes": (lambda n: form(components=many(label, n)), 1, 0),
    "label": (lambda n: form(label(label=x(n))), 45, 46),
    "hint": (lambda n: form(label(description=x(n))), 100, 101),
    "box style": (lambda n: form(label(box(style=n))), 2, 3),
    "box length": (lambda n: form(label(box(max_length=n))), 4000, 4001),
    "box's least": (lambda n: form(label(box(max_length=9, min_length=n))), 9, 10),
    "box value": (lambda n: form(label(box(max_length=9, value=x(n)))), 9, 10),
    "box placeholder": (lambda n: form(label(box(placeholder=x(n)))), 100, 101),
    "box's own label": (lambda n: form(row(box(label=x(n)))), 45, 46),
    "uploads": (lambda n: form(label(part(19, max_values=n))), 10, 11),
    "required upload": (lambda n: form(label(part(19, min_values=n))), 1, 0),
    "radios": (lambda n: form(label(part(21, options=many(option, n)))), 10, 11),
    "one radio": (lambda n: form(label(part(21, options=many(option, n)))), 2, 1),
    "ticks": (lambda n: form(label(part(22, options=many(option, n)))), 10, 11),
    "tick id": (lambda n: form(label(part(23, custom_id=x(n)))), 100, 101),
    "choices": (lambda n: check_choices(many(choice, n)), 25, 26),
    "choice name": (lambda n: check_choices([choice(name=x(n))]), 100, 101),
    "blank choice": (lambda n: check_choices([choice(name=x(n))]), 1, 0),
    "choice value": (lambda n: check_choices([choice(value=x(n))]), 100, 101),
    "commands": (lambda n: register(*many(lambda: named(1), n)), 100, 101),
    "right-clicks": (lambda n: register(*many(lambda: named(2, description=""), n)), 15, 16),
    "right-click name": (lambda n: register({"type": 3, "name": x(n)}), 32, 33),
    "command name": (lambda n: command(name=x(n)), 32, 33),
    "command text": (lambda n: command(description=x(n)), 100, 101),
    "undescribed option": (lambda n: command(named(description=x(n))), 1, 0),
    "command options": (lambda n: command(*many(named, n)), 25, 26),
    "fixed choices": (lambda n: command(named(choices=many(choice, n))), 25, 26),
    "option's most": (lambda n: command(named(max_length=n)), 6000, 6001),
    "option's least": (lambda n: command(named(min_length=n)), 6000, 6001),
    "whole command": (long_command, 8000, 8001),
    "context": (lambda n: command(contexts=[n]), 2, 3),
    "install": (lambda n: command(integration_types=[n]), 0, 1),
}
# How to try it, what is taken, and what is not.
SHAPES = {
    "flags": (lambda v: send(flags=v), SILENT, EPHEMERAL),
    "parsed": (lambda v: send(allowed_mentions={"parse": [v], "users": [1]}), "roles", "users"),
    "embed link": (lambda v: embed(url=v), URL, "example.org"),
    "picture": (lambda v: embed(thumbnail={"url": v}), URL, "ftp://example.org"),
    "attached picture": (
        lambda v: send(files=[("a.png", 1)], embeds=[{"image": {"url": f"attachment://{v}"}}]),
        "a.png",
        "b.png",
    ),
    "spaced link": (lambda v: in_a_row(link(URL + v)), "a%20b", "a b"),
    "link with an id": (lambda v: in_a_row(link(URL) | v), {}, {"custom_id": "a"}),
    "premium": (lambda v: in_a_row({"type": 2, "style": 6, "sku_id": 1, "label": v}), "", "Buy"),
    "repeated id": (lambda v: send(components=[row(button(custom_id=c)) for c in v]), "ab", "aa"),
    "repeated number": (lambda v: in_a_row(button(id=1), button(id=v)), 2, 1),
    "repeated value": (lambda v: in_a_row(menu(options=[option(value=c) for c in v])), "ab", "aa"),
    "layout with no flag": (lambda v: send(components=[v]), row(button()), text()),
    "box in a message": (in_a_row, button(), box()),
    "bare button": (layout, row(button()), button()),
    "nested container": (lambda v: layout(container(v)), text(), container(text())),
    "section's parts": (lambda v: layout(section(v)), text(), button()),
    "accessory": (lambda v: layout(section(text(), accessory=v)), picture(type=11), menu()),
    "file": (lambda v: layout({"type": 13, "file": {"url": v}}), "attachment://a.txt", URL),
    "button on a form": (lambda v: form(label(v)), menu(), button()),
    "disabled": (lambda v: form(label(menu(disabled=v))), False, True),
    "repeated box": (lambda v: form(*(label(box(custom_id=c)) for c in v)), "ab", "aa"),
    "capital": (lambda v: command(name=v), "rate", "Rate"),
    "punctuation": (lambda v: command(name=v), "é-_1", "?"),
    "repeated command": (lambda v: register(*(named(1, name=c) for c in v)), "ab", "aa"),
    "repeated option": (lambda v: command(*(named(name=c) for c in v)), "ab", "aa"),
    "described right-click": (lambda v: register(named(2, description=v)), "", "What"),
    "required last": (lambda v: command(named(), named(required=v)), False, True),
    "choices of a user": (lambda v: command(named(v, choices=[choice()])), 3, 6),
    "both": (lambda v: command(named(choices=[choice()], autocomplete=v)), False, True),
    "beside a subcommand": (lambda v: command(named(1), named(v)), 2, 3),
    "within a subcommand": (lambda v: command(named(1, options=[named(v)])), 3, 1),
    "within a group": (lambda v: command(named(2, options=[named(v)])), 1, 2),
}
CASES = BOUNDS | SHAPES


@pytest.mark.parametrize("name", CASES)
def test_a_limit_lies_between(name):
    attempt, taken, refused = CASES[name]
    attempt(taken)
    with pytest.raises(Refusal):
        attempt(refused)
