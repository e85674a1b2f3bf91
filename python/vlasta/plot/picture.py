"""What all pictures share: their look, their file names, and users' names as plain text."""

import re
import warnings
from collections.abc import Callable
from dataclasses import dataclass

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..units import UNNAMED, Units

SYMBOLS = {"time": "$t$", "phi": r"$\phi$", "theta": r"$\theta$", "mu": r"$\mu$"}
SYMBOLS |= {name: f"${name}$" for name in "xyzrv"}
SYMBOLS |= {
    kind + axis: f"${kind if kind in 'vk' else kind.upper()}_{axis}$"
    for kind in "vkebj"
    for axis in "xyz"
}


@dataclass(frozen=True)
class Picture:
    """Drawn only if it is wanted."""

    name: str
    draw: Callable[[], Figure]


def use_style() -> None:
    matplotlib.rcdefaults()
    matplotlib.rc("font", size=10.5)
    matplotlib.rc("axes", titlesize=11, axisbelow=True)
    matplotlib.rc("axes.formatter", limits=(-3, 4), useoffset=False)
    matplotlib.rc("grid", color="0.9")
    matplotlib.rc("lines", linewidth=1.4)
    matplotlib.rc("legend", fontsize=9)
    matplotlib.rc("pdf", fonttype=42)
    warnings.filterwarnings("ignore", "Glyph .* missing")


def plain(name: str) -> str:
    """Keeps matplotlib from reading a name as a formula."""
    return name.replace("$", r"\$")


def symbol(name: str) -> str:
    """Of a coordinate or a field."""
    return SYMBOLS.get(name, name)


def add_units(figure: Figure, units: Units) -> None:
    """To each axis that a symbol labels."""
    names = {label: name for name, label in SYMBOLS.items()}
    for axis in (it for axes in figure.axes for it in (axes.xaxis, axes.yaxis)):
        label = axis.get_label_text()
        if label in names and (unit := units.of(names[label])) != UNNAMED:
            formula = re.sub(r"_(\w+)", r"$_\\mathrm{\1}$", unit)
            axis.set_label_text(f"{label}  [{formula}]")


def panels(rows: int, columns: int, size: tuple[float, float]) -> tuple[Figure, list[Axes]]:
    """A figure of panels, each `size` inches, and those panels row by row."""
    figure = Figure(figsize=(columns * size[0], rows * size[1]), layout="constrained")
    return figure, [figure.add_subplot(rows, columns, i + 1) for i in range(rows * columns)]


def wrapped_panels(count: int, most: int, size: tuple[float, float]) -> tuple[Figure, list[Axes]]:
    """In rows of at most so many."""
    rows = -(-count // most)
    figure, grid = panels(rows, -(-count // rows), size)
    for axes in grid[count:]:
        axes.remove()
    return figure, grid[:count]


def file_stem(*parts: str) -> str:
    """Characters that a shell or a file system might mind are spelled as in URLs."""

    def spelled(match: re.Match[str]) -> str:
        return "".join(f"%{byte:02X}" for byte in match[0].encode())

    return "-".join(re.sub(r"\W", spelled, part) for part in parts)
