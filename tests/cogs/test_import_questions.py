from tests.cogs.test_import import bring, preview, rows, sheet


async def test_a_clubs_sheet_is_asked_about_step_by_step(me):
    text = "Name,Album,Rating\n*Jo*,Jazz - Queen,7\nAl,Jazz - Queen,9\nAl,Illmatic - Nas,2\n"
    shown = await preview(me, text)
    for asked, answer in (
        ("Which rows are yours?", "*Jo*"),
        ("Which comes first?", "Album - Artist"),
        ("Which scale did you use?", "1 to 10"),
    ):
        assert asked in shown
        shown = await me.choose(shown, answer)
    assert "only the rows of “\\*Jo\\*”" in shown
    assert "Change my answers" in shown.buttons
    await me.press(shown, "Import")
    assert [(r["name"], r["album"], r["score"]) for r in rows(await sheet(me))] == [
        ("Queen", "Jazz", "5")
    ]


async def test_an_unclear_domain_is_asked_for(me):
    shown = await preview(me, "Title,Score\nAlien,9\n")
    assert "What does this file rate?" in shown
    await me.press(await me.choose(shown, "Films"), "Import")
    assert [row["domain"] for row in rows(await sheet(me))] == ["films"]


async def test_one_file_of_films_and_books_keeps_its_scale_and_dates(me):
    text = "media_id,media_type,title,score,end_date\n1,movie,Ran,10,2020-03-04\n2,book,Zed,5,\n"
    await bring(me, text)
    book, film = rows(await sheet(me))
    assert (book["score"], film["score"], film["rated_at"]) == ("3", "10", "2020-03-04T12:00:00Z")


async def test_the_preview_says_when_a_file_was_not_unicode(me):
    shown = await me.run("import", file=("mine.csv", "Artist,Score\nBjörk,7".encode("cp1252")))
    assert "read as Windows-1252. If “Björk” should" in shown
