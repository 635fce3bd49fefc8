import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.language import Line, Verb, parse, quote


def rating(score, name, album="", review="", number=1):
    return Line(number, Verb.RATE, name, album, score, review)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('7 "Beatles, The" "Help!" [Short.]', rating("7", "Beatles, The", "Help!", "Short.")),
        ("5.5 “Björk”", rating("5.5", "Björk")),
        ("7 Radiohead", rating("7", "Radiohead")),
        ("rate 7 Radiohead [Yes]", rating("7", "Radiohead", review="Yes")),
        ("6 50 Cent", rating("6", "50 Cent")),
        ('50 "Cent"', rating("50", "Cent")),
        ('7+ "Low"', rating("7+", "Low")),
        ("★★★½ Low", rating("★★★½", "Low")),
        ('4 stars "Low"', rating("4 stars", "Low")),
        ("4 stars", rating("4", "stars")),
        ("5 or 6 Low", rating("5 or 6", "Low")),
        ('_6 "Low"', rating("6", "Low")),
        ('6_ "Low"', rating("6", "Low")),
        ('6 _ "Low"', rating("6", "Low")),
        ('_ 6 "Low"', rating("6", "Low")),
        ('6"Low""Trust"', rating("6", "Low", "Trust")),
        ('7 "David Bowie" ""Heroes""', rating("7", "David Bowie", '"Heroes"')),
        ("4 Royce da 5'9\"", rating("4", "Royce da 5'9\"")),
        ('4 "AC\\DC"', rating("4", "AC\\DC")),
        ('```6 "Low" [Slow]```', rating("6", "Low", review="Slow")),
        ('_ "Low" [Slow]', Line(1, Verb.REVIEW, "Low", review="Slow")),
        ("2Pac [Sharp]", Line(1, Verb.REVIEW, "2Pac", review="Sharp")),
        ("? depeche mode", Line(1, Verb.PREDICT, "depeche mode")),
        ('PREDICT "Low" "Trust"', Line(1, Verb.PREDICT, "Low", "Trust")),
        ("? *NSYNC", Line(1, Verb.PREDICT, "*NSYNC")),
        ('*"U2"', Line(1, Verb.ALBUMS, "U2")),
        ("Dossier Prince", Line(1, Verb.DOSSIER, "Prince")),
        ('add "Low" "Trust"', Line(1, Verb.ADD, "Low", "Trust")),
        ("domain films", Line(1, Verb.DOMAIN, "films")),
        ("Rate", Line(1, Verb.SURVEY)),
        ("Help!", Line(1, Verb.HELP)),
        ("subscribe", Line(1, Verb.SUBSCRIBE)),
        ("subscribe Monthly", Line(1, Verb.SUBSCRIBE, "monthly")),
    ],
)
def test_one_line(text, expected):
    assert parse(text) == [expected]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("50 Cent", "part of the name"),
        ("*NSYNC", "space after *"),
        ("hello there", "not a command"),
        ('rate "Low"', "not a command"),
        ('"Low" 6', "score first"),
        ('6 "Low', "quote is missing"),
        ('6 David Bowie "Low"', "quote is missing"),
        ("6", "name is missing"),
        ('? ""', "name is missing"),
        ('6 "Low" [Slow', "no ]"),
        ('6 "Low" [Slow] 7', "Nothing may follow"),
        ("? Low [live]", "Square brackets"),
        ('* "Low" "Trust"', "one name"),
        ("subscribe daily", "weekly"),
        ("full moon", "line of its own"),
        ("add", "one name to a line"),
        ("end", "no add"),
    ],
)
def test_a_bad_line_names_its_cause_and_spares_the_next(text, cause):
    bad, good = parse(text + "\n7 Wire")
    assert (bad.number, bad.verb) == (1, Verb.BAD)
    assert cause in bad.problem
    assert good == rating("7", "Wire", number=2)


def test_a_review_spans_lines_and_nests_brackets():
    assert parse('7 "Low" [One [sic]\r\n\r\nhelp\r\ntwo]\r\n3 Wire') == [
        rating("7", "Low", review="One [sic]\n\nhelp\ntwo"),
        rating("3", "Wire", number=5),
    ]


def test_a_survey_pasted_back_keeps_only_what_was_filled_in():
    assert parse('```text\n_ "Can"\n"Low" "Trust"\n5 "Wire"\n```') == [
        rating("5", "Wire", number=4)
    ]


def test_an_add_block_takes_every_line_as_a_name():
    assert parse('ADD\n"Gabriel, Peter" "So"\n\n50 Cent\nEnd\n7 Low') == [
        Line(2, Verb.ADD, "Gabriel, Peter", "So"),
        Line(4, Verb.ADD, "50 Cent"),
        rating("7", "Low", number=6),
    ]


def test_a_forgotten_end_does_not_add_the_commands_after_it():
    assert parse('add\n"Can"\n7 Low') == [Line(2, Verb.ADD, "Can"), rating("7", "Low", number=3)]


PIECES = [*'"“”\\`[]_*? 7.a\t', "add", "end", "rate", " or ", "```", "help"]
names = st.one_of(st.text(), st.lists(st.sampled_from(PIECES)).map("".join)).filter(
    lambda name: name.strip() and "\n" not in name
)


@settings(max_examples=300)
@given(names, names)
def test_any_name_survives_quoting(name, album):
    text = f"```\n6 {quote(name)} {quote(album)} [Fine]\n_ {quote(name)}\n? {quote(name)}\n```"
    assert parse(text) == [rating("6", name, album, "Fine", 2), Line(4, Verb.PREDICT, name)]
    assert text.count("```") == 2


@settings(max_examples=300)
@given(st.one_of(st.text(), st.lists(st.sampled_from([*PIECES, "\n", "\r"])).map("".join)))
def test_any_text_gives_lines_in_order(text):
    lines = parse(text)
    numbers = [line.number for line in lines]
    assert numbers == sorted(set(numbers))
    assert all(bool(line.problem) == (line.verb is Verb.BAD) for line in lines)


@pytest.mark.parametrize(
    "rest", ['6 "Wire"\nthanks :]', "6 Wire\nthanks :]", '6 "Wire"\nFine]', "6 Wire [Fun]\n=]"]
)
def test_a_stray_bracket_does_not_close_a_review_over_other_scores(rest):
    unclosed, following, *_ = parse(f'7 "Low" [Slow\n{rest}')
    assert (unclosed.verb, "no ]" in unclosed.problem) == (Verb.BAD, True)
    assert (following.verb, following.name) == (Verb.RATE, "Wire")


@pytest.mark.parametrize(
    "review", ["Slow.\n10 songs, all good", 'Best:\n1. "Words"\n2. "Lazy"', "Slow\nbut fun :"]
)
def test_prose_that_looks_a_little_like_a_rating_stays_in_its_review(review):
    assert parse(f'7 "Low" [{review}]') == [rating("7", "Low", review=review)]
