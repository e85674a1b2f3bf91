"""Colour scales and logarithmic axes, none of which hides a negative value."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import QuadMesh
from matplotlib.colors import LogNorm, Normalize, SymLogNorm
from matplotlib.figure import Figure

from ..files import Reals

SMALL_RIPPLE = 0.01
LOG_RANGE = 1e-6
"""Of a scale that must also reach through zero, and of colours."""
ROUNDING = 1e-13
DIVERGING = "RdBu_r"


@dataclass(frozen=True)
class Scale:
    """Spans all the planes of one quantity."""

    low: float
    high: float
    offset: float = 0
    """Taken from the values where they vary too little to be told apart."""

    @staticmethod
    def of(planes: Iterable[Reals]) -> "Scale":
        lows, highs, means = np.transpose([(it.min(), it.max(), it.mean()) for it in planes])
        low, high, mean = float(lows.min()), float(highs.max()), float(means.mean())
        offset = float(f"{mean:.6g}") if high - low < SMALL_RIPPLE * abs(mean) else 0
        return Scale(low - offset, high - offset, offset)

    def label(self, quantity: str) -> str:
        return f"{quantity} $-$ {self.offset:.6g}" if self.offset else quantity

    def mesh(self, axes: Axes, places: tuple[Reals, Reals], values: Reals) -> QuadMesh:
        """`places` are the cells' centres, or their corners."""
        reach = max(-self.low, self.high)
        is_signed = min(-self.low, self.high) >= 0.2 * reach
        return axes.pcolormesh(
            *places,
            values - self.offset,
            shading="auto",
            cmap=DIVERGING if is_signed else "viridis",
            norm=Normalize(-reach or -1, reach or 1)
            if is_signed
            else Normalize(self.low, self.high),
            rasterized=True,
        )


def use_log_axis(axes: Axes) -> None:
    """After its lines are drawn. It is linear around zero if any of them is negative."""
    lines = [np.asarray(line.get_ydata(), dtype=float) for line in axes.lines]
    values = np.concatenate([[0], *lines])
    reach = np.nanmax(np.abs(values))
    if np.nanmin(values) < -ROUNDING * reach:
        least = max(np.nanmin(np.abs(values[values != 0])), LOG_RANGE * reach)
        axes.set_yscale("symlog", linthresh=10 ** np.ceil(np.log10(least)))
        axes.yaxis.get_major_locator().set_params(numticks=8)
    elif reach > 0:
        axes.set_yscale("log", nonpositive="mask")
    axes.autoscale(axis="y")


def use_log_scales(figure: Figure) -> None:
    meshes = [it for axes in figure.axes for it in axes.collections if isinstance(it, QuadMesh)]
    bars = [it.colorbar.ax for it in meshes if it.colorbar]
    for mesh in [it for it in meshes if it.axes not in bars]:
        low, high = mesh.get_clim()
        reach = max(-low, high)
        if low < -LOG_RANGE * reach:
            zero = 10 ** np.floor(np.log10(100 * LOG_RANGE * reach))
            mesh.set(cmap=DIVERGING, norm=SymLogNorm(zero, vmin=-reach, vmax=reach))
        else:
            mesh.set_norm(LogNorm(max(low, LOG_RANGE * high), high, clip=True))
            mesh.set_array(np.maximum(mesh.get_array(), LOG_RANGE * high))
    for axes in figure.axes:
        if axes.lines and not axes.collections and axes.get_yscale() == "linear":
            use_log_axis(axes)
