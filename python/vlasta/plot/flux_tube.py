"""What is drawn of a run of the flux tube, beside the pictures that it shares with the slab."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from matplotlib import colormaps
from matplotlib.figure import Figure

from ..diagnostics import Diagnostics
from ..files import axes_of, open_results
from ..fit.rates import VERDICTS, Rates, read_rates
from .films import draw_plane
from .frames import MOST_CELLS
from .histories import PANEL, finish
from .picture import Picture, panels, plain
from .view import View

MARKERS = ("x", "o", "v")
MOST_STRUCTURES = 4


def growth(folder: Path, found: Rates) -> Figure:
    figure, (rates, frequencies, history) = panels(1, 3, (4.2, PANEL[1]))
    for axes, values, title, quantity in (
        (rates, found.rates, "Growth rate", r"$\gamma$"),
        (frequencies, found.frequencies, "Frequency", r"$\omega$"),
    ):
        axes.plot(found.ky, values, color="0.7")
        for verdict, (label, marker) in enumerate(zip(VERDICTS, MARKERS, strict=True)):
            if (own := found.verdicts == verdict).any():
                axes.plot(found.ky[own], values[own], marker, color=f"C{verdict}", label=label)
        finish(axes, title, quantity, "ky")
        axes.margins(x=0.05)
    with open_results(folder / "diagnostics.h5") as file:
        time, logs = file["time"][:], file["log_amplitude"][:, -len(found.ky) :]
    colours = colormaps["viridis"](np.linspace(0, 0.9, len(found.ky)))
    for at, colour in enumerate(colours):
        name = f"$k_y$ = {found.ky[at]:.3g}" if at in (0, len(colours) - 1) else None
        history.plot(time, logs[:, at] / np.log(10), color=colour, label=name)
    finish(history, "Amplitude", r"$\log_{10} |\phi|$")
    return figure


def mode_structures(path: Path, found: Rates) -> Figure:
    """Of a few ky, the fastest among them, at the kx where each is largest."""
    evenly = np.linspace(0, len(found.ky) - 1, MOST_STRUCTURES - 1).round().astype(int)
    shown = sorted({*evenly, int(found.rates.argmax())})
    with open_results(path) as file:
        theta, time = file["theta"][:], file.attrs["time"]
        fields = {
            quantity: (file[f"mode_{name}_real"][:] + 1j * file[f"mode_{name}_imag"][:])
            for name, quantity in (("phi", r"$\phi$"), ("apar", r"$A_\parallel$"))
            if f"mode_{name}_real" in file
        }
    figure, grid = panels(len(fields), len(shown), (3.3 if len(shown) > 1 else 5, 2.9))
    cells = ((quantity, at) for quantity in fields for at in shown)
    for axes, (quantity, at) in zip(grid, cells, strict=True):
        row = at - len(found.ky)
        line = fields[quantity][row, np.abs(fields[r"$\phi$"][row]).max(axis=1).argmax()]
        for part, label in ((line.real, "real"), (line.imag, "imaginary")):
            axes.plot(theta / np.pi, part, label=label)
        axes.plot(theta / np.pi, np.abs(line), "k", label="size")
        axes.set(title=f"$k_y$ = {found.ky[at]:.3g}", xlabel=r"$\theta / \pi$", ylabel=quantity)
        axes.grid()
    grid[0].legend()
    figure.suptitle(f"Mode structure at t = {time:.5g}")
    return figure


def fluxes(diagnostics: Diagnostics) -> Figure:
    """Adiabatic electrons let no particles through, so one species has its heat flux alone."""
    kinds = {"heat_flux": ("Heat flux", "Q"), "particle_flux": ("Particle flux", r"$\Gamma$")}
    shown = list(kinds.items())[: min(len(diagnostics.species), 2)]
    figure, grid = panels(1, len(shown), (6, PANEL[1]))
    window = (diagnostics.totals["mean_from"][-1], diagnostics.time[-1])
    for axes, (name, (title, quantity)) in zip(grid, shown, strict=True):
        for index, (species, series) in enumerate(diagnostics.species.items()):
            mean, error = series[f"mean_{name}"][-1], series[f"mean_{name}_error"][-1]
            label = rf"{plain(species)}: {mean:.3g} $\pm$ {error:.2g}"
            axes.plot(
                diagnostics.time, series[name], color=f"C{index}", label=label, gid=plain(species)
            )
            axes.fill_between(window, mean - error, mean + error, color=f"C{index}", alpha=0.3)
            if series[f"{name}_apar"].any():
                label = rf"{plain(species)}, by $A_\parallel$"
                part = series[f"{name}_apar"]
                axes.plot(diagnostics.time, part, ":", color=f"C{index}", label=label)
        finish(axes, f"{title}, and its mean from t = {window[0]:.4g}", quantity)
    return figure


def zonal_flow(folder: Path) -> Figure:
    figure, (plane, history) = panels(1, 2, (5.5, PANEL[1]))
    with open_results(folder / "diagnostics.h5") as file:
        time, x = axes_of(file["zonal_flow"]).values()
        every = -(-len(time) // MOST_CELLS)
        flow, potential = file["zonal_flow"][::every], file["zonal_potential"][:]
    draw_plane(plane, flow.T, {"x": x, "time": time[::every]}, "flow along y")
    plane.set_title("Zonal flow")
    history.plot(time, potential[:, 0], label="at x = 0")
    history.plot(time, np.sqrt((potential**2).mean(axis=1)), label="root mean square")
    finish(history, "Zonal potential", r"$\langle \phi \rangle$")
    return figure


def draw(view: View) -> Iterator[Picture]:
    if found := read_rates(view.folder):
        yield Picture("growth", partial(growth, view.folder, found))
        if view.moments:
            yield Picture("mode_structure", partial(mode_structures, view.moments[-1], found))
    if "mean_from" in view.quantities:
        yield Picture("heat_flux", partial(fluxes, view.diagnostics))
    if "zonal_flow" in view.quantities:
        yield Picture("zonal_flow", partial(zonal_flow, view.folder))
