"""Pictures of the diagnostics over time."""

from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes

from .diagnostics import Diagnostics
from .files import Reals
from .picture import Picture, named, panels, plain
from .wave_fit import Wave, fit_wave

PANEL = (4.6, 3.7)
MOST_MODES = 8
ROUNDING = 1e-13


@dataclass(frozen=True)
class ModeFit:
    mode: str
    wave: Wave

    def __str__(self) -> str:
        wave = self.wave
        kind = "travelling wave" if wave.travels else "standing wave"
        return (
            f"Mode {self.mode}: rate {wave.rate:.5g}, frequency {wave.frequency:.5g} "
            f"({kind if wave.frequency else 'no oscillation'}, "
            f"t = {wave.start:.4g} to {wave.end:.4g}, misfit {wave.misfit:.0e})"
        )


def describe(fit: ModeFit | None) -> str:
    return str(fit or "No rate is fitted: no mode follows one exponential for long enough.")


def strongest_first(diagnostics: Diagnostics) -> list[str]:
    """Modes that differ by rounding alone keep the order of the config."""
    peaks = {name: float(f"{np.abs(mode).max():.6g}") for name, mode in diagnostics.modes.items()}
    return sorted(peaks, key=lambda name: -peaks[name])


def fit_strongest_mode(diagnostics: Diagnostics) -> ModeFit | None:
    if not diagnostics.modes:
        return None
    mode = strongest_first(diagnostics)[0]
    # Row 0 is out of step with the others where the field is known at half steps.
    wave = fit_wave(diagnostics.field_time[1:], diagnostics.modes[mode][1:])
    return ModeFit(mode, wave) if wave else None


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
    """`sizes` go as the amplitude to that power."""
    window = (time >= wave.start) & (time <= wave.end)
    shape = np.exp(power * wave.rate * (time[window] - wave.start))
    axes.plot(time[window], shape * (sizes[window] / shape).max(), "k--", label=label)
    axes.axvspan(wave.start, wave.end, color="0.5", alpha=0.1, linewidth=0)


def plot_errors(axes: Axes, time: Reals, invariants: dict[str, Reals]) -> None:
    for name, values in invariants.items():
        plot_sizes(axes, time, np.abs(values - values[0]) / (abs(values[0]) or 1), name)
    finish(axes, "Conservation errors", "relative change")


def energies(diagnostics: Diagnostics, fit: ModeFit | None) -> Picture:
    figure, (field, exchange) = panels(1, 2, PANEL)
    totals = diagnostics.totals
    plot_sizes(field, diagnostics.field_time, totals["field_energy"])
    if fit:
        wave = fit.wave
        label = rf"mode {fit.mode}: $\gamma$ = {wave.rate:.5g}, $\omega$ = {wave.frequency:.5g}"
        plot_envelope(field, diagnostics.field_time, totals["field_energy"], wave, 2, label)
    finish(field, "Field energy", r"$\frac{1}{2}\int |E|^2\,dx$")

    def plot_change(time: Reals, energy: Reals, label: str, style: str = "") -> None:
        exchange.plot(time, energy - energy[0], style, label=label)

    plot_change(diagnostics.field_time, totals["field_energy"], "field")
    for name, series in diagnostics.species.items():
        plot_change(diagnostics.time, series["kinetic_energy"], f"kinetic, {plain(name)}")
    plot_change(diagnostics.time, totals["total_energy"], "total", "k")
    finish(exchange, "Exchange of energy", "change since the start")
    return named(figure, "energies")


def conservation(diagnostics: Diagnostics) -> Picture:
    figure, (errors, momentum, minimum) = panels(1, 3, (4.2, PANEL[1]))
    time, totals = diagnostics.time, diagnostics.totals
    supplied = totals.get("source_mass", 0) - totals.get("sink_mass", 0)
    supplied -= totals.get("walls_taken", 0)
    balance = "mass balance" if np.ndim(supplied) else "mass + outflow"
    invariants = {
        balance: totals["mass"] + totals["outflow"] - supplied,
        "total energy": totals["total_energy"],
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
    strongest = diagnostics.modes[shown]
    for name in names:
        size = np.abs(diagnostics.modes[name])
        if size.max() >= ROUNDING * np.abs(strongest).max():
            plot_sizes(sizes, time, size, name)
    if fit:
        plot_envelope(sizes, time, np.abs(strongest), fit.wave, 1, "fit")
    finish(sizes, "Strongest modes of the potential", r"$|\hat\phi|$")

    parts.plot(time, strongest.real, label="real part")
    parts.plot(time, strongest.imag, label="imaginary part")
    finish(parts, f"Mode {shown}", r"$\hat\phi$")
    return named(figure, "modes")
