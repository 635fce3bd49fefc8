"""Buttons, menus and layouts in a message, and the boxes of a form."""

from tests.bot.loopback.refusals import address, distinct, invalid, require, sized, within, worded

ROW, BUTTON, MENU, TEXT_BOX = 1, 2, 3, 4
SECTION, TEXT, THUMBNAIL, GALLERY, FILE, SEPARATOR, CONTAINER = 9, 10, 11, 12, 13, 14, 17
LABEL, UPLOAD, RADIOS, TICKS, TICK = 18, 19, 21, 22, 23
LINK_STYLE, PREMIUM_STYLE = 5, 6
# Of strings, users, roles, either of those, and channels.
_MENUS = {MENU, 5, 6, 7, 8}
_IN_A_ROW = {BUTTON, *_MENUS}
_IN_A_CONTAINER = {ROW, SECTION, TEXT, GALLERY, FILE, SEPARATOR}
_IN_A_LABEL = {TEXT_BOX, UPLOAD, RADIOS, TICKS, TICK, *_MENUS}


def check_rows(rows):
    sized("the list of rows", rows, 5)
    _check(rows, {ROW})


def check_layout(components):
    """A message with the IS_COMPONENTS_V2 flag."""
    parts = _check(components, {CONTAINER, *_IN_A_CONTAINER})
    sized("the list of all components", parts, 40)
    words = sum(len(part["content"]) for part in parts if part["type"] == TEXT)
    within("the text of a layout", words, 0, 4000)


def check_form(form):
    worded("a form's title", form.get("title"), 45, 1)
    sized("a form's custom id", form.get("custom_id"), 100, 1)
    sized("a form's list of components", form.get("components"), 5, 1)
    for part in _check(form["components"], {LABEL, TEXT, ROW}, in_a_row={TEXT_BOX}):
        require(not part.get("disabled"), "a form holds a disabled component")
        optional = part.get("required") is False
        require(optional or part.get("min_values") != 0, "a required box takes no values")


def _check(components, allowed, in_a_row=_IN_A_ROW):
    """Returns them with everything that they hold."""
    parts = []

    def visit(children, kinds):
        for part in children:
            if (kind := part.get("type")) not in kinds:
                raise invalid(f"a component of type {kind} cannot go there")
            parts.append(part)
            if check := _CHECKS.get(kind):
                check(part)
            if kind == ROW:
                visit(part["components"], in_a_row)
            elif kind == CONTAINER:
                visit(part["components"], _IN_A_CONTAINER)
            elif kind == SECTION:
                visit(part["components"], {TEXT})
                visit([part.get("accessory") or {}], {BUTTON, THUMBNAIL})
            elif kind == LABEL:
                visit([part.get("component") or {}], _IN_A_LABEL)

    visit(components, allowed)
    distinct("a custom id", [part["custom_id"] for part in parts if "custom_id" in part])
    distinct("a component's id", [part["id"] for part in parts if part.get("id")])
    return parts


def _custom_id(part):
    sized("a custom id", part.get("custom_id"), 100, 1)


def _row(row):
    if sized("a row", row.get("components"), 5, 1) > 1:
        buttons = all(part.get("type") == BUTTON for part in row["components"])
        require(buttons, "only buttons may share a row")


def _button(button):
    within("a button's style", style := button.get("style", 0), 1, 6)
    target = "url" if style == LINK_STYLE else "sku_id" if style == PREMIUM_STYLE else "custom_id"
    if [key for key in ("custom_id", "url", "sku_id") if key in button] != [target]:
        raise invalid(f"a button of style {style} takes a {target} and no other target")
    if style == PREMIUM_STYLE:
        require(not (button.get("label") or button.get("emoji")), "a premium button has a label")
        return
    worded("a button's label", button.get("label"), 80, 0 if button.get("emoji") else 1)
    if style == LINK_STYLE:
        address("a button's link", button["url"], 512, ("http", "https", "discord"))
    else:
        _custom_id(button)


def _menu(menu):
    _custom_id(menu)
    sized("a menu's placeholder", menu.get("placeholder"), 150)
    most = _bounds(menu, 25)
    if menu["type"] == MENU:
        options = _options(menu, 25, most)
        ticked = sum(1 for option in options if option.get("default"))
        within("the number of options ticked", ticked, 0, most)


def _bounds(part, ceiling):
    least, most = part.get("min_values", 1), part.get("max_values", 1)
    within("max_values", most, 1, ceiling)
    within("min_values", least, 0, most)
    return most


def _options(part, most, least):
    sized("a list of options", options := part.get("options"), most, least)
    for option in options:
        worded("an option's label", option.get("label"), 100, 1)
        sized("an option's value", option.get("value"), 100, 1)
        sized("an option's description", option.get("description"), 100)
    distinct("an option's value", [option["value"] for option in options])
    return options


def _text_box(box):
    _custom_id(box)
    within("a text box's style", box.get("style", 0), 1, 2)
    within("max_length", most := box.get("max_length", 4000), 1, 4000)
    within("min_length", box.get("min_length"), 0, most)
    sized("a text box's value", box.get("value"), most)
    sized("a text box's placeholder", box.get("placeholder"), 100)
    sized("a text box's label", box.get("label"), 45)


def _label(label):
    worded("a label", label.get("label"), 45, 1)
    sized("a label's description", label.get("description"), 100)


def _upload(upload):
    _custom_id(upload)
    _bounds(upload, 10)


def _radios(group):
    _custom_id(group)
    _options(group, 10, 2)


def _ticks(group):
    _custom_id(group)
    _bounds({"max_values": len(_options(group, 10, 1))} | group, 10)


def _picture(picture):
    url = picture.get("media", {}).get("url")
    address("a picture", url, 2048, ("http", "https", "attachment"))
    sized("a picture's description", picture.get("description"), 1024)


def _gallery(gallery):
    sized("a gallery", gallery.get("items"), 10, 1)
    for picture in gallery["items"]:
        _picture(picture)


_CHECKS = {
    ROW: _row,
    BUTTON: _button,
    **dict.fromkeys(_MENUS, _menu),
    TEXT_BOX: _text_box,
    SECTION: lambda part: sized("a section", part.get("components"), 3, 1),
    TEXT: lambda part: worded("a text display", part.get("content"), 4000, 1),
    THUMBNAIL: _picture,
    GALLERY: _gallery,
    FILE: lambda part: address("a file", part.get("file", {}).get("url"), 2048, ("attachment",)),
    SEPARATOR: lambda part: within("a separator's spacing", part.get("spacing"), 1, 2),
    CONTAINER: lambda part: sized("a container", part.get("components"), 40, 1),
    LABEL: _label,
    UPLOAD: _upload,
    RADIOS: _radios,
    TICKS: _ticks,
    TICK: _custom_id,
}
