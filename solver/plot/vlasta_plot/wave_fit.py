"""Finds the linear phase of a mode's complex amplitude, and its rate and frequency there.

One model covers a standing wave, a travelling wave and pure growth:
a(t) = exp(rate t) [forward exp(-i frequency t) + backward exp(+i frequency t)].
It is fitted in many windows, since transients come before that phase, and saturation, recurrence or
rounding noise after it.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from .files import Complexes, Reals

FEWEST_SAMPLES = 8
LARGEST_MISFIT = 0.05
FEWEST_E_FOLDINGS = 1.5


@dataclass(frozen=True)
class Wave:
    rate: float
    frequency: float
    """Negative for a wave that travels against the mode's wave vector."""
    travels: bool
    start: float
    end: float
    misfit: float
    """Root mean square, relative to the envelope."""

    @property
    def duration(self) -> float:
        return self.end - self.start

    @property
    def e_foldings(self) -> float:
        return self.rate * self.duration


def windows(samples: int) -> Iterator[slice]:
    """Long windows lie anywhere, short ones only early, which keeps their number small."""
    length = samples
    while length >= FEWEST_SAMPLES:
        last = samples - length
        starts = [*range(0, last, length // 5), last][:30]
        yield from (slice(start, start + length) for start in starts)
        length = int(length / 1.25)


def pole(amplitude: Complexes) -> complex:
    """Rate + i frequency, for each sample, by Prony's method with two conjugate roots."""
    count = len(amplitude)
    samples = np.arange(count)
    early, late = (np.linalg.norm(half) for half in np.array_split(amplitude, 2))
    level = (late / early) ** (2 * samples / count)
    # Samples a quarter of a period apart tell the most, and cannot alias.
    spectrum = np.abs(np.fft.fft(amplitude / level))
    cycles = abs(np.fft.fftfreq(count, 1 / count)[np.argmax(spectrum)])
    lag = max(1, int(count / (4 * max(cycles, 1))))
    rows = np.stack([amplitude[: -2 * lag], amplitude[lag:-lag], amplitude[2 * lag :]], axis=1)
    rows /= level[: -2 * lag, None]
    parts = np.concatenate([rows.real, rows.imag])
    q, p = np.linalg.lstsq(parts[:, :2], parts[:, 2], rcond=1e-9)[0]
    root = complex(max(np.roots([1, -p, -q]), key=abs))
    return complex(np.log(root)) / lag


def fit_window(time: Reals, amplitude: Complexes) -> Wave | None:
    """The wave, if the window holds a period or enough e-foldings of one, and little else."""
    elapsed = time - time[0]
    try:
        with np.errstate(all="raise", under="ignore"):
            found = pole(amplitude) * (len(time) - 1) / elapsed[-1]
            rate, frequency = found.real, abs(found.imag)
            oscillates = frequency * elapsed[-1] >= 2 * np.pi
            if not oscillates and abs(rate) * elapsed[-1] < FEWEST_E_FOLDINGS:
                return None
            steady = amplitude * np.exp(-rate * elapsed)
            basis = np.exp(np.outer(elapsed, [-1j * frequency, 1j * frequency]))
            weights = np.linalg.lstsq(basis, steady, rcond=1e-9)[0]
            misfit = float(np.linalg.norm(steady - basis @ weights) / np.linalg.norm(steady))
    except FloatingPointError:  # The amplitude is zero in part of the window.
        return None
    forward, backward = np.abs(weights)
    travels = bool(max(forward, backward) > 3 * min(forward, backward))
    # A small piece of a standing wave fits nearly any curve.
    is_fragment = not travels and 0 < frequency * elapsed[-1] < 2 * np.pi
    if misfit > LARGEST_MISFIT or is_fragment:
        return None
    sign = -1 if travels and backward > forward else 1
    return Wave(rate, sign * frequency, travels, float(time[0]), float(time[-1]), misfit)


def linear_phase(waves: list[Wave], time: Reals, size: Reals) -> Wave | None:
    """The instability that grows the most, or else the first wave that lasts."""

    def sets_record(wave: Wave) -> bool:
        # A recurrence grows too, but only back to where the mode has been.
        return bool(size[time <= wave.end].max() > 2 * size[time <= wave.start].max())

    unstable = [wave for wave in waves if wave.e_foldings >= 1 and sets_record(wave)]
    if unstable:
        return max(unstable, key=lambda wave: wave.e_foldings)
    # A short wave late in the run is what saturation left, not the linear response.
    early = [wave for wave in waves if wave.start - time[0] <= 1.5 * wave.duration]
    stable = [wave for wave in early if wave.e_foldings < 1]
    longest = max((wave.duration for wave in stable), default=0)
    lasting = [wave for wave in stable if wave.duration >= longest / 4]
    first_end = min((wave.end for wave in lasting), default=0)
    first = [wave for wave in lasting if wave.start < first_end]
    return max(first, key=lambda wave: wave.duration, default=None)


def fit_wave(time: Reals, amplitude: Complexes) -> Wave | None:
    """`time` is evenly spaced."""
    fits = (fit_window(time[window], amplitude[window]) for window in windows(len(time)))
    waves = [wave for wave in fits if wave]
    phase = linear_phase(waves, time, np.abs(amplitude))
    if phase is None:
        return None
    inside = [
        wave
        for wave in waves
        if phase.start <= wave.start and wave.end <= phase.end
        if wave.duration >= phase.duration / 3
    ]
    # The error of a rate goes as the misfit over the window's length.
    return min(inside, key=lambda wave: wave.misfit / wave.duration)
