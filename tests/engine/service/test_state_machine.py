"""Whatever members and the operator do, in any order, disk, memory and export agree with a model.

The model is one list of what was said. What stands is worked out from it afresh each time.
"""

import asyncio
import copy
import itertools
import shutil
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from engine import Ringo
from engine.service.posts import Post
from engine.service.ratings import Mark
from engine.store.maintenance.backups import back_up
from engine.store.maintenance.restore import restore
from tests.engine.installation import SERVER, Installation

ACCOUNTS, NAMES = (1, 2), ("Alder", "Birch", "Cedar")
accounts, names = st.sampled_from(ACCOUNTS), st.sampled_from(NAMES)
scores, words = st.integers(1, 7), st.sampled_from(["Fine.", "Dull.", "Superb."])
choices = st.integers(0, 50)


@dataclass
class Said:
    account: int
    name: str
    kind: str
    value: object
    # ("press", version), ("reaction", card, score) or ("import", number)
    source: tuple
    shared: bool = False
    undone: bool = False


@dataclass
class Model:
    said: list = field(default_factory=list)
    # By the action's number in the log.
    merges: dict = field(default_factory=dict)
    removals: dict = field(default_factory=dict)
    imports: set = field(default_factory=set)

    def survivor(self, name):
        step = dict(self.merges.values())
        return self.survivor(step[name]) if name in step else name

    def in_use(self, name):
        return self.survivor(name) not in self.removals.values()

    def say(self, account, name, kind, value, source, shared=False):
        survivor = self.survivor(name)
        stored = [survivor] if value else [n for n in NAMES if self.survivor(n) == survivor]
        self.said += [Said(account, one, kind, value, source, shared) for one in stored]

    def standing(self, account, name, kind):
        """Its place in the list, and what was said."""
        latest = {
            one.name: (place, one)
            for place, one in enumerate(self.said)
            if (one.account, one.kind, self.survivor(one.name)) == (account, kind, name)
            and not one.undone
        }
        return max(
            (pair for pair in latest.values() if pair[1].value),
            key=lambda pair: (
                pair[1].shared or pair[1].source[0] != "import" or kind != "review",
                pair[0],
            ),
            default=(-1, Said(account, name, kind, None, ())),
        )

    def opinions(self, account):
        found = {}
        for name in NAMES:
            (rated, score), (marked, mark), (_, review) = (
                self.standing(account, name, kind) for kind in ("score", "mark", "review")
            )
            opinion = score.value, mark.value if marked > rated else None, review.value
            if any(opinion):
                found[name] = opinion
        return found

    def drop(self, unwanted):
        self.said = [one for one in self.said if not unwanted(one)]


