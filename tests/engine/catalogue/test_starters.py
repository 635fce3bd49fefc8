import csv
from collections import Counter

import pytest

from engine.catalogue.names import fold, tidy
from engine.catalogue.starter_lists import starter_items


@pytest.mark.parametrize(("domain", "fewest"), [("music", 800), ("films", 500), ("books", 200)])
def test_a_list_is_long_tidy_and_free_of_duplicates(domain, fewest):
    items = starter_items(domain)
    assert sum(not item.artist for item in items) >= fewest
    assert all(item.styles and item.name == tidy(item.name) for item in items)
    assert max(Counter(fold(item.title) for item in items).values()) == 1
    # One menu must hold them all.
    assert len({genre for item in items for genre in item.genres}) <= 25


def test_at_least_800_artists_have_one_to_three_albums():
    albums = Counter(item.artist for item in starter_items("music") if item.artist)
    assert len(albums) >= 800
    assert max(albums.values()) <= 3


def test_album_years_agree_with_the_reference(shared):
    with (shared / "data" / "albums-reference.csv").open(encoding="utf-8") as file:
        years = {(fold(r["artist"]), fold(r["album"])): r["year"] for r in csv.DictReader(file)}
    agreed = [
        str(album.year) == year
        for album in starter_items("music")
        if album.artist and (year := years.get((fold(album.artist.name), fold(album.name))))
    ]
    assert len(agreed) > 500
    # The reference gives a reissue's year for a few.
    assert sum(agreed) / len(agreed) > 0.99
