"""What is drawn of a run with walls: what they collect, and the profiles across the sheaths."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import h5py
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..files import Reals, open_results, species_groups
from .picture import Picture, panels, plain, symbol
from .view import View

PANEL = (4.2, 3.2)
SIDES = {"left": "--", "right": "-"}


def label(axes: Axes, title: str, across: str) -> None:
    axes.set(title=title, xlabel=symbol(across))
    axes.grid(visible=True)
    if axes.get_legend_handles_labels()[0]:
        axes.legend()


def histories(view: View) -> Figure:
    diagnostics = view.diagnostics
    time = diagnostics.time
    figure, (particles, energy, potential) = panels(1, 3, PANEL)
    with open_results(view.folder / "diagnostics.h5") as file:
        potentials = file["wall_potential"][: len(time)]
    for side, (wall, style) in enumerate(SIDES.items()):
        potential.plot(diagnostics.field_time, potentials[:, side], "k" + style, label=wall)
        for colour, (name, series) in enumerate(diagnostics.species.items()):
            for axes, counted in ((particles, "wall_particles"), (energy, "wall_energy")):
                if not series[counted][:, side].any():
                    continue
                rate = np.diff(series[counted][:, side]) / np.diff(time)
                axes.plot(time[1:], rate, f"C{colour}{style}", label=f"{plain(name)}, {wall}")
    for axes in (particles, energy):
        # The first electrons to arrive would dwarf the steady flux.
        usual = max((np.median(line.get_ydata()) for line in axes.lines), default=0)
        if 0 < 3 * usual < axes.dataLim.ymax:
            axes.set_ylim(min(0, 1.05 * axes.dataLim.ymin), 3 * usual)
    label(particles, "Particles absorbed in a unit of time", "time")
    label(energy, "Energy absorbed in a unit of time", "time")
    label(potential, "Potential of the walls", "time")
    return figure


def along_x(array: h5py.Dataset | Reals) -> Reals:
    """The mean over the other axes."""
    return np.asarray(array[()].reshape(-1, array.shape[-1]).mean(axis=0))


def profiles(path: Path) -> Figure:
    figure, (potential, density, flux, temperature) = panels(2, 2, PANEL)
    with open_results(path) as file:
        x = file["x"][:]
        figure.suptitle(f"Along x at t = {float(file.attrs['time']):.6g}")
        potential.plot(x, along_x(file["phi"]), "k")
        for name, group in species_groups(file).items():
            density.plot(x, along_x(group["density"]), label=plain(name))
            flux.plot(x, along_x(group["density"][()] * group["flow_x"][()]), label=plain(name))
            temperature.plot(x, along_x(group["temperature"]), label=plain(name))
    label(potential, "Potential", "x")
    label(density, "Density", "x")
    label(flux, "Particle flux", "x")
    label(temperature, "Temperature", "x")
    return figure


def draw(view: View) -> Iterator[Picture]:
    if "wall_potential" not in view.quantities:
        return
    yield Picture("walls", partial(histories, view))
    if view.moments:
        yield Picture("sheath", partial(profiles, view.moments[-1]))
