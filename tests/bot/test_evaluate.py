import csv
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from matplotlib.image import imread
from typer.testing import CliRunner

from bot.cli import app
from engine.errors import RingoError
from engine.taste import ALGORITHMS

FLAT, NAMED = "user,item,rating", "user,artist,album,rating"


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("RINGO_DATA", str(tmp_path / "data"))


def run(arguments, command="evaluate"):
    return CliRunner().invoke(app, [command, *arguments.split()], catch_exceptions=False).stdout


def save(name, header, rows):
    with Path(name).open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header.split(","), *rows])


def read(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8").splitlines()))


def two_camps(label=lambda item: (f"i{item}",), items=30):
    """Even members love even items and hate odd ones, and odd members the reverse."""
    random = np.random.default_rng(0)
    return [
        (f"u{member}", *label(item), (6 if (member + item) % 2 == 0 else 1) + random.integers(2))
        for member in range(20)
        for item in random.choice(items, 20, replace=False)
    ]


def albums():
    return two_camps(lambda item: (f"Band {item % 20}", f"Album {item}"))


def figures(output, algorithm):
    return [line.split()[1:] for line in output.splitlines() if line.startswith(f"{algorithm} ")]


def test_all_algorithms_are_compared_on_a_fifth_of_the_ratings():
    save("all.csv", FLAT, two_camps())
    output = run("all.csv")
    assert "20 members, 320 ratings to learn from and 80 held out, on a scale of 1 to 7" in output
    errors = {name: float(figures(output, name)[0][0]) for name in ALGORITHMS}
    assert errors["constrained-pearson"] < 0.7 < 2 < errors["average"]
    assert errors["ringo"] < 1


@pytest.mark.parametrize(("algorithm", "blanks"), [("ringo", []), ("msd", [1, 2])])
def test_each_test_row_gets_its_prediction_in_order(tmp_path, algorithm, blanks):
    *train, (user, item, score) = two_camps()
    asked = [(user, item), ("007", "i1"), ("u3", "Björk, live"), (user, item)]
    save("train.csv", FLAT, train)
    save("test.csv", FLAT, [(*pair, score) for pair in asked])
    run(f"train.csv --test test.csv --algorithm {algorithm} --predictions out.csv")
    rows = read(tmp_path / "out.csv")
    assert list(rows[0]) == ["user", "item", "prediction", "low", "high"]
    assert [(row["user"], row["item"]) for row in rows] == asked
    assert [place for place, row in enumerate(rows) if not row["prediction"]] == blanks
    assert float(rows[0]["low"]) < float(rows[0]["prediction"]) < float(rows[0]["high"])
    assert float(rows[0]["prediction"]) == pytest.approx(score, abs=1.5)


def test_every_member_gets_eight_items_that_they_have_not_rated(tmp_path):
    rows = two_camps(items=50)
    save("train.csv", FLAT, rows)
    save("test.csv", FLAT, [("newcomer", "only in the test", 7)])
    run("train.csv --test test.csv --algorithm ringo --suggestions out.csv")
    picks = [(row["user"], row["item"]) for row in read(tmp_path / "out.csv")]
    assert list(Counter(user for user, _ in set(picks)).values()) == [8] * 21
    assert not set(picks) & {row[:2] for row in rows}
    assert "only in the test" not in {item for _, item in picks}


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_no_held_out_score_influences_an_answer(tmp_path, algorithm):
    rows, answers = albums(), []
    for score in (1, 7):
        held = [(*row[:3], score) for row in rows[::5]]
        save("train.csv", NAMED, rows + held)
        save("test.csv", NAMED, held)
        options = f"--algorithm {algorithm} --predictions p.csv --suggestions s.csv"
        assert "also test rows: 80" in run(f"train.csv --test test.csv {options}")
        answers.append((read(tmp_path / "p.csv"), read(tmp_path / "s.csv")))
    assert answers[0] == answers[1]


def test_artists_and_albums_are_both_judged(tmp_path):
    save("all.csv", NAMED, albums())
    output = run("all.csv --algorithm ringo --suggestions out.csv")
    assert "Artists: " in output and "Albums: 80 held-out" in output
    assert [float(row[0]) < 1.5 for row in figures(output, "ringo")] == [True, True]
    assert all(" – Album " in row["item"] for row in read(tmp_path / "out.csv"))


def test_without_a_file_the_installations_ratings_are_judged(tmp_path):
    save("all.csv", NAMED, albums())
    run("all.csv --scale 1 7", command="load")
    output = run("--algorithm ringo --predictions out.csv")
    assert "20 members, 320 ratings to learn from and 80 held out, on a scale of 1 to 7" in output
    assert float(figures(output, "ringo")[-1][0]) < 1.5
    assert all(" – Album " in row["item"] for row in read(tmp_path / "out.csv"))
    with pytest.raises(RingoError, match="Nobody has 5 ratings"):
        run("--domain films")


def test_a_name_is_never_written_as_a_formula(tmp_path):
    save("train.csv", FLAT, two_camps())
    save("test.csv", FLAT, [("-1", "=1+1", 4)])
    run("train.csv --test test.csv --algorithm average --predictions out.csv")
    assert [(row["user"], row["item"]) for row in read(tmp_path / "out.csv")] == [("-1", "'=1+1")]


@pytest.mark.parametrize("rows", [two_camps()[:120], [("alone", item, 7) for item in range(5)]])
@pytest.mark.slow
def test_the_report_has_three_pictures(tmp_path, rows):
    save("all.csv", FLAT, rows)
    run("all.csv --scale 1 7 --report new/report")
    pictures = sorted((tmp_path / "new/report").iterdir())
    assert [path.stem for path in pictures] == ["calibration", "community-size", "errors"]
    assert all(imread(path).std() > 0 for path in pictures)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("missing.csv", "Cannot read missing.csv"),
        ("all.csv --algorithm svd", "no algorithm “svd”; choose from ringo, average"),
        ("all.csv --scale 1 5", r"all.csv, row \d+ \(and \d+ more\): The score . is outside"),
        ("all.csv --scale 7 1", "lower number to a higher"),
        ("all.csv --predictions ./all.csv", "would be overwritten"),
        ("all.csv --predictions a.csv --suggestions a.csv", "would be overwritten"),
        ("all.csv --predictions nowhere/a.csv", "a folder that exists"),
        ("all.csv --report few.csv", "Cannot write few.csv"),
        ("all.csv --test all.csv", "none is left"),
        ("all.csv --domain films", "takes no file"),
        ("--test all.csv", "name a file"),
        ("few.csv", "Nobody has 5 ratings"),
        ("few.csv --test all.csv", "Every score is 4"),
        ("", "no database"),
        ("--domain wine", "no domain called “wine”"),
    ],
)
def test_a_mistake_is_named(arguments, cause):
    save("all.csv", FLAT, two_camps())
    save("few.csv", FLAT, [("a", "b", 4)])
    with pytest.raises(RingoError, match=cause):
        run(arguments)
