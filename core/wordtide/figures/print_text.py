"""Measuring and wrapping the texts of a printed figure."""

from typing import Any

import regex

LINE_SPACING = 1.2
_BREAKS = regex.compile(r"(?<=[ –/])")
# A line of English that starts with an Arabic or Hebrew word would be laid out from the right.
_STARTS_RIGHT_TO_LEFT = regex.compile(r"^(?=\P{L}*[\p{Bidi_Class=R}\p{Bidi_Class=AL}].*[A-Za-z])", regex.MULTILINE)


class Ruler:
    """Measures texts of one size on a Matplotlib canvas, in its pixels."""

    def __init__(self, canvas: Any, points: float, bold: bool = False) -> None:
        from matplotlib.font_manager import FontProperties

        self.font = FontProperties(size=points, weight="bold" if bold else "normal")
        self.em = points * canvas.dpi / 72
        self._renderer = canvas.canvas.get_renderer()

    def width(self, text: str) -> float:
        """Return the width of a text's longest line."""
        lines = filter(None, text.split("\n"))
        return max(
            (self._renderer.get_text_width_height_descent(line, self.font, False)[0] for line in lines), default=0
        )

    def height(self, text: str) -> float:
        """Return the height of a text's lines, or 0 for no text."""
        return (text.count("\n") + 1) * LINE_SPACING * self.em if text else 0

    def wrapped(self, text: str, width: float, break_words: bool = True) -> str:
        """Return the text in lines of this width. A range of years is broken at its dash."""
        lines = []
        for paragraph in text.split("\n"):
            lines.append("")
            for word in _BREAKS.split(paragraph):
                is_too_long = break_words and self.width(word.rstrip()) > width
                for piece in regex.findall(r"\X", word) if is_too_long else [word]:
                    if lines[-1] and self.width((lines[-1] + piece).rstrip()) > width:
                        lines.append("")
                    lines[-1] += piece
        return str(_STARTS_RIGHT_TO_LEFT.sub("\N{LEFT-TO-RIGHT MARK}", "\n".join(each.strip() for each in lines)))

    def shortened(self, text: str, width: float) -> str:
        """Return the text on one line, with its end left out if it is too wide."""
        kept = text = " ".join(text.split())
        while len(kept) > 1 and self.width(kept if kept == text else f"{kept}…") > width:
            kept = kept[: min(len(kept) - 1, int(1.1 * len(kept) * width / self.width(kept)) or 1)]
        return text if kept == text else f"{kept.rstrip()}…"
