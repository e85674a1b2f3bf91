"""Pictures of the diagnostics over time."""

import numpy as np
from matplotlib.axes import Axes

from .diagnostics import Diagnostics
from .files import Reals
from .mode_fit import ModeFit
from .picture import Picture, named, panels, plain, symbol
from .roots import Wave

PANEL = (4.6, 3.7)
MOST_MODES = 8
ROUNDING = 1e-13
MASS_TERMS = {
    **dict.fromkeys(["mass", "outflow", "wall_mass", "sink_mass"], 1),
    **dict.fromkeys(["inflow_mass", "source_mass"], -1),
}
ENERGY_TERMS = {
    **dict.fromkeys(["total_energy", "wall_energy", "sink_energy"], 1),
    **dict.fromkeys(["inflow_energy", "source_energy", "drive_work"], -1),
}


def strongest_first(diagnostics: Diagnostics) -> list[str]:
    """Modes that differ by rounding alone keep the order of the config."""
    peaks = {name: float(f"{np.abs(mode).max():.6g}") for name, mode in diagnostics.modes.items()}
    return sorted(peaks, key=lambda name: -peaks[name])


def finish(axes: Axes, title: str, quantity: str) -> None:
    axes.set(title=title, xlabel="time", ylabel=quantity)
    axes.margins(x=0)
    axes.grid()
    if axes.get_legend_handles_labels()[0]:
        axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.17), ncols=3, frameon=False)


def plot_sizes(axes: Axes, time: Reals, sizes: Reals, label: str | None = None) -> None:
    """On a logarithmic axis, once there is something above zero to show."""
    axes.plot(time, sizes, label=label)
    if (sizes > 0).any():
        axes.set_yscale("log", nonpositive="mask")


def plot_envelope(
    axes: Axes, time: Reals, sizes: Reals, wave: Wave, power: int, label: str
) -> None:
    """`sizes` go as the amplitude to that power. It touches them once the transients are past."""
    window = (time >= wave.start) & (time <= wave.end)
    shape = np.exp(power * wave.rate * (time[window] - wave.start))
    height = (sizes[window] / shape)[2 * len(shape) // 3 :].max()
    axes.plot(time[window], height * shape, "k--", label=label)
    axes.axvspan(wave.start, wave.end, color="0.5", alpha=0.1, linewidth=0)


def plot_errors(axes: Axes, time: Reals, invariants: dict[str, Reals]) -> None:
    """Each starts where it is first known: a resumed run may record more than it began with."""
    for name, values in invariants.items():
        first = values[np.isfinite(values).argmax()]
        plot_sizes(axes, time, np.abs(values - first) / (abs(first) or 1), name)
    finish(axes, "Conservation errors", "relative change")


def energies(diagnostics: Diagnostics, fit: ModeFit | None) -> Picture:
    figure, (field, exchange) = panels(1, 2, PANEL)
    totals = diagnostics.totals
    kinds = [name for name in ("electric", "magnetic") if f"{name}_energy" in totals] or ["field"]
    for kind in kinds:
        plot_sizes(
            field,
            diagnostics.field_time,
            totals[f"{kind}_energy"],
            kind if len(kinds) > 1 else None,
        )
    if fit:
        wave = fit.wave
        label = rf"mode {fit.mode}: $\gamma$ = {wave.rate:.5g}, $\omega$ = {wave.frequency:.5g}"
        plot_envelope(field, diagnostics.field_time, totals["field_energy"], wave, 2, label)
    finish(field, "Field energy", "energy")

    def plot_change(time: Reals, energy: Reals, label: str, style: str = "") -> None:
        exchange.plot(time, energy - energy[0], style, label=label)

    plot_change(diagnostics.field_time, totals["field_energy"], "field")
    if "electron_energy" in totals:
        plot_change(diagnostics.field_time, totals["electron_energy"], "Boltzmann electrons")
    for name, series in diagnostics.species.items():
        plot_change(diagnostics.time, series["kinetic_energy"], f"kinetic, {plain(name)}")
    plot_change(diagnostics.time, totals["total_energy"], "total", "k")
    finish(exchange, "Exchange of energy", "change since the start")
    return named(figure, "energies")


def balance(totals: dict[str, Reals], signs: dict[str, int]) -> Reals:
    """What stays constant, from those of the terms that this run has."""
    terms = [sign * totals[name] for name, sign in signs.items() if name in totals]
    return np.asarray(np.sum(terms, axis=0))


def conservation(diagnostics: Diagnostics) -> Picture:
    figure, (errors, momentum, minimum) = panels(1, 3, (4.2, PANEL[1]))
    time, totals = diagnostics.time, diagnostics.totals
    lacks_sources = "source_mass" in totals and "source_energy" not in totals
    invariants = {
        "mass balance": balance(totals, MASS_TERMS),
        "energy, sources aside" if lacks_sources else "energy balance": balance(
            totals, ENERGY_TERMS
        ),
        "L2 norm": totals["l2_norm"],
    }
    plot_errors(errors, time, invariants)

    species = diagnostics.species.values()
    for name in next(iter(species), {}):
        if name.startswith("momentum_"):
            total = np.sum([series[name] for series in species], axis=0)
            momentum.plot(time, total - total[0], label=f"along {name.removeprefix('momentum_')}")
    finish(momentum, "Total momentum", "change since the start")

    for name, series in diagnostics.species.items():
        minimum.plot(time, series["min_f"], label=f"f of {plain(name)}")
    finish(minimum, "Positivity", "minimum of f")
    return named(figure, "conservation")


def modes(diagnostics: Diagnostics, fit: ModeFit | None) -> Picture:
    figure, (sizes, parts) = panels(1, 2, PANEL)
    time = diagnostics.field_time
    names = strongest_first(diagnostics)[:MOST_MODES]
    shown = fit.mode if fit else names[0]
    if shown not in names:
        names[-1] = shown
    strongest = diagnostics.modes[shown]
    for name in names:
        size = np.abs(diagnostics.modes[name])
        if size.max() >= ROUNDING * np.abs(strongest).max():
            plot_sizes(sizes, time, size, name)
    if fit:
        waves = 1 if fit.wave.partner is None else 2
        own = waves * np.array([fit.wave.size_at(it) for it in time])
        plot_envelope(sizes, time, own, fit.wave, 1, "fit")
    finish(sizes, f"Strongest modes of {symbol(diagnostics.field)}", "amplitude")

    parts.plot(time, strongest.real, label="real part")
    parts.plot(time, strongest.imag, label="imaginary part")
    finish(parts, f"Mode {shown}", symbol(diagnostics.field))
    return named(figure, "modes")
