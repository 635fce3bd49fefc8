import re
from collections import Counter
from pathlib import Path

import pytest

import engine.atlas
from engine.atlas.atlas import Atlas
from engine.atlas.lines import fields, lines, parts
from tests.engine.atlas.editions import MUSIC, write

SHIPPED = Path(engine.atlas.__file__).parent
FIRST_RELEASE = Path(__file__).parents[2] / "atlas"
SHAPES = {
    "styles": r"[^|]+(\|[^|]*){0,2}",
    "scenes": r"=[^|]+\|[^|]+(\| *(\d{3,4}-(\d{3,4})?)? *(\|[^|]*)?)?|[^=|][^|]*",
    "artists": r"[^|]+\| *[1-5] *(\|[^|]*){0,3}",
    "albums": r"[^|]+\|( *\d{4} [^;|]+ \*[1-5] *(;|$))+",
    "works": r"[^|]+\| *\d{0,4} *\|[^|]+\| *[1-5] *\| *[1-5] *(\|[^|]*)?",
}


def test_an_entry_gathers_what_each_file_says_and_slips_are_passed_over(tmp_path):
    entries = Atlas("music", write(tmp_path, **MUSIC)).entries().by_key
    death = entries["death"]
    assert (death.item.note, death.item.genres) == ("Florida band", ("death metal",))
    assert [link.item.name for link in death.links] == ["Atheist", "Morbid Angel"]
    assert entries["slowdive"].item.fame > death.item.fame > entries["deicide"].item.fame > 0
    assert entries["ride {osaka band}"].item.label == "Ride (Osaka band)"
    assert entries["ride|1992 split single"].item.credit == "Ride & Lush"
    assert sum(bool(entry.credits) for entry in entries.values()) == 5


def test_a_scene_tells_two_works_of_one_title_apart_by_year(tmp_path):
    works = "Solaris | 1972 | Tarkovsky | 3 | 5\nSolaris | 2002 | Soderbergh | 2 | 3"
    scenes = "= space | drama\nSolaris {2002}; Unheard Of"
    entries = Atlas("films", write(tmp_path, "films", works=works, scenes=scenes)).entries()
    [[member]] = entries.scenes.values()
    assert (member.item.label, member.acclaim) == ("Solaris (2002, Soderbergh)", 3)


def test_a_style_covers_those_below_it_even_if_the_tree_has_a_loop(tmp_path):
    styles = Atlas("music", write(tmp_path, styles="a | b | Ay-Ay\nb | c\nc | a")).styles
    assert styles.covering(["ay ay", "other"]) == ["a", "other", "b", "c"]


@pytest.mark.slow
@pytest.mark.parametrize("domain", ["music", "films", "books"])
def test_the_shipped_files_keep_to_the_format(domain):
    for kind, shape in SHAPES.items():
        assert [one for one in lines(SHIPPED / domain, kind) if not re.fullmatch(shape, one)] == []
    atlas = Atlas(domain, SHIPPED)
    used = {style for scene in atlas.scenes for style in scene.styles}
    assert (used | set(atlas.styles.parents.values())) - {""} <= set(atlas.styles.parents)
    assert len(atlas.scene_numbers) == len(atlas.scenes)
    assert len(atlas.styles.broad) <= 25
    assert [
        old for old in lines(FIRST_RELEASE / domain, "styles") if not atlas.styles.find(old)
    ] == []


@pytest.mark.slow
def test_the_shipped_music_says_each_thing_once_and_of_artists_in_a_scene():
    folder = SHIPPED / "music"
    placed = {name for line in lines(folder, "scenes") for name in parts(line)}
    artists = [fields(line, 3) for line in lines(folder, "artists")]
    albums = [fields(line, 2) for line in lines(folder, "albums")]
    named = {name for artist, _, links in artists for name in (artist, *parts(links))}
    assert named.union(*(parts(credit) for credit, _ in albums)) - placed == set()
    said = Counter(artist for artist, _, _ in artists)
    said.update((credit, album[:-3]) for credit, listed in albums for album in parts(listed))
    assert [what for what, times in said.items() if times > 1] == []


@pytest.mark.slow
def test_the_shipped_atlas_is_as_large_as_promised():
    atlas = Atlas("music", SHIPPED)
    entries = atlas.entries().by_key.values()
    assert len(atlas.styles.parents) >= 400
    assert len(atlas.scenes) >= 1_500
    assert sum(not entry.credits for entry in entries) >= 20_000
    assert sum(bool(entry.links) for entry in entries) >= 5_000
    assert sum(bool(entry.credits) for entry in entries) >= 10_000
    for domain, size in (("films", 4_000), ("books", 2_000)):
        works = Atlas(domain, SHIPPED).entries().by_key.values()
        assert sum(bool(work.item.genres) for work in works) >= size
