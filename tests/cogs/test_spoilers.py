import re

from hypothesis import given
from hypothesis import strategies as st

from cogs.ui.text import clip, excerpt, pages, quoted, size, unspoilt

words = st.text("ab \n*\\😀", max_size=30)
secrets = st.text("XX \n*\\😀", min_size=1, max_size=60)
reviews = st.lists(st.tuples(words, secrets), max_size=4).map(
    lambda parts: "".join(f"{shown}||X{hidden}||" for shown, hidden in parts)
)


def in_clear(markup):
    """What Discord shows before a spoiler is pressed."""
    return re.sub(r"\\.|\|\|.+?\|\|", "", markup, flags=re.DOTALL)


@given(reviews, st.integers(24, 120))
def test_no_cut_shows_a_spoiler(review, limit):
    parts = pages(review, limit)
    for shown in (excerpt(review, limit), clip(quoted(review, 2 * limit), limit), *parts):
        assert "X" not in in_clear(shown)
        assert size(shown) <= limit
    assert "".join(parts).count("X") == review.count("X")
    assert "X" not in unspoilt(review)


def test_a_lone_pair_of_bars_is_text():
    assert excerpt("a || *b*", 50) == r"a \|\| \*b\*"


async def test_a_typed_spoiler_is_hidden_on_cards_and_in_menus(server, me):
    await me.run("rate", name="Queen", review="Fine. ||" + "Twist " * 600 + "||")
    reader = server.member("reader")
    card = await reader.run("rate", name="Queen")
    for shown in (card, await reader.press(card, "All reviews")):
        assert "Fine. ||Twist" in shown
        assert "Twist" not in in_clear(shown.text)
    await me.run("rate", name="Queen", review="Second thoughts.")
    history = await me.press(await me.run("rate", name="Queen"), "History")
    assert "[spoiler]" in str(history.options)
    assert "Twist" not in history.text + str(history.options)
