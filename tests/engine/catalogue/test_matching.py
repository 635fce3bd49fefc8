import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.catalogue.item import Item
from engine.catalogue.matching import Naming
from engine.errors import RingoError
from tests.engine.catalogue.shop import Shop


def test_what_resolves_directly_is_matched_and_a_near_miss_is_not(shop):
    beatles, jibbs = shop.stock("The Beatles"), shop.stock("Jibbs")
    *same, gibbs = shop.place("beatles", "Beatles, The", "THE BEATLES", "Gibbs")
    assert same == [beatles] * 3
    assert gibbs is not jibbs
    assert shop.intake.drafts == [gibbs]


def test_a_program_that_writes_two_spellings_means_two_bands(shop):
    band = shop.stock("The Sound")
    assert shop.place("Sound", "The Sound") == [band, band]
    other, same = shop.place("Sound", "The Sound", consistent=True)
    assert (other.id, same) == (0, band)


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("there", [None, "", "Discogs 2"])
def test_a_numbered_artist_and_a_plain_one_stay_two(shop, order, there):
    if there is not None:
        shop.stock("Debut", shop.stock("Mirage", note=there))
    rows = [Naming("Mirage", "Debut"), Naming("Mirage", "Debut", note="Discogs 2")]
    plain, numbered = shop.place(*rows[::order])[::order]
    assert (plain.artist.note, numbered.artist.note) == ("", "Discogs 2")


def test_a_numbered_artist_is_the_famous_one_if_they_made_the_album(shop):
    album = shop.stock("Definitely Maybe", shop.stock("Oasis"))
    assert shop.place(Naming("Oasis", "Definitely Maybe", note="Discogs 2")) == [album]


def test_namesakes_are_told_apart_by_their_albums(shop):
    one = shop.stock("Tide", shop.stock("Ash", note="Irish"))
    other = shop.stock("Ember", shop.stock("Ash", note="Danish"))
    assert shop.place(Naming("Ash", "Tide"), Naming("Ash", "Ember")) == [one, other]
    [unclear] = shop.place("Ash")
    assert str(unclear) == "“Ash” could be Ash (Irish) or Ash (Danish)."


def test_choosing_the_better_known_namesake_is_owned_up_to(shop):
    shop.stock("Ash", note="Danish", fame=0.3)
    famous = shop.stock("Ash", note="Irish", fame=1)
    assert shop.place("Ash") == shop.intake.guesses == [famous]


def test_an_album_may_be_a_year_out_unless_it_is_self_titled(shop):
    artist = shop.stock("Seal")
    system, debut = shop.stock("System", artist, year=2007), shop.stock("Seal", artist, year=1991)
    near, second = shop.place(Naming("Seal", "System", 2008), Naming("Seal", "Seal", 1992))
    assert near is system and second is not debut
    near, exact = shop.place(Naming("Seal", "System", 2008), Naming("Seal", "System", 2007))
    assert near is not system and exact is system


def test_films_go_by_year_and_books_by_author(shop):
    fly = shop.stock("The Fly", domain="films", year=1986, note="David Cronenberg")
    old, dated, credited = shop.place(
        Naming("The Fly", year=1958),
        Naming("Fly, The (1986)"),
        Naming("The Fly", year=1986, note="Somebody Else"),
        domain="films",
    )
    assert dated is fly and not old.id and not credited.id
    book = shop.stock("Demons", domain="books", year=1872, note="Fyodor Dostoevsky")
    assert shop.place(Naming("Demons", year=1871, note="F. Dostoyevsky"), domain="books") == [book]
    assert shop.place(Naming("Demons", note="Anna Dostoevsky"), domain="books") != [book]


def test_a_strangers_artist_is_shared_by_name_but_not_by_alias_or_despite_a_note(shop):
    bare = shop.stock("Quiet Hours", confirmed=False)
    shop.stock("Loud Hours", confirmed=False, note="a private joke")
    shop.stock("Something rude", confirmed=False, aliases=("Late Hours",))
    quiet, loud, late = shop.place("quiet hours", "Loud Hours", "Late Hours")
    assert (quiet, loud.id, late.id) == (bare, 0, 0)


def test_a_row_that_cannot_be_placed_leaves_no_draft(shop):
    placed = shop.place(Naming("Fine", "x" * 400), Naming("\u200b"))
    assert all(isinstance(one, RingoError) for one in placed)
    assert not shop.intake.drafts


ROWS = st.lists(
    st.builds(
        Naming,
        st.sampled_from(["Ash", "ash", "The Ash", "Elm"]),
        st.sampled_from(["", "Ash", "Tide"]),
        st.sampled_from([None, 1990, 1991, 1995]),
        st.sampled_from(["", "Discogs 2", "Irish"]),
    ),
    max_size=7,
)


@given(before=ROWS, rows=ROWS, consistent=st.booleans())
def test_order_does_not_matter_and_a_second_time_finds_the_same(domains, before, rows, consistent):
    shop = Shop(domains)

    def place_and_save(rows):
        placed = shop.place(*rows, consistent=consistent)
        for draft in shop.intake.drafts:
            draft.confirmed = True
            shop.save(draft)
        return [item.id if isinstance(item, Item) else None for item in placed]

    def described(placed):
        return [(item.id, item.title.lower()) if isinstance(item, Item) else 0 for item in placed]

    place_and_save(before)
    backwards = shop.place(*rows[::-1], consistent=consistent)[::-1]
    assert described(shop.place(*rows, consistent=consistent)) == described(backwards)
    first = place_and_save(rows)
    assert place_and_save(rows) == first
    notes = {}
    for row, item in zip(rows, first, strict=True):
        assert item is None or notes.setdefault(item, row.note) == row.note
