"""A page that is drawn from the top down and cut to what it holds."""

import re
from io import BytesIO

from fontpkg.pil import truetype  # type: ignore[import-untyped]
from PIL import Image, ImageDraw
from PIL.ImageFont import FreeTypeFont, Layout

from bot.cards.text import clip, one_line

# A phone shows this width as about 360 points, so text of 32 pixels reads as 11 points.
WIDTH = 1080
MARGIN = 40
RIGHT = WIDTH - MARGIN
TITLE, BODY, SMALL = 48, 35, 31
_TALLEST = 4500

INK, MUTED, RULE, PAPER = "#1b1f24", "#57606a", "#c4cbd3", "#ffffff"
# Each is an ink and the tint behind it.
GREEN, RED, GREY = ("#14733b", "#e6f5eb"), ("#b3261e", "#fdecea"), (MUTED, "#f0f2f5")
BLUE, AMBER = ("#1a56b0", "#e6eefb"), ("#8a5300", "#fff3dc")
Colours = tuple[str, str]

_EMOJI = re.compile("[\u200d\ufe0f\u2600-\u2712\u2714-\u2716\u2718-\u27bf\U0001f000-\U0001faff]")


class Canvas:
    """`y` is where the next thing goes. Fonts are not shared, so each thread can have a canvas."""

    def __init__(self) -> None:
        self._image = Image.new("RGB", (WIDTH, _TALLEST), PAPER)
        self.draw = ImageDraw.Draw(self._image)
        self._fonts: dict[tuple[int, bool], FreeTypeFont] = {}
        self.y = MARGIN

    def font(self, size: int, bold: bool = False) -> FreeTypeFont:
        if (size, bold) not in self._fonts:
            weight = 650 if bold else 400
            self._fonts[size, bold] = truetype("Inter", size, weight, layout_engine=Layout.BASIC)
        return self._fonts[size, bold]

    def wrap(self, text: str, font: FreeTypeFont, width: int, most: int) -> list[str]:
        """At most `most` lines of `width` pixels; the last ends in an ellipsis if text is left."""
        rest = one_line(_EMOJI.sub("", clip(text, most * 150)))
        lines: list[str] = []
        while rest and len(lines) < most:
            fits = _fitting(rest, font, width)
            if fits == len(rest):
                return [*lines, rest]
            if len(lines) == most - 1:
                return [*lines, clip(rest, max(fits - 1, 1))]
            end = max(rest.rfind(" ", 0, fits + 1), 0) or fits
            lines.append(rest[:end])
            rest = rest[end:].lstrip()
        return lines

    def put(self, lines: list[str], font: FreeTypeFont, left: int, colour: str = INK) -> None:
        for text in lines:
            self.draw.text((left, self.y), text, colour, font)
            self.y += leading(font)

    def write(
        self, text: str, size: int = BODY, *, most: int = 1, bold: bool = False, colour: str = INK
    ) -> None:
        font = self.font(size, bold)
        self.put(self.wrap(text, font, RIGHT - MARGIN, most), font, MARGIN, colour)

    def box(self, left: int, right: int, height: int, fill: str, top: int | None = None) -> None:
        top = self.y if top is None else top
        self.draw.rounded_rectangle((left, top, right, top + height), min(16, height // 2), fill)

    def png(self) -> bytes:
        output = BytesIO()
        page = self._image.crop((0, 0, WIDTH, min(self.y + MARGIN, _TALLEST)))
        page.save(output, "PNG", compress_level=3)
        return output.getvalue()


def leading(font: FreeTypeFont) -> int:
    return round(font.size * 1.28)


def _fitting(text: str, font: FreeTypeFont, width: int) -> int:
    """How many of the first characters fit; at least one."""
    used = 0.0
    for count, character in enumerate(text):
        used += font.getlength(character)
        if used > width:
            return max(count, 1)
    return len(text)
