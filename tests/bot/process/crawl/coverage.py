"""Which routes have been followed to an answer, out of all that the cogs have."""

import ast
import inspect
from dataclasses import replace
from pathlib import Path

import cogs
from cogs.framework.actions import ACTIONS
from cogs.framework.request import Request

_COGS = Path(cogs.__file__).parent


class Coverage:
    """A route names an action, or a step that one call of `Request.later` keeps in memory."""

    def __init__(self, monkeypatch):
        self.actions, self.steps = set(ACTIONS), set(_calls_of_later())
        self.reached = set()
        # By a step's token, the calls that led to its being kept.
        self.origins = {}
        for name, action in ACTIONS.items():
            watched = replace(action, handler=self._watching(name, action.handler))
            monkeypatch.setitem(ACTIONS, name, watched)
        keep = Request.later

        def later(request, screen, **options):
            caller = inspect.currentframe().f_back
            route = keep(request, self._watching(_place(caller), screen), **options)
            self.origins[route.partition("|")[2]] = _place(caller), _place(caller.f_back)
            return route

        monkeypatch.setattr(Request, "later", later)

    @property
    def missed(self):
        return sorted((self.actions | self.steps) - self.reached)

    def _watching(self, name, handler):
        async def watched(*arguments):
            card = await handler(*arguments)
            self.reached.add(name)
            return card

        return watched


def _place(frame):
    return f"{frame.f_code.co_filename}:{frame.f_lineno}"


def _calls_of_later():
    for path in _COGS.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Call) and getattr(node.func, "attr", "") == "later":
                yield f"{path}:{node.func.end_lineno}"
