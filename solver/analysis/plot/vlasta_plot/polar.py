"""What is drawn of a guiding-centre, drift-kinetic or gyrokinetic run."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from . import histories, maps
from .diagnostics import Diagnostics, has_quantity, read_diagnostics
from .files import Reals, open_results
from .frames import Frame, species_arrays, step_files
from .histories import PANEL, finish, plot_envelope, plot_sizes
from .mode_fit import ModeFit
from .picture import Picture, named, panels

PLANE = ("theta", "r")
INVARIANTS = ("mass", "l2_norm", "total_energy", "angular_momentum", "toroidal_momentum")
LOST = {
    "mass": {"sink_mass": 1},
    "total_energy": {"sink_energy": 1, "source_energy": -1},
}
MOST_ANGLES = 720


def growth(diagnostics: Diagnostics, fit: ModeFit | None) -> Picture:
    figure, (size, energies) = panels(1, 2, PANEL)
    time, totals = diagnostics.time, diagnostics.totals
    plot_sizes(size, time, totals["phi_fluctuation"])
    if fit:
        label = rf"mode {fit.mode}: $\gamma$ = {fit.wave.rate:.5g}"
        plot_envelope(size, time, totals["phi_fluctuation"], fit.wave, 1, label)
    finish(size, "Fluctuation of the potential", r"$\|\phi - \langle\phi\rangle_\theta\|$")
    for name in ("field", "kinetic", "total"):
        if (energy := totals.get(f"{name}_energy")) is not None:
            energies.plot(time, energy - energy[0], label=name)
    finish(energies, "Exchange of energy", "change since the start")
    return named(figure, "growth")


def profile_history(folder: Path, name: str, time: Reals) -> tuple[Reals, dict[str, Reals]]:
    """Over r and some of the times."""
    with open_results(folder / "diagnostics.h5") as file:
        every = -(-len(time) // maps.MOST_HISTORY_FRAMES)
        return file[name][: len(time) : every].T, {"r": file["r"][:], "time": time[::every]}


def heat_flux(folder: Path, diagnostics: Diagnostics) -> Picture:
    figure, (mean, history) = panels(1, 2, PANEL)
    mean.plot(diagnostics.time, diagnostics.totals["heat_flux"])
    finish(mean, "Radial heat flux", "mean over the volume")
    flux, nodes = profile_history(folder, "heat_flux_profile", diagnostics.time)
    maps.draw_plane(figure, history, flux, nodes, "heat flux")
    return named(figure, "heat_flux")


def zonal_flow(folder: Path, time: Reals) -> Picture:
    figure, (history, strongest) = panels(1, 2, PANEL)
    potential, nodes = profile_history(folder, "zonal_potential", time)
    flow = np.gradient(potential, nodes["r"], axis=0)
    maps.draw_plane(figure, history, flow, nodes, r"zonal flow, $\partial_r \langle\phi\rangle$")
    ring = np.square(flow).sum(axis=1).argmax()
    strongest.plot(nodes["time"], flow[ring])
    finish(strongest, f"Zonal flow at r = {nodes['r'][ring]:.4g}, where it is strongest", "speed")
    return named(figure, "zonal_flow")


def temperature(folder: Path, time: Reals) -> Picture:
    figure, (profiles, history) = panels(1, 2, PANEL)
    values, nodes = profile_history(folder, "temperature_profile", time)
    for frame in (0, -1):
        profiles.plot(nodes["r"], values[:, frame], label=f"t = {nodes['time'][frame]:.5g}")
    finish(profiles, "Temperature of the ions", "T")
    profiles.set_xlabel("r")
    maps.draw_plane(figure, history, values - values[:, :1], nodes, "change of T since the start")
    return named(figure, "temperature")


def with_midpoints(nodes: Reals) -> Reals:
    """The edges of the cells along the last axis, between two walls."""
    return np.concatenate(
        [nodes[..., :1], (nodes[..., 1:] + nodes[..., :-1]) / 2, nodes[..., -1:]], -1
    )


def draw_disc(figure: Figure, axes: Axes, frame: Frame, quantity: str) -> None:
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
    corners = with_midpoints(x), with_midpoints(y)
    maps.draw_cells(figure, axes, corners, frame.values.repeat(cuts, axis=0), quantity)
    axes.plot(x[:, [0, -1]], y[:, [0, -1]], "k", linewidth=0.6)
    axes.set(aspect="equal", xlabel="x", ylabel="y")


def discs(title: str, quantity: str, frames: list[Frame]) -> Figure:
    """Also shows what departs from the mean over theta, without which a small wave is invisible."""
    ripples = [replace(it, values=it.values - it.values.mean(axis=0)) for it in frames]
    rows = {quantity: frames, rf"{quantity} less its mean over $\theta$": ripples}
    figure = maps.planes_figure(rows, draw_disc)
    figure.suptitle(maps.with_cuts(title, frames[0]))
    return figure


def planes(folder: Path, is_kinetic: bool) -> Iterator[Picture]:
    snapshots, moments, slices = (
        step_files(folder / it) for it in ("snapshots", "moments", "slices")
    )
    if fields := max(snapshots, moments, key=len):
        yield named(
            discs("Potential", r"$\phi$", maps.read_frames(fields, "phi", PLANE)), "potential"
        )
    if not is_kinetic:
        files = max(fields, slices, key=len)
        if files:
            frames = maps.read_frames(
                files, "density" if files is fields else "density_r_theta", PLANE
            )
            yield named(discs("Density", r"$\rho$", frames), "density")
        return
    if moments:
        frames = maps.read_frames(moments, "ions/density", PLANE)
        yield named(discs("Density of guiding centres", "n", frames), "moments", "ions")
    if snapshots:
        frames = maps.read_frames(snapshots, "ions/f", PLANE)
        yield named(discs("ions: f", "f", frames), "phase_space", "ions", "r_theta")
        frames = maps.read_frames(snapshots, "ions/f", ("r", "v"))
        yield named(maps.titled_figure("ions: f", {"f": frames}), "phase_space", "ions", "r_v")
    for (species, name), axes in (species_arrays(slices[0]) if slices else {}).items():
        frames = maps.read_frames(slices, f"{species}/{name}", axes)
        title = f"ions: {frames[0].description}"
        figure = (
            discs(title, "f", frames)
            if tuple(axes) == PLANE
            else maps.titled_figure(title, {"f": frames})
        )
        yield named(figure, "slice", species, name.removeprefix("f_"))


def conservation(diagnostics: Diagnostics) -> Picture:
    figure, (errors,) = panels(1, 1, (6, PANEL[1]))
    totals = diagnostics.totals
    invariants = {
        name.replace("_", " "): totals[name]
        + sum(sign * totals[it] for it, sign in LOST.get(name, {}).items() if it in totals)
        for name in INVARIANTS
        if name in totals
    }
    histories.plot_errors(errors, diagnostics.time, invariants)
    return named(figure, "conservation")


def draw(folder: Path, fit: ModeFit | None) -> Iterator[Picture | str]:
    is_kinetic = has_quantity(folder, "heat_flux_profile")
    if not has_quantity(folder, "r") and not has_quantity(folder, "angular_momentum"):
        return
    diagnostics = read_diagnostics(folder)
    yield growth(diagnostics, fit)
    yield conservation(diagnostics)
    if diagnostics.modes:
        yield histories.modes(diagnostics, fit)
    if is_kinetic:
        yield heat_flux(folder, diagnostics)
    if has_quantity(folder, "zonal_potential"):
        yield zonal_flow(folder, diagnostics.time)
        yield temperature(folder, diagnostics.time)
    pictures = list(planes(folder, is_kinetic))
    yield from pictures
    if not pictures:
        yield "To draw the planes, run with output.moments_every."
