import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.errors import RingoError
from engine.files.typed import entered_score
from engine.scale import Scale

MUSIC = Scale(1, 7)


@pytest.mark.parametrize(
    ("typed", "music", "films", "books"),
    [
        ("8/10", 5.7, 8, 4.1),
        ("8 out of 10", 5.7, 8, 4.1),
        ("0/10", 1, 1, 1),
        ("6/7", 6, 8.5, 4.3),
        ("50%", 4, 5.5, 3),
        ("★★★½", 5, 7, 3.5),
        ("★★★½☆", 5, 7, 3.5),
        ("⭐\ufe0f" * 5, 7, 10, 5),
        ("3.5 stars", 5, 7, 3.5),
        ("½", 1, 1, 1),
        ("4½", 4.5, 4.5, 4.5),
        ("0", None, None, None),
    ],
)
def test_a_typed_score_lands_on_each_scale(typed, music, films, books):
    assert [entered_score(typed, Scale(1, top)) for top in (7, 10, 5)] == [music, films, books]


@pytest.mark.parametrize("typed", ["5/6", "11/10", "120%", "-1/10", "★" * 6, "3/0", "8/10/20", "8"])
def test_what_is_unclear_or_off_its_scale_is_refused(typed):
    with pytest.raises(RingoError, match="is not a score"):
        entered_score(typed, MUSIC)


@given(st.lists(st.sampled_from([*"01578/%.½★☆* -e", "10", "stars"]), max_size=5).map("".join))
def test_anything_typed_is_a_score_on_the_scale_or_refused(typed):
    try:
        score = entered_score(typed, MUSIC)
    except RingoError as refusal:
        assert "is not a score" in str(refusal)
    else:
        assert score is None or (score in MUSIC and score == round(score, 1))
