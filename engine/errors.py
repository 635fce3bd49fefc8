"""Failures that a member or an operator can act on."""


class RingoError(Exception):
    """Its message is one plain sentence, shown as it is; nothing has changed."""


class NotAllowed(RingoError):
    """The person asking lacks the standing, or has been blocked."""
