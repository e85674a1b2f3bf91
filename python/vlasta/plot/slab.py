"""What is drawn of a run of the gyrokinetic slab, and of turbulence in a flux tube."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from matplotlib.figure import Figure

from ..diagnostics import Diagnostics
from ..files import open_results
from ..fit import Fit
from . import histories, maps
from .films import Film
from .frames import species_arrays
from .histories import PANEL, finish, plot_envelope
from .picture import Picture, file_stem, panels, plain
from .view import View

SPECTRA = {
    "phi": ("Potential", r"$\phi^2$"),
    "free_energy": ("Free energy", "W"),
    "heat_flux": ("Heat flux", "Q"),
}


def energies(diagnostics: Diagnostics, fit: Fit) -> Figure:
    figure, (sizes, balance, flux) = panels(1, 3, (4.2, PANEL[1]))
    time, totals = diagnostics.time, diagnostics.totals
    sizes.plot(time, totals["free_energy"], label="all")
    sizes.plot(time, totals["field_energy"], label="in the field")
    if fit.wave:
        plot_envelope(sizes, time, totals["field_energy"], fit.wave, 2)
    finish(sizes, "Free energy", "W", log=True)

    change = totals["free_energy"] - totals["free_energy"][0]
    drive, lost = totals["integrated_drive"], totals["integrated_dissipation"]
    balance.plot(time, drive, label="drive")
    balance.plot(time, -lost, label="dissipation")
    balance.plot(time, change, label="change of W")
    balance.plot(time, change - drive + lost, "k", label="unaccounted for")
    finish(balance, "Balance of the free energy", "integral over time")

    flux.plot(time, totals["heat_flux"])
    finish(flux, "Heat flux", "Q")
    return figure


def spectra(folder: Path, diagnostics: Diagnostics) -> Figure:
    figure, grid = panels(1, len(SPECTRA), (4.2, PANEL[1]))
    time = diagnostics.time
    late = slice(len(time) // 2, len(time))
    with open_results(folder / "diagnostics.h5") as file:
        for axes, (name, (title, quantity)) in zip(grid, SPECTRA.items(), strict=True):
            for axis, colour in (("kx", "C0"), ("ky", "C1")):
                if (path := f"{name}_spectrum_{axis}") in file:
                    mean = file[path][late].mean(axis=0)
                    axes.plot(file[axis][:], mean, ".-", color=colour, label=f"by $|k_{axis[1]}|$")
            finish(axes, title, quantity, "wavenumber", log=name != "heat_flux")
    figure.suptitle(f"Spectra, averaged from t = {time[late][0]:.5g} to {time[-1]:.5g}")
    return figure


def draw(view: View) -> Iterator[Picture | Film | str]:
    if "integrated_drive" not in view.quantities:
        return
    yield Picture("energies", partial(energies, view.diagnostics, view.fit))
    yield Picture("spectra", partial(spectra, view.folder, view.diagnostics))
    yield from histories.of_modes(view)
    yield from maps.pictures(view)
    arrays = species_arrays(view.snapshots[0]) if view.snapshots else {}
    for (species, _), (_, v, along, *_) in arrays.items():
        read = partial(maps.read_arrays, {f"{species}/f": "$g$"}, (along, v))
        stem = file_stem("phase_space", species, f"{along}_v")
        yield Film(stem, plain(species), view.snapshots, read)
