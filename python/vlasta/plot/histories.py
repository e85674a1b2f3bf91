"""Pictures of the diagnostics over time."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..diagnostics import Diagnostics, mode_name
from ..files import Reals
from ..fit import Fit
from ..fit.roots import Wave
from .picture import Picture, panels, plain, symbol
from .scales import ROUNDING, use_log_axis
from .view import View

PANEL = (4.6, 3.7)
MOST_MODES = 8
FIT = "fit"
"""The id of a fitted line."""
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


def add_legend(axes: Axes) -> None:
    if labels := axes.get_legend_handles_labels()[1]:
        columns = max(1, min(4, 48 // (5 + max(map(len, labels)))))
        axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.2), ncols=columns, frameon=False)


def finish(
    axes: Axes, title: str, quantity: str, along: str = "time", *, log: bool = False
) -> None:
    axes.set(title=title, xlabel=symbol(along), ylabel=quantity)
    axes.margins(x=0)
    axes.grid()
    add_legend(axes)
    if log:
        use_log_axis(axes)


def plot_envelope(axes: Axes, time: Reals, sizes: Reals, wave: Wave, power: int) -> None:
    """`sizes` go as the amplitude to that power. It touches them once the transients are past."""
    window = (time >= wave.start) & (time <= wave.end)
    shape = np.exp(power * wave.rate * (time[window] - wave.start))
    height = (sizes[window] / shape)[2 * len(shape) // 3 :].max()
    label = f"γ = {wave.rate:.4g}, ω = {wave.frequency:.4g}"
    axes.plot(time[window], height * shape, "k--", label=label, gid=FIT)
    axes.axvspan(wave.start, wave.end, color="0.5", alpha=0.1, linewidth=0)


def plot_errors(axes: Axes, time: Reals, invariants: dict[str, Reals]) -> None:
    """Each starts where it is first known: a resumed run may record more than it began with."""
    for name, values in invariants.items():
        first = values[np.isfinite(values).argmax()]
        axes.plot(time, np.abs(values - first) / (abs(first) or 1), label=name)
    finish(axes, "Conservation errors", "size of the relative change", log=True)


def energies(diagnostics: Diagnostics, fit: Fit) -> Figure:
    figure, (field, exchange) = panels(1, 2, PANEL)
    totals = diagnostics.totals
    kinds = [name for name in ("electric", "magnetic") if f"{name}_energy" in totals] or ["field"]
    for kind in kinds:
        label = kind if len(kinds) > 1 else None
        field.plot(diagnostics.field_time, totals[f"{kind}_energy"], label=label)
    if fit.wave:
        plot_envelope(field, diagnostics.field_time, totals["field_energy"], fit.wave, 2)
    finish(field, "Field energy", "energy", log=True)

    def plot_change(time: Reals, energy: Reals, label: str, style: str = "") -> None:
        exchange.plot(time, energy - energy[0], style, label=label)

    plot_change(diagnostics.field_time, totals["field_energy"], "field")
    if "electron_energy" in totals:
        plot_change(diagnostics.field_time, totals["electron_energy"], "Boltzmann electrons")
    for name, series in diagnostics.species.items():
        plot_change(diagnostics.time, series["kinetic_energy"], f"kinetic, {plain(name)}")
    plot_change(diagnostics.time, totals["total_energy"], "total", "k")
    finish(exchange, "Exchange of energy", "change since the start")
    return figure


def balance(totals: dict[str, Reals], signs: dict[str, int]) -> Reals:
    """What stays constant, from those of the terms that this run has."""
    terms = [sign * totals[name] for name, sign in signs.items() if name in totals]
    return np.asarray(np.sum(terms, axis=0))


def conservation(diagnostics: Diagnostics) -> Figure:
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
    return figure


def modes(diagnostics: Diagnostics, fit: Fit) -> Figure:
    figure, (sizes, parts) = panels(1, 2, PANEL)
    time = diagnostics.field_time
    names = strongest_first(diagnostics)[:MOST_MODES]
    shown = mode_name(fit.mode) if fit.mode else names[0]
    if shown not in names:
        names[-1] = shown
    strongest = diagnostics.modes[shown]
    for name in names:
        size = np.abs(diagnostics.modes[name])
        if size.max() >= ROUNDING * np.abs(strongest).max():
            sizes.plot(time, size, label=name)
    if fit.wave:
        waves = 1 if fit.wave.partner is None else 2
        own = waves * np.array([fit.wave.size_at(it) for it in time])
        plot_envelope(sizes, time, own, fit.wave, 1)
    finish(sizes, f"Strongest modes of {symbol(diagnostics.field)}", "amplitude", log=True)

    parts.plot(time, strongest.real, label="real part")
    parts.plot(time, strongest.imag, label="imaginary part")
    finish(parts, f"Mode {shown}", symbol(diagnostics.field))
    return figure


def of_modes(view: View) -> Iterator[Picture]:
    if view.diagnostics.modes:
        yield Picture("modes", partial(modes, view.diagnostics, view.fit))
