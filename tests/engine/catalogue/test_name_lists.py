from hypothesis import given
from hypothesis import strategies as st

from engine.catalogue.name_lists import bare, cut

NAMES = st.lists(
    st.sampled_from(["AC/DC", "!!!", "Band of Horses", "坂本龍一", "2Pac"]), min_size=1
)


@given(NAMES, st.sampled_from([",", " ; ", " and ", ", and ", " & ", "、"]), st.booleans())
def test_a_list_comes_apart_into_its_names(names, separator, numbered):
    line = cut("1. " * numbered + separator.join(names))
    assert [line.run(at) for at in range(len(line))] == names
    assert line.run(0, len(line)) == separator.join(names)


def test_small_talk_is_left_off():
    typed = ["I really like “Low”.", "also some Björk etc", "etc."]
    assert list(map(bare, typed)) == ["Low", "Björk", ""]
