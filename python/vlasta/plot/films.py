"""Lines or planes over time: a picture of a few moments, or a movie of them all."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import QuadMesh
from matplotlib.figure import Figure

from ..files import Reals, time_of
from .frames import Frame, spread
from .picture import panels, symbol, wrapped_panels
from .scales import Scale

MOST_FRAMES = 4
Frames = dict[str, Frame]
"""Of each quantity, at one time."""


def with_cuts(title: str, frame: Frame) -> str:
    cuts = [f"{symbol(axis)} = {at:.3g}" for axis, at in frame.cut_at.items()]
    return f"{title} at {', '.join(cuts)}" if cuts else title


def draw_grid(axes: Axes, values: Reals, nodes: dict[str, Reals], scale: Scale) -> QuadMesh:
    (up, up_nodes), (across, across_nodes) = nodes.items()
    axes.set(xlabel=symbol(across), ylabel=symbol(up))
    return scale.mesh(axes, (across_nodes, up_nodes), values)


def draw_plane(axes: Axes, values: Reals, nodes: dict[str, Reals], quantity: str) -> None:
    """With a scale of its own."""
    scale = Scale.of([values])
    mesh = draw_grid(axes, values, nodes, scale)
    axes.figure.colorbar(mesh, ax=axes, label=scale.label(quantity), pad=0.02)


def draw_frame(axes: Axes, frame: Frame, scale: Scale) -> QuadMesh:
    return draw_grid(axes, frame.values, frame.axes, scale)


def draw_lines(axes: Axes, quantity: str, frames: list[Frame]) -> None:
    ((along, nodes),) = frames[0].axes.items()
    colours = colormaps["viridis"](np.linspace(0.85, 0, len(frames))) if frames[1:] else ["C0"]
    for frame, colour in zip(frames, colours, strict=True):
        axes.plot(nodes, frame.values, color=colour, label=f"t = {frame.time:.5g}")
    axes.set(xlabel=symbol(along), ylabel=quantity)
    axes.margins(x=0)
    axes.grid()


def scales_of(moments: Sequence[Frames]) -> dict[str, Scale]:
    return {name: Scale.of(it[name].values for it in moments) for name in moments[0]}


@dataclass(frozen=True)
class Film:
    name: str
    title: str
    files: list[Path]
    read: Callable[[Path], Frames]
    draw_panel: Callable[[Axes, Frame, Scale], QuadMesh] = draw_frame

    def files_at(self, times: Sequence[float]) -> list[Path]:
        if not times:
            return spread(self.files, MOST_FRAMES)
        stored = np.array([time_of(path) for path in self.files])
        return [self.files[it] for it in sorted({np.abs(stored - it).argmin() for it in times})]

    def picture(self, times: Sequence[float]) -> Figure:
        """A row for each quantity, with one colour scale."""
        moments = [self.read(path) for path in self.files_at(times)]
        first = next(iter(moments[0].values()))
        if first.values.ndim == 1:
            figure, grid = wrapped_panels(len(moments[0]), 4, (4.2, 3.4))
            for axes, name in zip(grid, moments[0], strict=True):
                draw_lines(axes, name, [it[name] for it in moments])
            grid[0].legend()
        elif len(moments) == 1:
            return self.still(moments[0], scales_of(moments))
        else:
            figure, grid = panels(len(moments[0]), len(moments), (3.2, 2.8))
            for row, (name, scale) in enumerate(scales_of(moments).items()):
                own = grid[row * len(moments) :][: len(moments)]
                for axes, frames in zip(own, moments, strict=True):
                    mesh = self.draw_panel(axes, frames[name], scale)
                    axes.set_title(f"t = {frames[name].time:.5g}" if row == 0 else "")
                    axes.label_outer()
                figure.colorbar(mesh, ax=own, label=scale.label(name), pad=0.01)
        figure.suptitle(with_cuts(self.title, first))
        return figure

    def still(self, frames: Frames, scales: dict[str, Scale]) -> Figure:
        """Of one time."""
        figure, grid = wrapped_panels(len(frames), 3, (5, 3.8))
        for axes, (name, frame) in zip(grid, frames.items(), strict=True):
            scale = scales[name]
            if frame.values.ndim == 1:
                draw_lines(axes, name, [frame])
                axes.update_datalim(
                    [(0, it + scale.offset) for it in (scale.low, scale.high)], False
                )
            else:
                mesh = self.draw_panel(axes, frame, scale)
                figure.colorbar(mesh, ax=axes, label=scale.label(name), pad=0.02)
        figure.suptitle(f"{with_cuts(self.title, frame)}, t = {frame.time:.5g}")
        return figure

    def whole_scales(self, files: list[Path]) -> dict[str, Scale]:
        """Without holding all those frames at once."""
        extremes: dict[str, list[Reals]] = {}
        for path in files:
            for name, frame in self.read(path).items():
                values = np.array([frame.values.min(), frame.values.mean(), frame.values.max()])
                extremes.setdefault(name, []).append(values)
        return {name: Scale.of(values) for name, values in extremes.items()}
