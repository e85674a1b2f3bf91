"""What is drawn of a run of the flux tube, beside the pictures that it shares with the slab."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib import colormaps

from .diagnostics import Diagnostics, has_quantity, read_diagnostics
from .files import Reals, open_results
from .frames import MOST_CELLS, axes_of, step_files
from .histories import PANEL, finish
from .maps import draw_plane
from .mode_fit import ModeFit
from .picture import Picture, named, panels, plain

VERDICTS = ("not converged", "converged", "stable")
MARKERS = ("x", "o", "v")
MOST_STRUCTURES = 4


@dataclass(frozen=True)
class Rates:
    """The last row of a linear run, for each ky but 0."""

    ky: Reals
    rates: Reals
    frequencies: Reals
    verdicts: Reals
    window: tuple[float, float]

    def fastest(self) -> int | None:
        """The converged mode that grows fastest."""
        converged = np.flatnonzero(self.verdicts == VERDICTS.index("converged"))
        return int(converged[self.rates[converged].argmax()]) if len(converged) else None

    def reason(self) -> str:
        if (self.verdicts == VERDICTS.index("stable")).all():
            return "every ky is stable"
        return "no ky has converged; run for longer"

    def __str__(self) -> str:
        if (at := self.fastest()) is None:
            return f"No rate: {self.reason()}."
        return (
            f"Fastest converged mode: ky {self.ky[at]:.4g}, rate {self.rates[at]:.5g}, "
            f"frequency {self.frequencies[at]:.5g}"
        )

    def record(self) -> dict[str, Any]:
        if (at := self.fastest()) is None:
            return {"rate": None, "frequency": None, "window": None, "reason": self.reason()}
        found = {"rate": self.rates[at], "frequency": self.frequencies[at], "ky": self.ky[at]}
        return found | {"window": self.window}


def read_rates(folder: Path) -> Rates | None:
    with open_results(folder / "diagnostics.h5") as file:
        if "verdict" not in file or not (waves := file["ky"][:] > 0).any():
            return None
        last = (file[name][-1][waves] for name in ("growth_rate", "frequency", "verdict"))
        rates, frequencies, verdicts = last
        window = (file["time"][-2:][0], file["time"][-1])
        return Rates(file["ky"][:][waves], rates, frequencies, verdicts, window)


def growth(folder: Path, found: Rates) -> Picture:
    figure, (rates, frequencies, history) = panels(1, 3, (4.2, PANEL[1]))
    for axes, values, title, quantity in (
        (rates, found.rates, "Growth rate", r"$\gamma$"),
        (frequencies, found.frequencies, "Frequency", r"$\omega$"),
    ):
        axes.plot(found.ky, values, color="0.7")
        for verdict, (label, marker) in enumerate(zip(VERDICTS, MARKERS, strict=True)):
            if (own := found.verdicts == verdict).any():
                axes.plot(found.ky[own], values[own], marker, color=f"C{verdict}", label=label)
        finish(axes, title, quantity)
        axes.set_xlabel("$k_y$")
        axes.margins(x=0.05)
    with open_results(folder / "diagnostics.h5") as file:
        time, logs = file["time"][:], file["log_amplitude"][:, -len(found.ky) :]
    colours = colormaps["viridis"](np.linspace(0, 0.9, len(found.ky)))
    for at, colour in enumerate(colours):
        name = f"$k_y$ = {found.ky[at]:.3g}" if at in (0, len(colours) - 1) else None
        history.plot(time, logs[:, at] / np.log(10), color=colour, label=name)
    finish(history, "Amplitude", r"$\log_{10} |\phi|$")
    return named(figure, "growth")


def mode_structures(path: Path, found: Rates) -> Picture:
    """Of a few ky, the fastest among them, at the kx where each is largest."""
    evenly = np.linspace(0, len(found.ky) - 1, MOST_STRUCTURES - 1).round().astype(int)
    shown = sorted({*evenly, int(found.rates.argmax())})
    with open_results(path) as file:
        theta, time = file["theta"][:], file.attrs["time"]
        fields = {
            symbol: (file[f"mode_{name}_real"][:] + 1j * file[f"mode_{name}_imag"][:])
            for name, symbol in (("phi", r"$\phi$"), ("apar", r"$A_\parallel$"))
            if f"mode_{name}_real" in file
        }
    figure, grid = panels(len(fields), len(shown), (3.3 if len(shown) > 1 else 5, 2.9))
    cells = ((symbol, at) for symbol in fields for at in shown)
    for axes, (symbol, at) in zip(grid, cells, strict=True):
        row = at - len(found.ky)
        line = fields[symbol][row, np.abs(fields[r"$\phi$"][row]).max(axis=1).argmax()]
        for part, label in ((line.real, "real"), (line.imag, "imaginary")):
            axes.plot(theta / np.pi, part, label=label)
        axes.plot(theta / np.pi, np.abs(line), "k", label="size")
        axes.set(title=f"$k_y$ = {found.ky[at]:.3g}", xlabel=r"$\theta / \pi$", ylabel=symbol)
        axes.grid()
    grid[0].legend()
    figure.suptitle(f"Mode structure at t = {time:.5g}")
    return named(figure, "mode_structure")


def fluxes(diagnostics: Diagnostics) -> Picture:
    """Adiabatic electrons let no particles through, so one species has its heat flux alone."""
    kinds = {"heat_flux": ("Heat flux", "Q"), "particle_flux": ("Particle flux", r"$\Gamma$")}
    shown = list(kinds.items())[: min(len(diagnostics.species), 2)]
    figure, grid = panels(1, len(shown), (6, PANEL[1]))
    window = (diagnostics.totals["mean_from"][-1], diagnostics.time[-1])
    for axes, (name, (title, quantity)) in zip(grid, shown, strict=True):
        for index, (species, series) in enumerate(diagnostics.species.items()):
            mean, error = series[f"mean_{name}"][-1], series[f"mean_{name}_error"][-1]
            label = rf"{plain(species)}: {mean:.3g} $\pm$ {error:.2g}"
            axes.plot(diagnostics.time, series[name], color=f"C{index}", label=label)
            axes.fill_between(window, mean - error, mean + error, color=f"C{index}", alpha=0.3)
            if series[f"{name}_apar"].any():
                label = rf"{plain(species)}, by $A_\parallel$"
                part = series[f"{name}_apar"]
                axes.plot(diagnostics.time, part, ":", color=f"C{index}", label=label)
        finish(axes, f"{title}, and its mean from t = {window[0]:.4g}", quantity)
    return named(figure, "heat_flux")


def zonal_flow(folder: Path) -> Picture:
    figure, (plane, history) = panels(1, 2, (5.5, PANEL[1]))
    with open_results(folder / "diagnostics.h5") as file:
        time, x = axes_of(file["zonal_flow"]).values()
        every = -(-len(time) // MOST_CELLS)
        flow, potential = file["zonal_flow"][::every], file["zonal_potential"][:]
    draw_plane(figure, plane, flow.T, {"x": x, "time": time[::every]}, "flow along y")
    plane.set_title("Zonal flow")
    history.plot(time, potential[:, 0], label="at x = 0")
    history.plot(time, np.sqrt((potential**2).mean(axis=1)), label="root mean square")
    finish(history, "Zonal potential", r"$\langle \phi \rangle$")
    return named(figure, "zonal_flow")


def draw(folder: Path, _fit: ModeFit | None) -> Iterator[Picture | str]:
    if found := read_rates(folder):
        yield growth(folder, found)
        if files := step_files(folder / "moments"):
            yield mode_structures(files[-1], found)
    if has_quantity(folder, "mean_from"):
        yield fluxes(read_diagnostics(folder))
    if has_quantity(folder, "zonal_flow"):
        yield zonal_flow(folder)
