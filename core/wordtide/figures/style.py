"""How a figure is to look in print."""

from dataclasses import dataclass, field

from wordtide.errors import WordtideError

MM_PER_INCH = 25.4
SMALLEST_MM = 40
LARGEST_MM = 400
LEGEND_BELOW = "below"
LEGEND_ON_LINES = "on the lines"
NO_LEGEND = "none"
DEFAULT_FONT = "DejaVu Sans"
"""The default font. It comes with the program, has polytonic Greek, and stands in for letters that another lacks."""


@dataclass(frozen=True)
class Style:
    """A printed figure's size and font, and the scholar's edits. Where a value is None, the figure's own is used."""

    width_mm: float = 140
    height_mm: float = 90
    in_inches: bool = False
    """Whether the size is shown in inches. It is stored in millimetres."""
    dpi: int = 300
    font: str = DEFAULT_FONT
    font_size: float = 8
    greyscale: bool = False
    title: str | None = None
    x_label: str | None = None
    y_label: str | None = None
    note: str | None = None
    x_from: float | None = None
    x_to: float | None = None
    y_from: float | None = None
    y_to: float | None = None
    series_names: dict[str, str] = field(default_factory=dict)
    """New names, by the figure's own. An empty one keeps a series out of the legend."""
    series_order: list[str] = field(default_factory=list)
    """The figure's own names in the order of the legend, and of bars that are stacked or side by side."""
    tick_names: dict[str, str] = field(default_factory=dict)
    """New names of the rows or groups along an axis, by the figure's own."""
    hidden_series: list[str] = field(default_factory=list)
    legend: str = LEGEND_BELOW
    with_counts: bool = True
    with_intervals: bool = True

    def __post_init__(self) -> None:
        if not all(SMALLEST_MM <= each <= LARGEST_MM for each in (self.width_mm, self.height_mm)):
            raise WordtideError(f"A figure may be from {SMALLEST_MM} to {LARGEST_MM} mm wide and high.")
