"""The log: one stream on stderr, from which tokens are struck out whoever wrote the line."""

import logging
import re
import sys
import threading

log = logging.getLogger(__name__)

# An interaction's token lets anyone post as the bot, and a failed request quotes its address.
# So would Last.fm's, which holds the operator's key.
_IN_AN_ADDRESS = re.compile(r"(/(?:interactions|webhooks)/\d+/|api_key=)[^/\s'\"?&]+")


class Redacting(logging.Formatter):
    """Works on the finished text, so that arguments and tracebacks are covered too."""

    def __init__(self, token: str) -> None:
        super().__init__("%(asctime)s %(levelname)-7s %(name)s: %(message)s", "%Y-%m-%d %H:%M:%S")
        self._token = token

    def format(self, record: logging.LogRecord) -> str:
        text = super().format(record).replace(self._token, "[token]")
        return _IN_AN_ADDRESS.sub(r"\1[token]", text)


def start_logging(token: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(Redacting(token))
    logging.basicConfig(level=logging.INFO, handlers=[handler])
    # It announces each attempt to log in, and a refusal should stand alone.
    logging.getLogger("discord.client").setLevel(logging.WARNING)
    logging.captureWarnings(capture=True)
    sys.excepthook = lambda _, error, __: _log_crash(error)
    threading.excepthook = lambda crash: _log_crash(crash.exc_value)


def _log_crash(error: BaseException | None) -> None:
    log.critical("An unexpected failure", exc_info=error)
