"""Outsiders."""

from engine.service.core import Part


class Panels(Part):
    pass
