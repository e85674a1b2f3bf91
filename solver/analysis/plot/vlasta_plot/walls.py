"""What is drawn of a run with walls: what they collect, and the profiles across the sheaths."""

from collections.abc import Iterator
from pathlib import Path

import h5py
import numpy as np
from matplotlib.axes import Axes

from .diagnostics import has_quantity, read_diagnostics
from .files import Reals, open_results, species_groups
from .frames import step_files
from .mode_fit import ModeFit
from .picture import Picture, named, panels, plain

PANEL = (4.2, 3.2)
SIDES = {"left": "--", "right": "-"}


def label(axes: Axes, title: str, across: str) -> None:
    axes.set(title=title, xlabel=across)
    axes.grid(visible=True)
    if axes.get_legend_handles_labels()[0]:
        axes.legend()


def histories(folder: Path) -> Picture:
    diagnostics = read_diagnostics(folder)
    time = diagnostics.time
    figure, (particles, energy, potential) = panels(1, 3, PANEL)
    with open_results(folder / "diagnostics.h5") as file:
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
            axes.set_ylim(0, 3 * usual)
    label(particles, "Particles absorbed in a unit of time", "t")
    label(energy, "Energy absorbed in a unit of time", "t")
    label(potential, "Potential of the walls", "t")
    return named(figure, "walls")


def along_x(array: h5py.Dataset | Reals) -> Reals:
    """The mean over the other axes."""
    return np.asarray(array[()].reshape(-1, array.shape[-1]).mean(axis=0))


def profiles(path: Path) -> Picture:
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
    return named(figure, "sheath")


def draw(folder: Path, _: ModeFit | None) -> Iterator[Picture]:
    if not has_quantity(folder, "wall_potential"):
        return
    yield histories(folder)
    if files := step_files(folder / "moments"):
        yield profiles(files[-1])
