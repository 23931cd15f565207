"""The book's colours: hues after Okabe and Ito, which colour-blind readers can tell apart."""

from typing import Literal, TypeAlias

Colour: TypeAlias = Literal["ink", "grey", "blue", "orange", "green", "purple", "gold", "sky"]

# Class 0 is always blue and class 1 orange. The same shades stand in picture.css, beside
# the lighter ones for a dark page.
PALETTE: dict[Colour, str] = {
    "ink": "#222832",
    "grey": "#6b7280",
    "blue": "#0072b2",
    "orange": "#c85200",
    "green": "#00805e",
    "purple": "#a8498a",
    "gold": "#9a6c00",
    "sky": "#2b8fc7",
}
