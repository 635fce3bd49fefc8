"""How Discord says no, and the few measures that all of its limits are made of."""

from urllib.parse import urlsplit

UNKNOWN_CHANNEL, UNKNOWN_MESSAGE, UNKNOWN_EMOJI, UNKNOWN_WEBHOOK = 10003, 10008, 10014, 10015
UNKNOWN_INTERACTION, TOO_MANY_REACTIONS, TOO_MANY_COMMANDS = 10062, 30010, 30032
TOO_LARGE, ACKNOWLEDGED, TOO_MANY_FOLLOW_UPS = 40005, 40060, 40094
NO_ACCESS, NOT_IN_A_DM, NOT_THE_AUTHOR, EMPTY, CLOSED_DM = 50001, 50003, 50005, 50006, 50007
NOT_FOR_TEXT, NO_PERMISSION, WRONG_CHANNEL_TYPE, EXPIRED_TOKEN = 50008, 50013, 50024, 50027
INVALID, NO_HISTORY, HAS_A_THREAD = 50035, 160002, 160004


class Refusal(Exception):
    def __init__(self, status, code, reason):
        super().__init__(reason)
        self.status, self.code = status, code


def invalid(reason):
    return Refusal(400, INVALID, f"Invalid Form Body: {reason}")


def require(condition, reason):
    if not condition:
        raise invalid(reason)


def sized(what, value, most, least=0):
    """The length of a text or a list, which may be absent if it may be empty."""
    if not least <= (size := len(value or ())) <= most:
        raise invalid(f"{what} has a length of {size}, outside {least} to {most}")
    return size


def worded(what, text, most, least=0):
    """Discord trims such a text before it measures it."""
    return sized(what, text and text.strip(), most, least)


def within(what, number, least, most):
    if number is not None and not least <= number <= most:
        raise invalid(f"{what} is {number}, outside {least} to {most}")


def distinct(what, values):
    if len(values) != len(set(values)):
        raise invalid(f"{what} is repeated: {max(values, key=values.count)}")


def address(what, url, most, schemes=("http", "https")):
    sized(what, url, most, 1)
    parts = urlsplit(url)
    if parts.scheme not in schemes or not parts.netloc or len(url.split()) > 1:
        raise invalid(f"{what} is not a well-formed address: {url}")
