"""The manual keeps up with the code, and its links lead somewhere."""

import re
from pathlib import Path
from urllib.parse import unquote

import pytest
from markdown_it import MarkdownIt

from bot.settings import Settings
from docs import reference

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
MARKDOWN = MarkdownIt().enable("table")


def targets(page):
    html = MARKDOWN.render(page.read_text("utf-8"))
    found = re.findall(r'<(?:a href|img src)="([^"]+)"', html)
    return [unquote(target) for target in found if "://" not in target]


def anchors(page):
    """As GitHub makes them from the headings."""
    html = MARKDOWN.render(page.read_text("utf-8"))
    headings = re.findall(r"<h\d>(.*?)</h\d>", html)
    return {re.sub(r"<.*?>|&\w+;|[^\w -]", "", one).lower().replace(" ", "-") for one in headings}


def resolves(page, target):
    path, _, anchor = target.partition("#")
    file = page.parent / path if path else page
    return file.exists() and (not anchor or anchor in anchors(file))


async def test_the_reference_is_up_to_date(data_folder):
    assert reference.PAGE.read_text("utf-8") == await reference.generate(data_folder), (
        f"docs/reference.md is out of date: run `{reference.REGENERATE}` and commit the result."
    )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_to_a_file_and_a_heading(page):
    assert [target for target in targets(page) if not resolves(page, target)] == []


def test_every_page_is_linked_from_the_readme():
    linked = {ROOT / target.partition("#")[0] for target in targets(ROOT / "README.md")}
    assert set(PAGES) - linked == {ROOT / "README.md"}


@pytest.mark.parametrize("file", ["docs/hosting.md", ".env.example"])
def test_every_setting_is_explained(file):
    text = (ROOT / file).read_text("utf-8")
    names = [
        field.validation_alias or f"RINGO_{name.upper()}"
        for name, field in Settings.model_fields.items()
    ]
    assert [name for name in names if name not in text] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_source_file_that_is_named_exists(page):
    named = re.findall(r"`((?:bot|cogs|engine|tests|bench)/[\w/.]*)`", page.read_text("utf-8"))
    assert [path for path in named if not (ROOT / path).exists()] == []
