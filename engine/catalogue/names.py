"""When two spellings are the same name."""

import re
import unicodedata

from engine.errors import RingoError

LONGEST_NAME = 300
# One name is compared with many, so what is worked out from this many is kept for a while.
NAMES_CACHED = 2_048

_PLAIN = str.maketrans(
    # Unicode does not decompose these letters.
    {"ø": "o", "đ": "d", "ð": "d", "þ": "th", "ł": "l", "æ": "ae", "œ": "oe", "ı": "i", "ħ": "h"}
    | dict.fromkeys("‘’‚‛′ʼʻ", "'")
    | dict.fromkeys("“”„‟", '"')
    | dict.fromkeys("‐‑‒–—―−", "-")
    | dict.fromkeys("\u200c\u200d\ufe0f", "")
)
# Only on Latin and Greek letters: elsewhere a mark makes another letter (ゴ is not コ, й not и).
_ACCENTS = re.compile(r"(?<=[a-zα-ω])[\u0300-\u036f]+")
_CJK = r"[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]"
_CJK_GAP = re.compile(rf"(?<={_CJK})\s+(?={_CJK})")
# Control characters, and the invisible ones that reverse or hide the text around them.
_UNPRINTABLE = re.compile(
    r"[\x00-\x08\x0e-\x1b\x7f-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069"
    r"\ud800-\udfff\ufeff]"
)
_DATED = re.compile(r"(.+) \(((?:1[0-9]|20)[0-9]{2})(?:, (.+))?\)")
_TRADE_MARKS = re.compile("[®©℗]")
# A point between two digits stays, so that 1.5 is not 15, and so does a plus that ends a word.
_PUNCTUATION = re.compile(r"(?:[^\w+.\u0300-\u036f\u0900-\u0eff]|_|(?<!\d)\.|\.(?!\d))+")
_ARTICLE = re.compile(r"^the (?=.)|, the$")
_FILED_ARTICLE = re.compile(r"(.*\S) ?, (the)", re.IGNORECASE)


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("", text)


def fold(name: str) -> str:
    """The name without case, accents or typography. Punctuation stays: "!!!" is a name."""
    if name.isascii():
        text = name.lower()
    else:
        text = unicodedata.normalize("NFKD", printable(name).replace("´", "'").replace("™", "®"))
        text = (_TRADE_MARKS.sub("", text).strip() or text).casefold()
        text = _ACCENTS.sub("", text.translate(_PLAIN).replace("''", '"'))
        text = _CJK_GAP.sub("", unicodedata.normalize("NFC", text))
    return " ".join(text.replace("&", " and ").split())


def words(key: str) -> str:
    """A folded name without punctuation or a leading "the". One that is all symbols keeps them."""
    if key.replace(" ", "").isalnum():
        return key.removeprefix("the ")
    plain = _ARTICLE.sub("", key).replace("'", "").replace("$", "s").replace(" + ", " and ")
    plain = _PUNCTUATION.sub(" ", plain).strip()
    return plain if key.strip("$") and any(map(str.isalnum, plain)) else key


def loose(key: str) -> str:
    """A folded name's words run together. Names that share this are worth comparing."""
    return words(key).replace(" ", "")


def spellings(key: str) -> list[str]:
    """The folded forms that count as this name, the one as written first."""
    forms = [key]
    last, comma, first = key.rpartition(", ")
    if comma:
        forms.append(fold(f"{first} {last}"))
    plain = forms[-1]
    forms.append(plain.removeprefix("the ") if plain.startswith("the ") else f"the {plain}")
    return forms


def tidy(name: str) -> str:
    """A name fit to store: one line of visible text, with "Cure, The" the right way round."""
    name = " ".join(unicodedata.normalize("NFC", printable(name)).split())
    if not fold(name):
        raise RingoError("The name is empty.")
    if len(name) > LONGEST_NAME:
        raise RingoError(f"A name holds up to {LONGEST_NAME} characters; this has {len(name)}.")
    filed = _FILED_ARTICLE.fullmatch(name)
    return f"{filed[2]} {filed[1]}" if filed else name


def undate(label: str) -> tuple[str, int | None, str]:
    """The name, year and note in a label such as "Solaris (1972, Andrei Tarkovsky)"."""
    dated = _DATED.fullmatch(label)
    return (dated[1], int(dated[2]), dated[3] or "") if dated else (label, None, "")
