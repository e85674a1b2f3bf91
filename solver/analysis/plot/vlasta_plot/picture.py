"""What all pictures share: their look, their file names, and users' names as plain text."""

import io
import re
import warnings
from dataclasses import dataclass

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure


@dataclass(frozen=True)
class Picture:
    file_name: str
    figure: Figure

    def png(self) -> bytes:
        png = io.BytesIO()
        self.figure.savefig(png, format="png")
        return png.getvalue()


def use_style() -> None:
    matplotlib.rcdefaults()
    matplotlib.rc("font", size=9)
    matplotlib.rc("axes", titlesize=10)
    matplotlib.rc("axes.formatter", limits=(-3, 4), useoffset=False)
    matplotlib.rc("grid", color="0.9")
    matplotlib.rc("lines", linewidth=1.2)
    matplotlib.rc("legend", fontsize=8)
    warnings.filterwarnings("ignore", "Glyph .* missing")


def plain(name: str) -> str:
    """Keeps matplotlib from reading a name as a formula."""
    return name.replace("$", r"\$")


def symbol(name: str) -> str:
    """Of the potential, or of a component of a velocity, a field or the current."""
    if name == "phi":
        return r"$\phi$"
    if re.fullmatch("[vebj][xyz]", name):
        return f"${name[0] if name[0] == 'v' else name[0].upper()}_{name[1]}$"
    return name


def panels(rows: int, columns: int, size: tuple[float, float]) -> tuple[Figure, list[Axes]]:
    """A figure of panels, each `size` inches, and those panels row by row."""
    figure = Figure(figsize=(columns * size[0], rows * size[1]), dpi=110, layout="constrained")
    return figure, [figure.add_subplot(rows, columns, i + 1) for i in range(rows * columns)]


def named(figure: Figure, *name_parts: str) -> Picture:
    """Characters that a shell or a file system might mind are spelled as in URLs."""

    def spelled(match: re.Match[str]) -> str:
        return "".join(f"%{byte:02X}" for byte in match[0].encode())

    stem = "-".join(re.sub(r"\W", spelled, part) for part in name_parts)
    return Picture(f"{stem}.png", figure)
