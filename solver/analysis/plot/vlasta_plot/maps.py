"""Pictures of the potential, the moments and phase space, at a few moments of the run."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import CenteredNorm
from matplotlib.figure import Figure

from .files import Reals, open_results
from .frames import Frame, read_frame, species_arrays, spread, step_files
from .picture import Picture, named, panels, plain, symbol

MOST_FRAMES = 4
MOST_HISTORY_FRAMES = 400
SMALL_RIPPLE = 0.01
SPACE_PLANE = ("x", "y")

Rows = dict[str, list[Frame]]
"""The frames of each quantity."""


def read_frames(
    files: list[Path], name: str, along: Collection[str], most: int = MOST_FRAMES
) -> list[Frame]:
    return [read_frame(path, name, along) for path in spread(files, most)]


def with_cuts(title: str, frame: Frame) -> str:
    cuts = [f"{symbol(axis)} = {at:.3g}" for axis, at in frame.cut_at.items()]
    return f"{title} at {', '.join(cuts)}" if cuts else title


def draw_cells(
    figure: Figure, axes: Axes, places: tuple[Reals, Reals], values: Reals, of: str
) -> None:
    """`places` are the cells' centres, or their corners. Each plane has its own colour scale, as a
    mode changes by orders of magnitude."""
    if np.ptp(values) < SMALL_RIPPLE * abs(mean := values.mean()):
        values, of = values - mean, f"{of} less its mean, {mean:.3g}"
    low, high = values.min(), values.max()
    mesh = axes.pcolormesh(*places, values, shading="auto")
    if min(-low, high) >= 0.2 * max(-low, high):
        mesh.set(cmap="RdBu_r", norm=CenteredNorm(halfrange=max(-low, high) or 1))
    figure.colorbar(mesh, ax=axes, label=of, pad=0.02)


def draw_plane(figure: Figure, axes: Axes, values: Reals, nodes: dict[str, Reals], of: str) -> None:
    (up, up_nodes), (across, across_nodes) = nodes.items()
    draw_cells(figure, axes, (across_nodes, up_nodes), values, of)
    axes.set(xlabel=symbol(across), ylabel=symbol(up))


def draw_frame(figure: Figure, axes: Axes, frame: Frame, of: str) -> None:
    draw_plane(figure, axes, frame.values, frame.axes, of)


def planes_figure(
    rows: Rows, draw: Callable[[Figure, Axes, Frame, str], None] = draw_frame
) -> Figure:
    columns = len(next(iter(rows.values())))
    figure, grid = panels(len(rows), columns, (3.5 if columns > 1 else 5, 2.7))
    cells = ((quantity, frame) for quantity, frames in rows.items() for frame in frames)
    for axes, (quantity, frame) in zip(grid, cells, strict=True):
        draw(figure, axes, frame, quantity)
        axes.set_title(f"t = {frame.time:.5g}", loc="left")
    return figure


def lines_figure(rows: Rows) -> Figure:
    lines = -(-len(rows) // 4)
    figure, grid = panels(lines, -(-len(rows) // lines), (4.2, 3.4))
    while len(grid) > len(rows):
        grid.pop().remove()
    for axes, (quantity, frames) in zip(grid, rows.items(), strict=True):
        colours = colormaps["viridis"](np.linspace(0.85, 0, len(frames)))
        for frame, colour in zip(frames, colours, strict=True):
            axes.plot(frame.axes["x"], frame.values, color=colour, label=f"t = {frame.time:.5g}")
        axes.set(xlabel="x", ylabel=quantity)
        axes.margins(x=0)
        axes.grid()
    grid[0].legend()
    return figure


def titled_figure(title: str, rows: Rows) -> Figure:
    frame = next(iter(rows.values()))[0]
    figure = lines_figure(rows) if frame.values.ndim == 1 else planes_figure(rows)
    figure.suptitle(with_cuts(title, frame))
    return figure


def potential(files: list[Path]) -> Iterator[Picture]:
    rows = {r"$\phi$": read_frames(files, "phi", SPACE_PLANE)}
    yield named(titled_figure("Potential", rows), "potential")
    if len(files) > 2 * MOST_FRAMES:
        lines = read_frames(files, "phi", ["x"], MOST_HISTORY_FRAMES)
        figure, (axes,) = panels(1, 1, (7, 3.4))
        nodes = {"x": lines[0].axes["x"], "time": np.array([line.time for line in lines])}
        draw_plane(figure, axes, np.array([line.values for line in lines]).T, nodes, r"$\phi$")
        axes.set_title(with_cuts("Potential", lines[0]))
        yield named(figure, "potential_history")


def fields(files: list[Path]) -> Iterator[Picture]:
    """With Maxwell's equations."""
    with open_results(files[0]) as file:
        names = [kind + axis for kind in "ebj" for axis in "xyz" if kind + axis in file]
    if "bz" in names:
        rows = {symbol(name): read_frames(files, name, SPACE_PLANE) for name in names}
        yield named(titled_figure("Fields", rows), "fields")


