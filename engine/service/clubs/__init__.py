"""A channel's pick of the week: its meetings, nominations and verdicts."""
