"""Chooses the mode and the time of a run that a rate may be fitted to, and states the result."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..diagnostics import Diagnostics
from ..files import Reals
from .result import Fit, Window, rows_within
from .roots import FEWEST_E_FOLDINGS, FEWEST_SAMPLES, Wave
from .wave_fit import fit_wave, main_term

NEGLIGIBLE_FORCING = 1e-3
"""Beside the plasma's own field."""
LEAST_SHARE = 0.1
"""Of the field, for a mode to speak for the run."""
OVERTAKING_SHARE = 0.4
MOST_BOUNCES = 2
NO_WAVE = Fit(reason="No wave was recorded. Run with output.modes.")


@dataclass(frozen=True)
class Outline:
    """What solver/driver/case_outline.hpp tells of the case."""

    box: dict[str, list[float]]
    forcing: list[float]
    charge_over_mass: float
    velocity_spacings: list[float]
    light_speed: float = 0

    @property
    def lengths(self) -> Reals:
        return np.array([high - low for low, high in self.box.values()])

    @property
    def volume(self) -> float:
        return float(self.lengths.prod() * np.mean(self.box.get("r", 1)))

    def wavenumber(self, numbers: tuple[int, ...]) -> float:
        return float(np.linalg.norm(2 * np.pi * np.array(numbers) / self.lengths))

    def recurrence_time(self, numbers: tuple[int, ...]) -> float:
        paces = np.abs(numbers) / self.lengths * self.velocity_spacings
        return float(max(1 / paces[paces > 0], default=np.inf))


def mode_energies(diagnostics: Diagnostics, outline: Outline) -> tuple[dict[str, Reals], Reals]:
    """Each wave's part of the field, with its opposite's, and the whole that these add up to."""
    numbers, totals = diagnostics.mode_numbers, diagnostics.totals
    squares: dict[str, Reals] = {
        name: outline.volume * size**2 for name, size in diagnostics.mode_sizes.items()
    }
    if diagnostics.field != "phi":
        weight = outline.light_speed**2 if diagnostics.field.startswith("b") else 1
        return {name: weight * square for name, square in squares.items()}, totals["field_energy"]
    if "phi_fluctuation" not in totals:
        wavenumbers = {name: outline.wavenumber(it) for name, it in numbers.items() if any(it)}
        return {name: squares[name] * k**2 for name, k in wavenumbers.items()}, totals[
            "field_energy"
        ]
    # Zonal flows often end strongest, but only follow the waves that drive them.
    poloidal = 0 if "r" in outline.box else 1
    parts = {name: 2.0 * squares[name] for name, it in numbers.items() if any(it[poloidal:])}
    # `phi_fluctuation` leaves out the waves that run along z alone.
    axial = [part for name, part in parts.items() if numbers[name][poloidal] == 0]
    return parts, sum(axial, totals["phi_fluctuation"] ** 2)


