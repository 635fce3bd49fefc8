"""What the crawl types and uploads. Much of it is as long and as awkward as Ringo allows."""

from engine.catalogue.names import LONGEST_NAME
from engine.service.reviews import LONGEST_REVIEW

# Escaping doubles the markup, and each emoji is two UTF-16 units.
MARKUP = "*_~`|[]<>#\\ 🎸𝄞 @everyone <@1> ||x|| ]( 坂本 "


def awkward(start, length):
    return f"{start} {MARKUP * length}"[: length - 1] + "z"


ARTIST, ALBUM, UNTAGGED, UNKNOWN = (
    awkward(start, LONGEST_NAME) for start in ("Quux", "Opus", "Vlorp", "Nobody has this")
)
# Enough with such names to fill a list.
CROWD = [awkward(letter * 9, LONGEST_NAME) for letter in "bcdfghjklmnpqrstvwxzaeiouy"]
REVIEW = awkward("# Hm\n\n> 1.", LONGEST_REVIEW)
PAGE = "https://example.org/".ljust(512, "_")
# The most that Discord lets a member type in an option.
FLOOD = awkward("Far too much", 6000)
LISTENER = "a_listener_"
FAVOURITES = "Radiohead, Portished, jazz, Zzyzx Road, OK Computer"

_RYM = "RYM Album, First Name,Last Name,Title,Release_Date,Rating,Review"
FILES = {
    "rym.csv": "\n".join(
        [
            _RYM,
            "1,,Radiohead,OK Computer,1997,2,Overrated.",
            "2,,Radiohed,Kid A,2000,9,",
            f'3,,"{UNKNOWN[:200]}","{ALBUM}",2001,8,"{REVIEW}"',
            *(f"{number},,Blur,Number {number},1990,eleven," for number in range(4, 12)),
        ]
    ),
    "club.csv": "Name,Album,Rating\n*Jo*,Jazz - Queen,7\nAl,Jazz - Queen,9\nAl,Illmatic - Nas,2\n",
    "titles.csv": "Title,Score\nAlien,9\n",
    "noise.bin": "\x00\x01\x02",
}

_NAMES = ["Radiohead", ARTIST, UNTAGGED, "Radiohed", UNKNOWN, "Radiohead - Brand New"]
_LINKS = ["https://radiohead.bandcamp.com/album/ok-computer", "https://nobody.bandcamp.com/album/a"]
# By the name of an option or of a form's box. The first is used where one is required.
TYPED = {
    "name": [*_NAMES, *_LINKS],
    "album": ["OK Computer", "OK Compuder", ALBUM],
    "artist": ["Radiohead", ARTIST],
    "like": ["Radiohead", ARTIST],
    "into": ["Blur"],
    "into_album": ["Parklife"],
    "to": ["Blur"],
    "domain": ["films", "books", "links"],
    "genre": ["rock"],
    "style": ["rock"],
    "styles": ["indie, jazz"],
    "about": ["dreamy obscure 90s Japanese shoegaze albums like Slowdive", "polka from Mars"],
    "favourites": [FAVOURITES, UNKNOWN],
    "listenbrainz": [LISTENER, "nobody"],
    "lastfm": [LISTENER],
    "username": [LISTENER],
    "score": ["7", "0"],
    "year": ["1990s"],
    "search": ["o", awkward("Quux", 60)],
    "review": [REVIEW],
    "text": [awkward("Hm", 500)],
    "note": [awkward("Hm", 60)],
    "title": ["A New One (2020)"],
}
# What one option at a time does not reach.
COMBINED = {
    "rate": [
        {"name": ARTIST, "album": ALBUM, "score": "7", "review": REVIEW},
        {"name": ARTIST, "album": ALBUM, "review": "Second thoughts."},
        {"name": PAGE, "domain": "links", "score": "5"},
        {"name": "Alien", "domain": "films"},
    ],
    "review": [{"name": "Radiohed"}],
    "add": [{"name": "Blur - Unheard"}],
    "post": [{"name": PAGE, "domain": "links"}, {"name": "Alien", "domain": "films"}],
    "dossier": [{"name": ARTIST, "album": ALBUM}, {"name": PAGE, "domain": "links"}],
    "club": [{"name": "Radiohead", "album": "OK Computer"}, {"name": ARTIST, "album": ALBUM}],
    "feedback": [{"text": awkward("Wrong", 1000), "name": ARTIST}],
    "mod rename": [{"name": "Portis Head", "to": "Oasis"}],
}
MESSAGES = [
    *("help", "join", "rate", "suggest", "avoid", "charts", "profile", "full"),
    *("subscribe", "unsubscribe", "add me please", "what is this?"),
    '? "Radiohead"\n* "Radiohead"\ndossier "Radiohead"',
    '7 "Blur"\n6 "Oasis" [Fine.]\n9 "Prince"',
    "\n".join(f"6 {name}" for name in CROWD[:6]),
    FLOOD[:1900],
]
POSTED = [*_LINKS, f"{PAGE} https://example.com/a_(b)", "No link here"]
