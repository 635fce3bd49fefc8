"""Ringo's face in Discord. A cog asks the service and shows the answer."""