def free_stretches(diagnostics: Diagnostics, outline: Outline) -> Iterator[slice]:
    """The rows in which nothing forces the plasma."""
    rows = min(len(outline.forcing), len(diagnostics.time))
    field = np.sqrt(2 * np.abs(diagnostics.totals["field_energy"][:rows]) / outline.volume)
    # A standing wave passes through zero, so the field is taken at its largest nearby.
    blocks = np.arange(0, rows, max(FEWEST_SAMPLES, rows // 100))
    nearby = np.repeat(np.maximum.reduceat(field, blocks), np.diff([*blocks, rows]))
    is_free = np.array(outline.forcing[:rows]) <= NEGLIGIBLE_FORCING * nearby
    # Row 0 is out of step with the others where the field is known at half steps.
    edges = np.flatnonzero(np.diff(np.concatenate([[0, 0], is_free[1:], [0]])))
    for start, end in edges.reshape(-1, 2):
        # Before a drive has begun, the field may be rounding noise.
        if end - start >= 2 * FEWEST_SAMPLES and field[start:end].max() >= 1e-8 * field.max():
            yield slice(start, end)


def leading_mode(sizes: dict[str, Reals]) -> str:
    """The first to come near the largest amplitude. Those that end largest may only feed on it."""
    table = np.array(list(sizes.values()))
    row = (table.max(axis=0) >= 0.1 * table.max()).argmax()
    # A standing wave may be passing through zero just then.
    nearby = table[:, row : row + table.shape[1] // 20 + 1].max(axis=1)
    # Modes that differ by rounding alone keep the order of the config.
    return list(sizes)[int((nearby >= (1 - 1e-6) * nearby.max()).argmax())]


def trapping_time(diagnostics: Diagnostics, outline: Outline, mode: str, wave: Wave) -> float:
    """When a particle in a trough of the wave has swung to and fro too often for linear theory."""
    if diagnostics.field != "phi":
        return np.inf
    time = diagnostics.field_time
    sizes = np.minimum(diagnostics.mode_sizes[mode], [2 * wave.size_at(it) for it in time])
    wavenumber = outline.wavenumber(diagnostics.mode_numbers[mode])
    frequency = wavenumber * np.sqrt(2 * sizes * outline.charge_over_mass)
    bounces = np.cumsum(frequency) * diagnostics.time[1] / (2 * np.pi)
    return float(time[bounces > MOST_BOUNCES].min(initial=np.inf))


def share_of_field(time: Reals, part: Reals, whole: Reals, wave: Wave | None) -> float:
    """The mode's, while it follows the wave."""

    def until(end: float) -> float:
        return float(part[time <= end].sum() / (whole[time <= end].sum() or np.inf))

    if wave is None or wave.e_foldings < FEWEST_E_FOLDINGS:
        return until(wave.end if wave else time[-1])
    # An instability may overtake other waves late in its growth. A mere harmonic gains too, but
    # never gets that far.
    record = np.maximum.accumulate(part)
    gain = np.exp(np.minimum(2 * wave.rate * (time - wave.end), 200))
    lags = (time > wave.end) & (record < 0.6 * gain * np.interp(wave.end, time, record))
    last = until(time[lags].min(initial=time[-1]))
    return last if last > OVERTAKING_SHARE else until((wave.start + wave.end) / 2)


def fit_stretch(diagnostics: Diagnostics, outline: Outline, asked: str | None, rows: slice) -> Fit:
    parts, whole = mode_energies(diagnostics, outline)
    if not parts and not asked:
        return NO_WAVE
    if not whole[rows].any():
        return Fit(reason="There is no field.")
    mode = asked or leading_mode({name: diagnostics.mode_sizes[name][rows] for name in parts})
    time, amplitude = diagnostics.field_time[rows], diagnostics.modes[mode][rows]
    wave = fit_wave(time, amplitude)
    share = 1 if asked else share_of_field(time, parts[mode][rows], whole[rows], wave)
    if not share >= LEAST_SHARE:
        return Fit(
            reason=f"The leading one of the recorded modes, {mode}, holds only {share:.1%} of "
            "the field. Seed one wave, and name it in output.modes."
        )
    if wave is None:
        return Fit(
            reason=f"From t = {time[0]:.4g} to {time[-1]:.4g}, mode {mode} has no linear phase "
            "that lasts for a period of its slowest wave, or for 1.5 e-foldings. Run for longer, "
            "lower the perturbation, or refine the velocity grid to delay the recurrence."
        )
    numbers = diagnostics.mode_numbers[mode]
    if "field_time" in diagnostics.totals and wave.e_foldings < FEWEST_E_FOLDINGS:
        # What trapping or the grid's own beams keep alive can be as steady as any root.
        trapping = trapping_time(diagnostics, outline, mode, wave)
        recurrence = time[0] + outline.recurrence_time(numbers)
        if wave.end > min(trapping, recurrence):
            before = time < min(trapping, recurrence)
            wave = fit_wave(time[before], amplitude[before])
        if wave is None and trapping < recurrence:
            return Fit(reason=f"Mode {mode} traps particles. Lower the perturbation or the drive.")
        if wave is None:
            return Fit(
                reason=f"Mode {mode} recurs at t = {recurrence:.4g}. Refine the velocity grid."
            )
    return Fit.of(wave, numbers)


def fit_window(
    diagnostics: Diagnostics, outline: Outline, asked: str | None, window: Window
) -> Fit:
    """The user vouches for the window, so its largest term is taken, whatever has caused it."""
    rows = rows_within(diagnostics.field_time, window, FEWEST_SAMPLES)
    if "field_time" in diagnostics.totals and rows.start == 0:
        rows = slice(1, rows.stop)  # It may be out of step with the others.
    waves = mode_energies(diagnostics, outline)[0]
    if not waves and not asked:
        return NO_WAVE
    mode = asked or leading_mode({name: diagnostics.mode_sizes[name][rows] for name in waves})
    wave = main_term(diagnostics.field_time[rows], diagnostics.modes[mode][rows])
    if wave is None:
        return Fit(reason=f"In that window, mode {mode} is no sum of a few exponentials.")
    return Fit.of(wave, diagnostics.mode_numbers[mode])


def fit_run(diagnostics: Diagnostics, outline: Outline, asked: str | None) -> Fit:
    """From the first stretch without forcing that has a linear phase."""
    if min(len(diagnostics.time), len(outline.forcing)) <= 2 * FEWEST_SAMPLES:
        return Fit(reason="The run is too short. Run for longer.")
    failures = {}
    for rows in free_stretches(diagnostics, outline):
        fit = fit_stretch(diagnostics, outline, asked, rows)
        if fit.rate is not None:
            return fit
        failures[rows.stop - rows.start] = fit
    if 10 * max(failures, default=0) > len(diagnostics.time):
        return failures[max(failures)]
    return Fit(
        reason="A drive, a source or a sink keeps acting, so the field is a forced response. "
        "Switch it off, and run on for a few periods."
    )
