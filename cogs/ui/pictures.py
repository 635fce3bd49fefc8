"""Two small charts. Each has its own dark ground and large type, to suit any theme or phone."""

import asyncio
import io
from collections.abc import Sequence

from PIL import Image, ImageDraw, ImageFont

from cogs.ui.card import AMBER, Attachment
from cogs.ui.text import clip
from engine.scale import Scale
from engine.tallies import Tally

WIDTH, MARGIN = 720, 28
GROUND, TRACK, INK, FAINT = (35, 36, 41), (58, 60, 67), (242, 243, 245), (181, 186, 193)
MOST_GENRES = 10
FEWEST_DRAWN = 3


async def distribution(tally: Tally | None) -> list[Attachment]:
    """How many gave each score, if there are enough that can be drawn."""
    if not tally or sum(tally.counts) < FEWEST_DRAWN:
        return []
    heading = "How many gave each score"
    if tally.blurred:
        heading = "Scores, with private ones blurred by a point"
    elif sum(tally.counts) < tally.ratings:
        heading = "Scores, without the private ones"
    alt = ", ".join(f"{count} gave {score}" for score, count in enumerate(tally.counts, start=1))
    data = await asyncio.to_thread(_columns, heading, tally.counts)
    return [Attachment("scores.png", data, f"Bar chart. {heading}: {alt}.")]


async def genre_averages(genres: Sequence[tuple[str, float, int]], scale: Scale) -> Attachment:
    """A member's mean score in each of their most rated genres."""
    shown = sorted(genres[:MOST_GENRES], key=lambda genre: -genre[1])
    alt = ", ".join(f"{genre} {mean:.1f}" for genre, mean, _ in shown)
    data = await asyncio.to_thread(_bars, shown, scale)
    return Attachment("genres.png", data, f"Bar chart of average scores by genre: {alt}.")


class _Canvas:
    def __init__(self, height: int, heading: str) -> None:
        self._image = Image.new("RGB", (WIDTH, height), GROUND)
        self._draw = ImageDraw.Draw(self._image)
        self._font = ImageFont.load_default(28)
        self.write(MARGIN, MARGIN, heading, "la", FAINT)

    def write(self, x: float, y: float, text: str, anchor: str, ink: tuple[int, ...] = INK) -> None:
        self._draw.text((x, y), text, fill=ink, font=self._font, anchor=anchor)

    def bar(self, box: tuple[float, float, float, float], fill: tuple[int, ...]) -> None:
        self._draw.rounded_rectangle(box, radius=4, fill=fill)

    def png(self) -> bytes:
        out = io.BytesIO()
        self._image.save(out, "PNG", compress_level=3)
        return out.getvalue()


def _columns(heading: str, counts: Sequence[int]) -> bytes:
    canvas, floor, tallest = _Canvas(340, heading), 280, 165
    step = (WIDTH - 2 * MARGIN) / len(counts)
    for place, count in enumerate(counts):
        left = MARGIN + place * step
        top = floor - 4 - tallest * count / max(counts)
        canvas.bar((left + 6, top, left + step - 6, floor), AMBER.to_rgb() if count else TRACK)
        shown = str(count) if count < 10_000 else f"{count // 1000}k"
        canvas.write(left + step / 2, top - 8, shown, "ms", FAINT)
        canvas.write(left + step / 2, floor + 10, str(place + 1), "ma")
    return canvas.png()


def _bars(genres: Sequence[tuple[str, float, int]], scale: Scale) -> bytes:
    canvas = _Canvas(100 + 46 * len(genres), f"Average by genre, {scale} (number rated)")
    left, right = 310, WIDTH - 175
    for place, (genre, mean, count) in enumerate(genres):
        y = 104 + 46 * place
        end = left + 8 + (right - left - 8) * (mean - scale.low) / scale.span
        canvas.write(left - 14, y, clip(genre, 19), "rm")
        canvas.bar((left, y - 14, right, y + 14), TRACK)
        canvas.bar((left, y - 14, end, y + 14), AMBER.to_rgb())
        canvas.write(right + 14, y, f"{mean:.1f}", "lm")
        canvas.write(right + 74, y, f"({count})", "lm", FAINT)
    return canvas.png()
