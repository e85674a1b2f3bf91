"""What is drawn of drives, sources and collisions."""

from collections.abc import Iterator
from functools import partial, reduce
from pathlib import Path

import numpy as np
from matplotlib import colormaps
from matplotlib.figure import Figure

from ..diagnostics import Diagnostics
from ..files import Reals, open_results
from .films import with_cuts
from .frames import Frame, read_frame, spread
from .histories import MOST_MODES, PANEL, finish, strongest_first
from .picture import Picture, file_stem, panels, plain
from .scales import ROUNDING
from .view import View

MOST_CURVES = 6
MOST_DISTANCES = 100
STRETCHES = 24
ECHO_CONTRAST = 100


def find_echo(sizes: Reals) -> int | None:
    """The row of the highest peak that follows a quiet stretch and dies away again."""
    stretches = np.array_split(np.arange(len(sizes)), min(STRETCHES, len(sizes)))
    heights = np.array([sizes[rows].max() for rows in stretches])
    quietest_before = np.minimum.accumulate(heights)
    quietest_after = np.minimum.accumulate(heights[::-1])[::-1]
    stands_out = heights > ECHO_CONTRAST * np.maximum(quietest_before, quietest_after)
    if not stands_out.any():
        return None
    rows = stretches[(heights * stands_out).argmax()]
    return int(rows[sizes[rows].argmax()])


def first_echo(diagnostics: Diagnostics) -> tuple[str, int] | None:
    """Of the first mode of the config: its name, and the row of the peak."""
    name, mode = next(iter(diagnostics.modes.items()))
    largest = max(np.abs(it).max() for it in diagnostics.modes.values())
    row = find_echo(np.abs(mode)) if np.abs(mode).max() > ROUNDING * largest else None
    return (name, row) if row else None


def response(diagnostics: Diagnostics) -> Figure:
    figure, (history, spectrum) = panels(1, 2, PANEL)
    time = diagnostics.field_time
    names = strongest_first(diagnostics)[:MOST_MODES]
    largest = np.abs(diagnostics.modes[names[0]]).max()
    late = slice(len(time) // 2, None)
    window = np.hanning(len(time[late]) + 2)[1:-1]
    frequencies = -2 * np.pi * np.fft.fftshift(np.fft.fftfreq(4 * len(window), time[-1] - time[-2]))
    reach = 0.0
    for name in names:
        mode = diagnostics.modes[name]
        if not np.abs(mode).max() > ROUNDING * largest:
            continue
        history.plot(time, np.abs(mode), label=name)
        sizes = np.abs(np.fft.fftshift(np.fft.fft(mode[late] * window, len(frequencies))))
        spectrum.plot(frequencies, sizes / window.sum(), label=name)
        reach = max(reach, np.abs(frequencies[sizes >= 0.5 * sizes.max()]).max())
    if echo := first_echo(diagnostics):
        peak = time[echo[1]], abs(diagnostics.modes[echo[0]][echo[1]])
        history.annotate(f" t = {peak[0]:.5g}", peak)
        history.set(yscale="log", ylim=(1e-4 * peak[1], 2 * largest))
    finish(history, "Response to the drive", r"$|\hat\phi|$")
    finish(spectrum, "Spectrum of the second half", r"$|\hat\phi|$", log=True)
    spectrum.set_xlabel(r"$\omega$ of $e^{i (k x - \omega t)}$")
    if reach > 0:
        spectrum.set_xlim(-2 * reach, 2 * reach)
    return figure


def supplies(diagnostics: Diagnostics) -> Figure:
    figure, grid = panels(1, len(diagnostics.species), PANEL)
    for axes, (name, series) in zip(grid, diagnostics.species.items(), strict=True):
        axes.plot(diagnostics.time, series["mass"] - series["mass"][0], "k", label="change")
        axes.plot(diagnostics.time, series["source_mass"], label="from the source")
        axes.plot(diagnostics.time, series["sink_mass"], label="into the sink")
        axes.plot(diagnostics.time, series["outflow"], label="outflow")
        finish(axes, f"Mass of {plain(name)}", "since the start")
    return figure


def read_weights(path: Path, species: str, frame: Frame) -> list[Reals]:
    """Each node's share of an integral, along each axis of the frame."""
    with open_results(path) as file:
        return [
            file[species].get(f"{name}_weight", np.gradient(nodes))[:]
            for name, nodes in frame.axes.items()
        ]


def with_maxwellian(frame: Frame, shares: list[Reals]) -> tuple[Reals, Reals, Reals]:
    """The weights of the velocities, f there, and the Maxwellian that has its moments."""
    f = frame.values.astype(float)
    weights = reduce(np.multiply.outer, shares)
    density = (weights * f).sum()
    if density > 0:
        velocities = np.meshgrid(*frame.axes.values(), indexing="ij", sparse=True)
        squares = sum((v - (weights * f * v).sum() / density) ** 2 for v in velocities)
        temperature = (weights * f * squares).sum() / density / f.ndim
        if temperature > 0:
            bell = np.exp(-squares / (2 * temperature))
            return weights, f, density * bell / (2 * np.pi * temperature) ** (f.ndim / 2)
    return weights, f, np.zeros_like(f)


def relaxation(files: list[Path], species: str) -> Figure:
    figure, (shapes, distance) = panels(1, 2, PANEL)
    drawn = spread(files, MOST_DISTANCES)
    shown = {drawn[round(i) - 1] for i in np.geomspace(1, len(drawn), MOST_CURVES)}
    colours = iter(colormaps["viridis"](np.linspace(0.85, 0, len(shown))))
    times, distances = [], []
    for path in drawn:
        frame = read_frame(path, f"{species}/f", ("vx", "vy", "vz"))
        shares = read_weights(path, species, frame)
        weights, f, maxwellian = with_maxwellian(frame, shares)
        times.append(frame.time)
        distances.append((weights * abs(f - maxwellian)).sum() / ((weights * abs(f)).sum() or 1))
        vx, across = frame.axes["vx"], tuple(range(f.ndim - 1))
        weights = weights / shares[-1]
        if path in shown:
            label = f"t = {frame.time:.5g}"
            shapes.plot(vx, (weights * f).sum(across), color=next(colours), label=label)
        if path == drawn[-1]:
            shapes.plot(vx, (weights * maxwellian).sum(across), "r:", label="Maxwellian")
            finish(shapes, with_cuts(f"f of {plain(species)}", frame), "f along $v_x$", "vx")
    distance.plot(times, distances)
    finish(
        distance,
        "Distance from the Maxwellian there",
        r"$\int |f - M|\,dv\ /\int |f|\,dv$",
        log=True,
    )
    return figure


def draw(view: View) -> Iterator[Picture | str]:
    if "field_time" not in view.quantities:
        return
    diagnostics = view.diagnostics
    if "drive" in view.config and diagnostics.modes and len(diagnostics.time) > 2:
        yield Picture("response", partial(response, diagnostics))
        if echo := first_echo(diagnostics):
            time = diagnostics.field_time[echo[1]]
            yield f"Mode {echo[0]} flares up and dies away, with its peak at t = {time:.5g}."
    if "source_mass" in diagnostics.totals:
        yield Picture("sources", partial(supplies, diagnostics))
    for name, table in view.config.get("species", {}).items():
        if "collisions" in table and view.snapshots:
            yield Picture(file_stem("relaxation", name), partial(relaxation, view.snapshots, name))
