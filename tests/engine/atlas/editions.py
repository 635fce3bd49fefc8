"""A few lines of atlas, written where a test can change them."""

MUSIC = {
    "styles": """
        metal
        death metal | metal | dm
        indie
        shoegaze | indie
        """,
    "scenes": """
        = Florida death metal | death metal | 1987-1996 | Tampa, United States
        Death; Morbid Angel; Obituary; Deicide; Atheist
        = British shoegaze | shoegaze | 1988-1995 | United Kingdom
        Slowdive; Ride; Lush; Chapterhouse
        = Japanese shoegaze | shoegaze | 2005- | Tokyo, Japan
        Kinoko Teikoku; Tokyo Shoegazer; Ride {Osaka band}
        """,
    "artists": """
        Death | 3 | Atheist; Morbid Angel; Nobody At All | | Florida band
        Slowdive | 4 | Ride; Lush
        Slowdive | 1 | Death
        Ride | 3 | Slowdive
        Kinoko Teikoku | 2 | | きのこ帝国
        """,
    "albums": """
        Death | 1995 Symbolic *5; 1991 Human *5; no year *3
        Slowdive | 1993 Souvlaki *5; 1995 Pygmalion *4
        Ride; Lush | 1992 Split Single *2
        """,
}


def write(root, domain="music", **files):
    (root / domain).mkdir(parents=True, exist_ok=True)
    for kind, text in files.items():
        (root / domain / f"{kind}.txt").write_text(text, "utf-8")
    return root
