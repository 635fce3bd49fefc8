"""One interaction, and the order in which Discord lets it be answered."""

import asyncio
import json
from dataclasses import dataclass, field

from tests.bot.loopback import payloads, refusals
from tests.bot.loopback.limits import messages
from tests.bot.loopback.limits.commands import check_choices
from tests.bot.loopback.limits.components import check_form
from tests.bot.loopback.payloads import EPHEMERAL
from tests.bot.loopback.refusals import Refusal, invalid, require

COMMAND, PRESS, AUTOCOMPLETE, SUBMISSION = 2, 3, 4, 5
MESSAGE, THINKING, UPDATE_LATER, UPDATE, CHOICES, FORM = 4, 5, 6, 7, 8, 9
_RESPONSES = {
    COMMAND: {MESSAGE, THINKING, FORM},
    PRESS: {MESSAGE, THINKING, UPDATE_LATER, UPDATE, FORM},
    AUTOCOMPLETE: {CHOICES},
    SUBMISSION: {MESSAGE, THINKING, UPDATE_LATER, UPDATE},
}
ORIGINAL = "@original"
# Seconds to acknowledge it, and for which its token then works.
DEADLINE, LIFETIME = 3, 900


@dataclass
class Answer:
    """What the member ends up seeing: a message, a form or autocomplete's choices."""

    shown: dict
    deferred: bool
    # None in a DM.
    server: int | None = payloads.SERVER
    # The message whose button opened this form.
    source: dict | None = None
    # Every message of the reply by its id, including those that come after the answer.
    messages: dict = field(default_factory=dict)

    @property
    def text(self):
        return json.dumps(self.shown, ensure_ascii=False)

    def route(self, label):
        buttons = (button for row in self.shown["components"] for button in row["components"])
        return next(button["custom_id"] for button in buttons if button.get("label") == label)


class Interaction:
    def __init__(self, event, server, channels, clock):
        self.answered = asyncio.get_running_loop().create_future()
        self.deferred = False
        self._kind, self._source = event["type"], event.get("message")
        self._number, self._channel = event["id"], int(event["channel"]["id"])
        self._server, self._channels = server, channels
        self._clock, self._began = clock, clock()
        self._acknowledged = False
        self._messages, self._original = {}, None
        # Where only the member has installed the app.
        visiting = "0" not in event["authorizing_integration_owners"]
        self._follow_ups_left = 5 if visiting else float("inf")

    def respond(self, kind, data):
        """Returns Discord's receipt."""
        if self._acknowledged:
            raise Refusal(400, refusals.ACKNOWLEDGED, "Interaction has already been acknowledged")
        if self._clock() - self._began > DEADLINE:
            raise Refusal(404, refusals.UNKNOWN_INTERACTION, "Unknown interaction")
        updating = kind in (UPDATE, UPDATE_LATER)
        if kind not in _RESPONSES[self._kind] or (updating and not self._source):
            raise invalid(f"an interaction of type {self._kind} takes no response of type {kind}")
        receipt = {"interaction": {"id": self._number}, "resource": {"type": kind}}
        if kind in (FORM, CHOICES):
            check_form(data) if kind == FORM else check_choices(data.get("choices"))
            self._settle(data)
        elif kind in (THINKING, UPDATE_LATER):
            flags = data.get("flags") or 0
            require(not flags & ~EPHEMERAL, "a deferral can only be flagged ephemeral")
            waiting = payloads.message(self._number, self._channel, {"flags": flags})
            self._original = self._note(self._source if updating else waiting)["id"]
            self.deferred = True
        else:
            message = (
                self._channels.change(self._source, data)
                if updating
                else self._channels.create(self._channel, data, messages.IN_A_REPLY)
            )
            receipt["resource"]["message"] = self._note(message)
            receipt["interaction"]["response_message_id"] = self._original = message["id"]
            self._settle(message)
        self._acknowledged = True
        return receipt

    def follow_up(self, sent):
        self._check_token()
        if not self._follow_ups_left:
            raise Refusal(400, refusals.TOO_MANY_FOLLOW_UPS, "Too many follow-up messages")
        message = self._channels.create(self._channel, sent, messages.IN_A_REPLY)
        self._follow_ups_left -= 1
        return self._show(message)

    def edit(self, number, sent):
        return self._show(self._channels.change(self._find(number), sent))

    def delete(self, number):
        number = self._find(number)["id"]
        del self._messages[number]
        self._channels.messages.pop(number, None)

    def _find(self, number):
        self._check_token()
        if not (message := self._messages.get(self._original if number == ORIGINAL else number)):
            raise Refusal(404, refusals.UNKNOWN_MESSAGE, "Unknown Message")
        return message

    def _check_token(self):
        if not self._acknowledged or self._kind == AUTOCOMPLETE:
            raise Refusal(404, refusals.UNKNOWN_WEBHOOK, "Unknown Webhook")
        if self._clock() - self._began > LIFETIME:
            raise Refusal(401, refusals.EXPIRED_TOKEN, "Invalid Webhook Token")

    def _note(self, message):
        self._messages[message["id"]] = message
        return message

    def _show(self, message):
        # "…" and a long job's word of progress come before the answer.
        words = message["embeds"][0].get("description", "") if message["embeds"] else "…"
        self._note(message)
        if not words.endswith("…") or message["components"]:
            self._settle(message)
        return message

    def _settle(self, shown):
        if not self.answered.done():
            answer = Answer(shown, self.deferred, self._server, self._source, self._messages)
            self.answered.set_result(answer)
