"""What is drawn of a run of the gyrokinetic slab, and of turbulence in a flux tube."""

from collections.abc import Iterator
from pathlib import Path

from . import histories, maps
from .diagnostics import Diagnostics, has_quantity, read_diagnostics
from .files import open_results
from .frames import species_arrays, step_files
from .histories import PANEL, finish, plot_envelope, plot_sizes
from .mode_fit import ModeFit
from .picture import Picture, named, panels, plain

SPECTRA = {
    "phi": ("Potential", r"$\phi^2$"),
    "free_energy": ("Free energy", "W"),
    "heat_flux": ("Heat flux", "Q"),
}


def energies(diagnostics: Diagnostics, fit: ModeFit | None) -> Picture:
    figure, (sizes, balance, flux) = panels(1, 3, (4.2, PANEL[1]))
    time, totals = diagnostics.time, diagnostics.totals
    plot_sizes(sizes, time, totals["free_energy"], "all")
    plot_sizes(sizes, time, totals["field_energy"], "in the field")
    if fit:
        label = rf"$\gamma$ = {fit.wave.rate:.4g}"
        plot_envelope(sizes, time, totals["field_energy"], fit.wave, 2, label)
    finish(sizes, "Free energy", "W")

    change = totals["free_energy"] - totals["free_energy"][0]
    drive, lost = totals["integrated_drive"], totals["integrated_dissipation"]
    balance.plot(time, drive, label="drive")
    balance.plot(time, -lost, label="dissipation")
    balance.plot(time, change, label="change of W")
    balance.plot(time, change - drive + lost, "k", label="unaccounted for")
    finish(balance, "Balance of the free energy", "integral over time")

    flux.plot(time, totals["heat_flux"])
    finish(flux, "Heat flux", "Q")
    return named(figure, "energies")


def spectra(folder: Path, diagnostics: Diagnostics) -> Picture:
    figure, grid = panels(1, len(SPECTRA), (4.2, PANEL[1]))
    time = diagnostics.time
    late = slice(len(time) // 2, len(time))
    with open_results(folder / "diagnostics.h5") as file:
        for axes, (name, (title, quantity)) in zip(grid, SPECTRA.items(), strict=True):
            for axis, colour in (("kx", "C0"), ("ky", "C1")):
                if (path := f"{name}_spectrum_{axis}") in file:
                    mean = file[path][late].mean(axis=0)
                    axes.plot(file[axis][:], mean, ".-", color=colour, label=f"by $|k_{axis[1]}|$")
                    if name != "heat_flux" and mean.max() > 0:
                        axes.set_yscale("log", nonpositive="mask")
            finish(axes, title, quantity)
            axes.set_xlabel("wavenumber")
    figure.suptitle(f"Spectra, averaged from t = {time[late][0]:.5g} to {time[-1]:.5g}")
    return named(figure, "spectra")


def draw(folder: Path, fit: ModeFit | None) -> Iterator[Picture | str]:
    if not has_quantity(folder, "integrated_drive"):
        return
    diagnostics = read_diagnostics(folder)
    yield energies(diagnostics, fit)
    yield spectra(folder, diagnostics)
    if diagnostics.modes:
        yield histories.modes(diagnostics, fit)
    yield from maps.pictures(folder)
    if snapshots := step_files(folder / "snapshots"):
        for (species, _), (_, v, along, *_) in species_arrays(snapshots[0]).items():
            rows = {"g": maps.read_frames(snapshots, f"{species}/f", (along, v))}
            figure = maps.titled_figure(f"{plain(species)}: g", rows)
            yield named(figure, "phase_space", species, f"{along}_v")
    yield from maps.hints(folder)
