"""Web addresses as names: one spelling for each page. Nothing here opens one."""

import re
from urllib.parse import urlsplit

from engine.errors import RingoError

LONGEST_ADDRESS = 512  # what a link button holds

_TRACKING = re.compile(r"utm_\w+|fbclid|gclid|dclid|msclkid|igshid|igsh|mc_[ce]id|si|ref_src")
_HOST = re.compile(r"(?:[a-z0-9_-]+\.)+[a-z][a-z0-9-]+|(?:[0-9]{1,3}\.){3}[0-9]{1,3}")
_IN_TEXT = re.compile(r"https?://(?:[^\s<>()|\"`]|\([^\s<>()]*\))+", re.IGNORECASE)


def normalise(address: str) -> str:
    """The address without tracking, fragment, default port or trailing slash."""
    text = address.strip().strip("<>")
    refusal = RingoError(f"“{text[:60]}” is not a web address such as https://example.org/page.")
    try:
        parts = urlsplit(text if "://" in text else f"https://{text}")
        host = (parts.hostname or "").rstrip(".").encode("idna").decode()
        port = parts.port
    except ValueError as error:
        raise refusal from error
    spaced = not text.isprintable() or " " in text
    if parts.scheme not in ("http", "https") or not _HOST.fullmatch(host) or spaced:
        raise refusal
    if "@" in parts.netloc:
        raise RingoError("That address holds a user name or password, so Ringo will not keep it.")
    path = parts.path.rstrip("/")
    query = [p for p in parts.query.split("&") if p and not _TRACKING.fullmatch(p.split("=")[0])]
    if host == "youtu.be" and path:
        host, path, query = "www.youtube.com", "/watch", [f"v={path[1:]}", *query]
    if port not in (None, 80, 443):
        host = f"{host}:{port}"
    # Single-page sites keep the page itself in the fragment.
    page = f"#{parts.fragment}" if parts.fragment.startswith(("/", "!")) else ""
    query.sort(key=lambda pair: pair.split("=")[0])
    result = f"{parts.scheme}://{host}{path}{'?' if query else ''}{'&'.join(query)}{page}"
    if len(result) > LONGEST_ADDRESS:
        raise RingoError(f"A link holds up to {LONGEST_ADDRESS} characters.")
    return result


def address_key(address: str) -> str:
    """What identifies the page: http and https are one, with or without www."""
    return address.split("://", 1)[-1].removeprefix("www.")


def addresses_in(text: str) -> list[str]:
    """Each page that a message links to, once, in order."""
    found: dict[str, str] = {}
    for match in _IN_TEXT.finditer(text):
        try:
            address = normalise(match[0].rstrip(".,;:!?'*_~]"))
        except RingoError:
            continue
        found.setdefault(address_key(address), address)
    return list(found.values())
