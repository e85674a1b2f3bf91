"""What is drawn of a guiding-centre, drift-kinetic or gyrokinetic run."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import QuadMesh
from matplotlib.figure import Figure

from ..diagnostics import Diagnostics
from ..files import Reals, open_results
from ..fit import Fit
from . import histories, maps
from .films import Film, Frames, draw_plane
from .frames import Frame, read_frame, species_arrays
from .histories import PANEL, finish, plot_envelope
from .picture import Picture, file_stem, panels, symbol
from .scales import Scale
from .view import View

PLANE = ("theta", "r")
INVARIANTS = ("mass", "l2_norm", "total_energy", "angular_momentum", "toroidal_momentum")
LOST = {
    "mass": {"sink_mass": 1},
    "total_energy": {"sink_energy": 1, "source_energy": -1},
}
MOST_ANGLES = 720


def growth(diagnostics: Diagnostics, fit: Fit) -> Figure:
    figure, (size, energies) = panels(1, 2, PANEL)
    time, totals = diagnostics.time, diagnostics.totals
    size.plot(time, totals["phi_fluctuation"])
    if fit.wave:
        plot_envelope(size, time, totals["phi_fluctuation"], fit.wave, 1)
    finish(
        size, "Fluctuation of the potential", r"$\|\phi - \langle\phi\rangle_\theta\|$", log=True
    )
    for name in ("field", "kinetic", "total"):
        if (energy := totals.get(f"{name}_energy")) is not None:
            energies.plot(time, energy - energy[0], label=name)
    finish(energies, "Exchange of energy", "change since the start")
    return figure


def profile_history(folder: Path, name: str, time: Reals) -> tuple[Reals, dict[str, Reals]]:
    """Over r and some of the times."""
    with open_results(folder / "diagnostics.h5") as file:
        every = -(-len(time) // maps.MOST_HISTORY_FRAMES)
        return file[name][: len(time) : every].T, {"r": file["r"][:], "time": time[::every]}


def heat_flux(folder: Path, diagnostics: Diagnostics) -> Figure:
    figure, (mean, history) = panels(1, 2, PANEL)
    mean.plot(diagnostics.time, diagnostics.totals["heat_flux"])
    finish(mean, "Radial heat flux", "mean over the volume")
    flux, nodes = profile_history(folder, "heat_flux_profile", diagnostics.time)
    draw_plane(history, flux, nodes, "heat flux")
    return figure


def zonal_flow(folder: Path, time: Reals) -> Figure:
    figure, (history, strongest) = panels(1, 2, PANEL)
    potential, nodes = profile_history(folder, "zonal_potential", time)
    flow = np.gradient(potential, nodes["r"], axis=0)
    draw_plane(history, flow, nodes, r"zonal flow, $\partial_r \langle\phi\rangle$")
    ring = np.square(flow).sum(axis=1).argmax()
    strongest.plot(nodes["time"], flow[ring])
    finish(strongest, f"Zonal flow at r = {nodes['r'][ring]:.4g}, where it is strongest", "speed")
    return figure


def temperature(folder: Path, time: Reals) -> Figure:
    figure, (profiles, history) = panels(1, 2, PANEL)
    values, nodes = profile_history(folder, "temperature_profile", time)
    for frame in (0, -1):
        profiles.plot(nodes["r"], values[:, frame], label=f"t = {nodes['time'][frame]:.5g}")
    finish(profiles, "Temperature of the ions", "T", "r")
    draw_plane(history, values - values[:, :1], nodes, "change of T since the start")
    return figure


def with_midpoints(nodes: Reals) -> Reals:
    """The edges of the cells along the last axis, between two walls."""
    return np.concatenate(
        [nodes[..., :1], (nodes[..., 1:] + nodes[..., :-1]) / 2, nodes[..., -1:]], -1
    )


def draw_disc(axes: Axes, frame: Frame, scale: Scale) -> QuadMesh:
    """Each cell is cut into thin sectors, so that the walls come out round."""
    angles = frame.axes["theta"]
    cuts = -(-MOST_ANGLES // len(angles))
    edges = np.linspace(0, 2 * np.pi, cuts * len(angles) + 1) - np.pi / len(angles)
    if frame.mesh is None:
        x, y = (np.outer(part(edges), frame.axes["r"]) for part in (np.cos, np.sin))
    else:
        x, y = (
            np.transpose([np.interp(edges, angles, ring, period=2 * np.pi) for ring in part.T])
            for part in frame.mesh
        )
    axes.plot(x[:, [0, -1]], y[:, [0, -1]], "k", linewidth=0.6)
    axes.set(aspect="equal", xlabel=symbol("x"), ylabel=symbol("y"))
    return scale.mesh(
        axes, (with_midpoints(x), with_midpoints(y)), frame.values.repeat(cuts, axis=0)
    )


def discs(stem: str, title: str, files: list[Path], name: str, quantity: str) -> Film:
    """Also shows what departs from the mean over theta, without which a small wave is invisible."""

    def read(path: Path) -> Frames:
        frame = read_frame(path, name, PLANE)
        ripple = replace(frame, values=frame.values - frame.values.mean(axis=0))
        return {
            f"${quantity}$": frame,
            rf"${quantity} - \langle {quantity} \rangle_\theta$": ripple,
        }

    return Film(stem, title, files, read, draw_disc)


def planes(view: View, is_kinetic: bool) -> Iterator[Film]:
    if view.field_files:
        yield discs("potential", "Potential", view.field_files, "phi", r"\phi")
    if not is_kinetic:
        if len(view.slices) > len(view.field_files):
            yield discs("density", "Density", view.slices, "density_r_theta", r"\rho")
        elif view.field_files:
            yield discs("density", "Density", view.field_files, "density", r"\rho")
        return
    if view.moments:
        yield discs("moments-ions", "Density of guiding centres", view.moments, "ions/density", "n")
    if view.snapshots:
        yield discs("phase_space-ions-r_theta", "ions", view.snapshots, "ions/f", "f")
        read = partial(maps.read_arrays, {"ions/f": "$f$"}, ("r", "v"))
        yield Film("phase_space-ions-r_v", "ions", view.snapshots, read)
    for (species, name), axes in (species_arrays(view.slices[0]) if view.slices else {}).items():
        stem, path = file_stem("slice", species, name.removeprefix("f_")), f"{species}/{name}"
        title = maps.slice_title(view.slices[0], species, name)
        if tuple(axes) == PLANE:
            yield discs(stem, title, view.slices, path, "f")
        else:
            yield Film(stem, title, view.slices, partial(maps.read_arrays, {path: "$f$"}, axes))


def conservation(diagnostics: Diagnostics) -> Figure:
    figure, (errors,) = panels(1, 1, (6, PANEL[1]))
    totals = diagnostics.totals
    invariants = {
        name.replace("_", " "): totals[name]
        + sum(sign * totals[it] for it, sign in LOST.get(name, {}).items() if it in totals)
        for name in INVARIANTS
        if name in totals
    }
    histories.plot_errors(errors, diagnostics.time, invariants)
    return figure


def draw(view: View) -> Iterator[Picture | Film | str]:
    if not view.quantities & {"r", "angular_momentum"}:
        return
    folder, diagnostics = view.folder, view.diagnostics
    is_kinetic = "heat_flux_profile" in view.quantities
    yield Picture("growth", partial(growth, diagnostics, view.fit))
    yield Picture("conservation", partial(conservation, diagnostics))
    yield from histories.of_modes(view)
    if is_kinetic:
        yield Picture("heat_flux", partial(heat_flux, folder, diagnostics))
    if "zonal_potential" in view.quantities:
        yield Picture("zonal_flow", partial(zonal_flow, folder, diagnostics.time))
        yield Picture("temperature", partial(temperature, folder, diagnostics.time))
    films = list(planes(view, is_kinetic))
    yield from films
    if not films:
        yield "To draw the planes, run with output.moments_every."