class Community(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder, self.runner = Path(tempfile.mkdtemp()), asyncio.Runner()
        self.run, self.clock = self.runner.run, itertools.count(1_800_000_000, 61)
        self.model, self.saved = Model(), None
        self.open()
        self.operator = self.run(self.home.operator())
        self.ids = {}
        for card, name in enumerate(NAMES):
            item = self.run(
                self.ringo.names.add(self.operator, self.home.music, f"{name} Test Band")
            )
            self.ids[name] = item.id
            self.run(self.ringo.posts.keep(Post(card, 1, SERVER, item.id)))
        self.names = {number: name for name, number in self.ids.items()}

    def open(self):
        self.ringo = self.run(Ringo.open(self.folder / "data", now=lambda: next(self.clock)))
        self.home = Installation(self.ringo)

    def teardown(self):
        self.run(self.ringo.close())
        self.runner.close()
        shutil.rmtree(self.folder)

    def viewer(self, account):
        return self.run(self.home.viewer(account))

    def item(self, name):
        return self.ringo.state.memory.catalogue.get(self.ids[name])

    def press(self, account, name, kind, value, act):
        assert bool(self.item(name)) == self.model.in_use(name)
        if item := self.item(name):
            version = self.run(act(self.viewer(account), item, value))
            self.model.say(account, name, kind, value, ("press", version), shared=True)

    @rule(account=accounts, name=names, score=st.none() | scores)
    def rate(self, account, name, score):
        self.press(account, name, "score", score, self.ringo.ratings.rate)

    @rule(account=accounts, name=names, mark=st.sampled_from([None, *Mark]))
    def mark(self, account, name, mark):
        self.press(account, name, "mark", mark, self.ringo.ratings.mark)

    @rule(account=accounts, name=names, text=st.just("") | words)
    def review(self, account, name, text):
        before = self.published()
        self.press(account, name, "review", text, self.ringo.reviews.write)
        self.note_withdrawals(before)

    @precondition(lambda self: any(one.source[0] == "press" for one in self.model.said))
    @rule(choice=choices)
    def undo_or_redo_a_press(self, choice):
        presses = [one for one in self.model.said if one.source[0] == "press"]
        press, before = presses[choice % len(presses)], self.published()
        change = self.ringo.history.redo if press.undone else self.ringo.history.undo
        self.run(change(self.viewer(press.account), press.source[1]))
        for one in [one for one in presses if one.source == press.source]:
            one.undone = change == self.ringo.history.undo
        self.note_withdrawals(before)

    @rule(account=accounts, name=names, score=st.integers(1, 2))
    def react_or_unreact(self, account, name, score):
        post, source = self.run(self.ringo.posts.get(NAMES.index(name))), ("reaction", name, score)
        if any((one.account, one.source) == (account, source) for one in self.model.said):
            self.run(self.ringo.posts.unreact(post, account, score))
            self.model.drop(lambda one: (one.account, one.source) == (account, source))
        else:
            self.run(self.ringo.posts.react(post, account, score))
            if self.model.in_use(name):
                self.model.say(account, name, "score", score, source)

    @rule(account=accounts, name=names, score=scores, text=st.just("") | words)
    def bring_a_file(self, account, name, score, text):
        model, survivor = self.model, self.model.survivor(name)
        plan = self.run(self.home.bring(account, f"music,{name} Test Band,,{score},,,,{text},,,"))
        assert bool(plan.problems) != model.in_use(name)
        if plan.problems:
            return
        (_, rating), (_, review) = (
            model.standing(account, survivor, k) for k in ("score", "review")
        )
        count, source = len(model.said), ("import", plan.upload)
        if rating.value != score:
            model.say(account, name, "score", score, source)
        if (
            text
            and text != review.value
            and not review.shared
            and review.source[:1] != ("restore",)
        ):
            model.say(account, name, "review", text, source)
        assert bool(plan.upload) == (len(model.said) > count)
        if plan.upload:
            model.imports.add((account, plan.upload))

    @precondition(lambda self: self.model.imports)
    @rule(choice=choices)
    def undo_an_import(self, choice):
        account, number = sorted(self.model.imports)[choice % len(self.model.imports)]
        self.run(self.ringo.imports.undo(self.viewer(account), number))
        self.model.imports.remove((account, number))
        self.model.drop(lambda one: one.source == ("import", number))

    @rule(duplicate=names, survivor=names)
    def merge(self, duplicate, survivor):
        pair = tuple(map(self.model.survivor, (duplicate, survivor)))
        if pair[0] != pair[1] and all(map(self.model.in_use, pair)):
            action = self.run(self.ringo.curation.merge(self.operator, *map(self.item, pair)))
            self.model.merges[action] = pair

    @precondition(lambda self: not self.model.removals)
    @rule(name=names)
    def remove(self, name):
        action = self.run(self.ringo.curation.remove(self.operator, self.item(name)))
        self.model.removals[action] = self.model.survivor(name)

    @precondition(lambda self: self.model.merges or self.model.removals)
    @rule(choice=choices)
    def undo_an_action(self, choice):
        actions = [*self.model.merges, *self.model.removals]
        self.run(
            self.ringo.moderation.undo(self.operator, action := actions[choice % len(actions)])
        )
        for undone in (self.model.merges, self.model.removals):
            undone.pop(action, None)

    @rule(account=accounts)
    def erase(self, account):
        self.run(self.ringo.erasure.forget(self.viewer(account)))
        for model in filter(None, (self.model, self.saved)):
            model.drop(lambda one: one.account == account)
            model.imports = {one for one in model.imports if one[0] != account}

    @rule()
    def back_up(self):
        back_up(self.home.database, self.folder / "backup.db")
        self.saved = copy.deepcopy(self.model)

    @precondition(lambda self: self.saved)
    @rule()
    def restore(self):
        restore(self.home.database, self.folder / "backup.db", next(self.clock))
        self.run(self.ringo.upkeep())
        self.model = copy.deepcopy(self.saved)

    @rule()
    def restart(self):
        self.run(self.ringo.close())
        self.open()

    @rule()
    def refit(self):
        self.run(self.ringo.refit())

    def published(self):
        standing = (self.model.standing(a, n, "review")[1] for a in ACCOUNTS for n in NAMES)
        return [one for one in standing if one.value and one.shared]

    def note_withdrawals(self, before):
        """A backup's review is deleted if its author deleted it, or private if rewritten."""
        for old in before if self.saved else ():
            now = self.model.standing(old.account, self.model.survivor(old.name), "review")[1]
            kept = self.saved.standing(old.account, self.saved.survivor(old.name), "review")[1]
            if kept.value and kept.shared and not (now.shared and now.value == old.value):
                self.saved.say(
                    old.account, old.name, "review", now.value and kept.value, ("restore",)
                )

    @invariant()
    def everything_agrees(self):
        for account in ACCOUNTS:
            expected, viewer = self.model.opinions(account), self.viewer(account)
            exported = {
                row["name"].split()[0]: (
                    float(row["score"]) if row["score"] else None,
                    row["mark"] or None,
                    row["review"] or None,
                )
                for row in self.run(self.home.exported(account))
            }
            assert exported == expected
            rated = {name: opinion[0] for name, opinion in expected.items() if opinion[0]}
            on_disk = self.home.rows(
                "SELECT item, tenths FROM ratings WHERE member = ?", viewer.member
            )
            assert {self.names[item]: tenths / 10 for item, tenths in on_disk} == rated
            in_use = {
                self.ids[name]: score for name, score in rated.items() if self.model.in_use(name)
            }
            assert self.run(self.ringo.ratings.scores(viewer, self.home.music)) == in_use
            assert self.run(self.tallied(viewer)) == in_use

    async def tallied(self, viewer):
        sight = self.ringo.ratings.visibility.sight(viewer)
        usable = await self.ringo.state.models.ask("music", lambda m: m.tallies.usable(sight))
        own = usable.members == viewer.member
        return dict(zip(usable.items[own].tolist(), usable.tenths[own] / 10, strict=True))


@pytest.fixture(autouse=True)
def _empty_catalogue(monkeypatch, tmp_path):
    monkeypatch.setattr("engine.atlas.atlas.SHIPPED", tmp_path)


def run_machine(examples):
    limits = settings(
        max_examples=examples, stateful_step_count=40, suppress_health_check=list(HealthCheck)
    )
    run_state_machine_as_test(Community, settings=limits)


def test_everything_agrees_with_a_plain_model():
    run_machine(2)


@pytest.mark.slow
def test_everything_agrees_over_many_more_runs():
    run_machine(60)
