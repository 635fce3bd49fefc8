import unicodedata
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.catalogue.addresses import address_key, addresses_in, normalise
from engine.catalogue.names import fold, spellings, tidy
from engine.errors import RingoError
from engine.scale import Scale


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Björk", "BJORK"),
        ("MØ", "mo"),
        ("El\u2010P", "el-p"),
        ("Guns N’ Roses", "guns n' roses"),
        ("Royce da 5′9″", "Royce da 5'9\""),
        ("坂本 龍一", "坂本龍一"),
        ("ｺﾞﾑ", "ゴム"),
        ("Sơn Tùng", "Son  Tung"),
        ("Barış Manço", "BARIS MANCO"),
    ],
)
def test_one_name(one, other):
    assert fold(one) == fold(other)


@pytest.mark.parametrize(
    ("one", "other"),
    [("ゴム", "コム"), ("мой", "мои"), ("!!!", "+/-"), ("Baby Monster", "BABYMONSTER"), ("+", "÷")],
)
def test_two_names(one, other):
    assert fold(one) not in spellings(fold(other))


@given(st.text())
def test_a_stored_name_has_a_key_whatever_its_unicode_form(text):
    with suppress(RingoError):
        name = tidy(text)
        assert fold(name)
        assert "\n" not in name
        assert fold(unicodedata.normalize("NFD", name)) == fold(name)


@pytest.mark.parametrize(
    ("typed", "proper"),
    [
        ("Example.org", "https://example.org"),
        ("<HTTP://example.org:80/A/?b=2&utm_medium=x&a=1#part>", "http://example.org/A?a=1&b=2"),
        ("https://youtu.be/AbC?si=x", "https://www.youtube.com/watch?v=AbC"),
        ("https://bücher.example/#/page", "https://xn--bcher-kva.example#/page"),
        ("https://example.org:8443", "https://example.org:8443"),
    ],
)
def test_an_address_has_one_spelling(typed, proper):
    assert normalise(typed) == proper


@pytest.mark.parametrize(
    "typed", ["", "words", "ftp://example.org", "https://a:b@example.org", "https://[", "a.org/x y"]
)
def test_what_is_no_web_address_is_refused(typed):
    with pytest.raises(RingoError):
        normalise(typed)


@given(st.text("ab.:/?#&=%@[]() é\n", max_size=25))
def test_normalising_twice_changes_nothing(tail):
    for address in addresses_in(f"https://example.org{tail}"):
        assert address_key(normalise(address)) == address_key(address)


def test_links_are_found_in_running_text():
    text = "[a](https://a.org/x), https://b.org/Low_(band). ||https://www.a.org/x||"
    assert addresses_in(text) == ["https://a.org/x", "https://b.org/Low_(band)"]


@given(st.integers(10, 70))
def test_every_score_on_the_scale_can_be_typed_and_converted_back(tenths):
    seven, hundred = Scale(1, 7), Scale(0, 100)
    assert seven.parse(f"{tenths / 10:g}") == tenths / 10
    assert seven.convert(hundred.convert(tenths / 10, seven), hundred) == tenths / 10
