"""Drawing a figure for a file, with Matplotlib. That takes a second to load, so it is imported when it is needed."""

from __future__ import annotations

import io
import threading
import warnings
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from wordtide.errors import WordtideError
from wordtide.figures.figure import Figure
from wordtide.figures.font_choice import choose_fonts
from wordtide.figures.print_layout import PrintLayout
from wordtide.figures.row_columns import over_pages
from wordtide.figures.style import MM_PER_INCH, Style
from wordtide.filesystem import atomic_write
from wordtide.wording import plural

FIGURE_FORMATS = {"pdf": "PDF", "svg": "SVG", "png": "PNG", "tif": "TIFF", "csv": "Its data (CSV)"}
_drawing_lock = threading.Lock()  # Matplotlib's settings are global


class Printout(NamedTuple):
    """A drawn figure."""

    file: bytes
    font_warning: str
    """A warning on letters that no font has."""
    labels_left_out: int

    @property
    def warning(self) -> str:
        """A warning on all that the figure lacks."""
        labels = plural(self.labels_left_out, "label")
        no_room = f"There was no room for {labels}. Enlarge the figure, or choose a smaller font."
        return f"{self.font_warning} {no_room if self.labels_left_out else ''}".strip()


def save_figure(figure: Figure, style: Style, path: Path) -> None:
    """Write the figure, or its data, in the format that the path's ending names."""
    ending = path.suffix.lower().removeprefix(".").replace("tiff", "tif")
    if ending not in FIGURE_FORMATS:
        raise WordtideError(
            f"A figure cannot be saved as “{path.name}”. End the name in .{', .'.join(FIGURE_FORMATS)}."
        )
    if ending == "csv":
        figure.table.to_csv(path)
        return
    with atomic_write(path) as draft:
        draft.write_bytes(render(figure, style, ending))


def render(figure: Figure, style: Style, ending: str = "png", dpi: float | None = None) -> bytes:
    """Return the figure as the bytes of a file in one of the FIGURE_FORMATS."""
    return printout(figure, style, ending, dpi).file


def printout(figure: Figure, style: Style, ending: str = "png", dpi: float | None = None) -> Printout:
    """Return the figure's file, with a warning on anything that it lacks."""
    import matplotlib
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.figure import Figure as Canvas

    fonts = choose_fonts(figure, style)
    settings: dict[Any, Any] = {
        "font.family": fonts.families,
        "font.size": style.font_size,
        "text.parse_math": False,  # a dollar sign in a word is no formula
        "svg.fonttype": "none",
        "pdf.fonttype": 42,
        "text.hinting": "no_hinting",  # so that a text is as long at every resolution
        "axes.linewidth": 0.6,
        "hatch.linewidth": 0.5,
    }
    file = io.BytesIO()
    with _drawing_lock, matplotlib.rc_context(settings), warnings.catch_warnings(action="ignore", category=UserWarning):
        size = style.width_mm / MM_PER_INCH, style.height_mm / MM_PER_INCH
        canvas = Canvas(size, PrintLayout.DPI, layout="constrained")
        FigureCanvasAgg(canvas)
        left_out = PrintLayout(canvas, figure, style).draw()
        canvas.savefig(file, format="png" if ending == "tif" else ending, dpi=dpi or style.dpi)
    content = _as_bitmap(file, style, ending, dpi or style.dpi) if ending in ("png", "tif") else file.getvalue()
    return Printout(content, fonts.warning, left_out)


def pictures_for_page(figure: Figure, style: Style, page_mm: tuple[float, float]) -> list[tuple[Printout, float]]:
    """Return the figure as PNG files for pages with this much room, each with its width in millimetres.

    A larger figure is drawn again, so that its letters keep a legible size, and its rows continue over pages. Only if
    it would lose labels that way is it left to be shrunk.
    """
    width, height = page_mm
    scale = min(width / style.width_mm, height / style.height_mm)
    if scale < 1:
        font_size = max(scale * style.font_size, min(style.font_size, Style.font_size))
        fitted = replace(style, width_mm=min(style.width_mm, width), font_size=font_size)
        if figure.has_rows:
            parts = over_pages(figure, replace(fitted, width_mm=width, height_mm=height))
            return [(printout(*part), width) for part in parts]
        picture = printout(figure, replace(fitted, height_mm=min(style.height_mm, height)))
        if not picture.labels_left_out:
            return [(picture, fitted.width_mm)]
    return [(printout(figure, style), style.width_mm)]


def _as_bitmap(png: io.BytesIO, style: Style, ending: str, dpi: float) -> bytes:
    """Return the picture as journals want it: opaque, in one channel if it is grey, and with its resolution."""
    from PIL import Image

    image = Image.open(png).convert("L" if style.greyscale else "RGB")
    file = io.BytesIO()
    if ending == "tif":
        image.save(file, "TIFF", dpi=(dpi, dpi), compression="tiff_lzw")
    else:
        image.save(file, "PNG", dpi=(dpi, dpi))
    return file.getvalue()
