"""Whether scores bear out the scale that someone says they are on."""

import numpy as np
from numpy.typing import NDArray

from engine.errors import RingoError
from engine.scale import Scale

COMMON_TOPS = (5, 7, 10, 20, 100)
# Slips are few or wild. Scores that keep landing just past an end belong to a longer scale.
_NEAR_STRAYS, _NEAR_SHARE = 3, 0.002
_ANY_STRAYS, _ANY_SHARE = 2, 1 / 3
# Among this many varied scores, somebody would have passed the middle, or loved something.
_PAST_THE_MIDDLE, _INTO_THE_TOP = 30, 200


def is_too_short(scores: NDArray[np.float64], scale: Scale) -> bool:
    """Whether dropping the scores that are off the scale would drop real opinions."""
    beyond = np.maximum(scale.low - scores, scores - scale.high)
    strays = beyond[beyond > 0]
    near = np.count_nonzero(strays <= 1.5 * scale.span)
    return bool(
        0 < len(strays) == len(scores)
        or len(strays) >= max(_ANY_STRAYS, _ANY_SHARE * len(scores))
        or near >= max(_NEAR_STRAYS, _NEAR_SHARE * len(scores))
    )


def is_only_reading(scores: NDArray[np.float64], scale: Scale) -> bool:
    """Whether scores whose file states no scale can only be meant on this one.

    They must fit it, and must not fit a smaller common one: a 5 may be middling or top marks.
    """
    return not len(scores) or (
        scores.min() in scale
        and scores.max() in scale
        and not any(scores.max() <= top < scale.high for top in COMMON_TOPS)
    )


def check_not_too_short(scores: NDArray[np.float64], scale: Scale) -> None:
    if is_too_short(scores, scale):
        strays = np.count_nonzero((scores < scale.low) | (scores > scale.high))
        raise RingoError(
            f"{strays:,} of {len(scores):,} scores are outside the scale of {scale}, as they run "
            f"from {scores.min():g} to {scores.max():g}: give the file's own scale, or take "
            "those rows out."
        )


def check_not_too_long(scores: NDArray[np.float64], scale: Scale) -> None:
    """Raise if a crowd's best scores would be taken for lukewarm ones."""
    if len(scores) < _PAST_THE_MIDDLE or len(np.unique(scores)) < 4:
        return
    top = scores.max()
    if top <= scale.midpoint or (top < scale.favourite and len(scores) >= _INTO_THE_TOP):
        raise RingoError(
            f"The scores run only from {scores.min():g} to {top:g}, so the scale is unlikely to "
            f"be {scale}: give the file's own."
        )
