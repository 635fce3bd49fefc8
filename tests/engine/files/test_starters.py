import pytest

from engine.errors import RingoError
from engine.files.starters import Film, read_lastfm, read_licence, read_movielens
from tests.engine.files.builders import zipped

MOVIELENS = {
    "ml/movies.csv": (
        "movieId,title,genres\n"
        '1,"Fly, The (1986)",Horror|Sci-Fi|IMAX\n'
        '2,"Adventure, The (Avventura, L\') (a.k.a. The Fling) (1960) ",(no genres listed)\n'
        '3,"Paris, Texas",Drama\n'
    ),
    "ml/ratings.csv": "userId,movieId,rating,timestamp\n7,2,0.5,0\n7,1,4.0,0\n8,3,5.0,0\n",
    "ml/README.txt": "About\n=====\n\nFilms.\n\nUsage License\n====\n\nBe kind.\n\nFiles\n====\n",
}
LASTFM = {
    "artists.dat": 'id\tname\turl\r\n1\t"Weird Al" Yankovic\tx\r\n2\tMúm\tx\r\n',
    "tags.dat": "tagID\ttagValue\r\n1\tFéerique\r\n2\tmine\r\n".encode("cp1252"),
    "user_artists.dat": "userID\tartistID\tweight\r\n5\t1\t9\r\n5\t2\t80\r\n",
    "user_taggedartists.dat": "userID\tartistID\ttagID\n5\t2\t1\n6\t2\t1\n5\t2\t2\n5\t99\t1\n",
}


@pytest.fixture
def save(tmp_path):
    def save(files):
        (tmp_path / "panel.zip").write_bytes(zipped(files))
        return tmp_path / "panel.zip"

    return save


def test_movielens(save):
    panel = read_movielens(save(MOVIELENS))
    assert [panel.films[index] for index in panel.ratings.item_index] == [
        Film("The Adventure", 1960, ("L'Avventura", "The Fling"), ()),
        Film("The Fly", 1986, (), ("horror", "science fiction")),
        Film("Paris, Texas", None, (), ("drama",)),
    ]
    assert panel.ratings.scores.tolist() == [0.5, 4, 5]
    assert read_licence(save(MOVIELENS)) == "Be kind."


def test_lastfm(save):
    panel = read_lastfm(save(LASTFM))
    assert panel.listeners == {"5": ["Múm", '"Weird Al" Yankovic']}
    assert panel.tags == {"Múm": ("féerique",)}


@pytest.mark.parametrize(
    ("reader", "files", "cause"),
    [
        (read_movielens, LASTFM, "no movies.csv"),
        (read_lastfm, LASTFM | {"tags.dat": "tagID\n1\n"}, "not those of"),
    ],
)
def test_the_wrong_archive(save, reader, files, cause):
    with pytest.raises(RingoError, match=cause):
        reader(save(files))


def test_the_real_movielens_archive(shared):
    path = shared / "data/ml-latest-small/ml-latest-small.zip"
    panel = read_movielens(path)
    assert (len(panel.ratings.scores), len(panel.films)) == (100_836, 9724)
    assert ("The Matrix", 1999) in {(film.title, film.year) for film in panel.films}
    assert "commercial" in read_licence(path)