def moments(files: list[Path]) -> Iterator[Picture]:
    by_species: dict[str, Rows] = {}
    for species, name in species_arrays(files[0]):
        frames = read_frames(files, f"{species}/{name}", SPACE_PLANE)
        by_species.setdefault(species, {})[name] = frames
    for species, rows in by_species.items():
        yield named(titled_figure(f"Moments of {plain(species)}", rows), "moments", species)


def distribution_figure(title: str, frames: list[Frame]) -> Figure:
    """Also shows f less its mean across space, without which a small wave is invisible."""
    rows = {"f": frames}
    across = list(frames[0].axes)[-1]
    if not across.startswith("v"):
        rows[f"f less its mean over {across}"] = [
            replace(frame, values=frame.values - frame.values.mean(axis=-1, keepdims=True))
            for frame in frames
        ]
    return titled_figure(title, rows)


def phase_space(files: list[Path]) -> Iterator[Picture]:
    for (species, name), axes in species_arrays(files[0]).items():
        for axis in sorted(axis for axis in axes if f"v{axis}" in axes):
            frames = read_frames(files, f"{species}/{name}", (axis, f"v{axis}"))
            figure = distribution_figure(f"{plain(species)}: f", frames)
            yield named(figure, "phase_space", species, f"{axis}_v{axis}")
        if "vy" in axes and ("y" not in axes or ("vz" in axes and "z" not in axes)):
            plane = ("vy", "vz") if "vz" in axes else ("vx", "vy")
            figure = distribution_figure(
                f"{plain(species)}: f", read_frames(files, f"{species}/{name}", plane)
            )
            yield named(figure, "phase_space", species, "_".join(plane))


def slices(files: list[Path]) -> Iterator[Picture]:
    for (species, name), axes in species_arrays(files[0]).items():
        frames = read_frames(files, f"{species}/{name}", axes)
        figure = distribution_figure(f"{plain(species)}: {frames[0].description}", frames)
        yield named(figure, "slice", species, name.removeprefix("f_"))


def pictures(folder: Path) -> Iterator[Picture]:
    snapshot_files = step_files(folder / "snapshots")
    moment_files = step_files(folder / "moments")
    slice_files = step_files(folder / "slices")
    if snapshot_files or moment_files:
        yield from potential(max(snapshot_files, moment_files, key=len))
        yield from fields(max(moment_files, snapshot_files, key=len))
    if moment_files:
        yield from moments(moment_files)
    if snapshot_files:
        yield from phase_space(snapshot_files)
    if slice_files:
        yield from slices(slice_files)


def hints(folder: Path) -> Iterator[str]:
    if not step_files(folder / "moments"):
        yield "To draw fields and moments, run with output.moments_every."
    if not step_files(folder / "snapshots") and not step_files(folder / "slices"):
        yield "To draw phase space, run with output.slices_every or output.snapshot_every."
