"""Other services' exports: how each is recognised, and what one of its rows means."""

from engine.files.formats import books, films, mixed, music

FORMATS = (*music.FORMATS, *films.FORMATS, *books.FORMATS, *mixed.FORMATS)
