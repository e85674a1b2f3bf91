"""Finds the roots of the dispersion relation that a mode's complex amplitude shows.

While it is linear and left alone, a mode is a sum of terms exp((rate - i frequency) t), one for
each root. Windows of many lengths and places are split into such terms. A root is a term that both
halves of a window give alike, which those that stand for a transient or for noise do not.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from ..files import Complexes, Reals
from .exponentials import Split, splits

FEWEST_SAMPLES = 12
MOST_WINDOWS = 24
"""Of one length. So long windows lie anywhere, and short ones only early."""
FEWEST_E_FOLDINGS = 1.5
RATE_TOLERANCE = 0.06
"""Between the halves, so that each is within about half of this of the whole."""
FREQUENCY_TOLERANCE = 0.03
NEGLIGIBLE_RATE = 1e-4
"""Beside the frequency."""


@dataclass(frozen=True)
class Wave:
    rate: float
    frequency: float
    """Negative for a wave that travels against the mode's wave vector."""
    start: float
    end: float
    size: float
    """Its amplitude at `start`."""
    rate_error: float
    """From how far the halves of the window differ, and from the misfit."""
    partner: float | None = None
    """The frequency of a second wave with the same rate, and at least a third of the size."""

    @property
    def duration(self) -> float:
        return self.end - self.start

    @property
    def e_foldings(self) -> float:
        return self.rate * self.duration

    @property
    def pace(self) -> float:
        """The inverse of its shortest time scale."""
        return float(np.hypot(self.rate, self.frequency))

    @property
    def stands(self) -> bool:
        """Whether its partner is its mirror image. A drift shifts their two frequencies apart."""
        return self.partner is not None and abs(self.partner + self.frequency) < 0.01 * self.pace

    @property
    def travels(self) -> bool:
        return self.frequency != 0 and not self.stands

    @property
    def is_rough(self) -> bool:
        """Whether it changes too little for its error: any curve is nearly straight over a way."""
        tolerance = RATE_TOLERANCE * 2 * abs(self.e_foldings)
        return self.rate_error > tolerance * abs(self.rate) + NEGLIGIBLE_RATE * abs(self.frequency)

    def detuning(self, other: "Wave") -> float:
        """The least difference between a frequency of this one and one of the other."""
        mine, theirs = ([it.frequency, it.partner or it.frequency] for it in (self, other))
        return float(np.abs(np.subtract.outer(mine, theirs)).min())

    def is_like(self, other: "Wave") -> bool:
        """Whether the two measure the same root."""
        reach = 0.1 * abs(other.rate) + self.rate_error + other.rate_error
        return abs(self.rate - other.rate) <= reach and self.detuning(other) <= 0.05 * other.pace

    def size_at(self, time: float) -> float:
        return float(self.size * np.exp(np.clip(self.rate * (time - self.start), -200, 200)))


@dataclass(frozen=True)
class Root:
    """A wave, and how it stands among the other terms of its window."""

    wave: Wave
    rules: bool
    """Whether it is the largest term all through the second half, or as large."""
    company: int
    """How many terms matter in the second half."""
    stray_push: float
    """The most amplitude over pace of a term that is no root, such as one too slow to measure."""


def halves(samples: int) -> Iterator[tuple[int, int]]:
    """The first sample of each window, and the length of its halves."""
    for longest in (samples // 8, samples // 11):
        quarter = longest
        while 4 * quarter >= FEWEST_SAMPLES:
            last = samples - 8 * quarter
            starts = [*range(0, last, 2 * quarter), last][:MOST_WINDOWS]
            yield from ((start, 4 * quarter) for start in starts)
            quarter //= 2


def rate_error(term: int, samples: int, whole: Split, *parts: Split) -> float | None:
    """For each sample. None unless the window is long enough for the term, and its parts agree."""
    pole = whole.poles[term]
    if abs(pole.imag) * samples < 2 * np.pi and abs(pole.real) * samples < FEWEST_E_FOLDINGS:
        return None
    if whole.shares[term] <= 10 * whole.misfit:
        return None
    gaps = np.array([min(it.poles - pole, key=abs) for it in parts])
    error = np.abs(gaps.real).sum() + whole.misfit / whole.shares[term] / samples
    rates_agree = error <= RATE_TOLERANCE * abs(pole.real) + NEGLIGIBLE_RATE * abs(pole.imag)
    frequencies_agree = np.abs(gaps.imag).sum() <= FREQUENCY_TOLERANCE * abs(pole)
    return float(error) if rates_agree and frequencies_agree else None


def partner_of(term: int, split: Split) -> int | None:
    pole, sizes = split.poles[term], split.shares
    alike = np.abs(split.poles.real - pole.real) < 0.2 * abs(pole.real) + NEGLIGIBLE_RATE * abs(
        pole
    )
    alike &= (sizes > sizes[term] / 3) & (np.arange(len(sizes)) != term)
    return int((sizes * alike).argmax()) if alike.any() else None


def wave_of(time: Reals, split: Split, term: int, error: float) -> Wave:
    pole, other, step = split.poles[term], partner_of(term, split), time[1] - time[0]
    oscillates = abs(pole.imag) > max(error, 1e-3 * abs(pole))
    return Wave(
        rate=float(pole.real / step),
        frequency=float(-pole.imag / step) if oscillates else 0.0,
        start=float(time[0]),
        end=float(time[-1]),
        size=float(abs(split.first[term])),
        rate_error=error / step,
        partner=None if other is None else float(-split.poles[other].imag / step),
    )


def forward(wave: Wave) -> Wave:
    """A standing wave goes by its positive frequency."""
    if wave.stands and wave.frequency < 0:
        return replace(wave, frequency=-wave.frequency, partner=wave.frequency)
    return wave


def roots_of(time: Reals, whole: Split, early: Split, late: Split) -> Iterator[Root]:
    """Of the window that `time` spans, from splits of all of it and of its halves."""
    samples, step = len(time), time[1] - time[0]
    errors = [rate_error(term, samples, whole, early, late) for term in range(len(whole.poles))]
    sizes = np.abs(whole.first)
    late_sizes = sizes * np.exp(np.outer([samples / 2, samples], whole.poles.real))
    pushes = late_sizes.max(axis=0) / np.maximum(np.abs(whole.poles), 2 * np.pi / samples)
    for term, error in enumerate(errors):
        if error is None:
            continue
        other = partner_of(term, whole)
        wave = wave_of(time, whole, term, error)
        if other is not None and errors[other] is not None and is_weaker(wave, sizes[other]):
            continue
        strays = [it for it, unsure in enumerate(errors) if unsure is None and it != other]
        yield Root(
            forward(wave),
            rules=bool((late_sizes[:, term] > 0.9 * late_sizes.max(axis=1)).all()),
            company=int((late.shares > 0.05 * late.shares.max()).sum()),
            stray_push=float(pushes[strays].max(initial=0) * step),
        )


def is_weaker(wave: Wave, partners_size: float) -> bool:
    """Of two that are alike in size, the faster stands for both, or else the forward one."""
    assert wave.partner is not None
    if not 0.9 < wave.size / partners_size < 1 / 0.9:
        return wave.size < partners_size
    return wave.frequency < 0 if wave.stands else abs(wave.frequency) < abs(wave.partner)


def find_roots(time: Reals, amplitude: Complexes) -> Iterator[Root]:
    @cache
    def split(start: int, length: int) -> list[Split | None]:
        return splits(amplitude[start : start + length])

    for start, half in halves(len(time)):
        parts = split(start, 2 * half), split(start, half), split(start + half, half)
        for whole, early, late in zip(*parts, strict=True):
            if whole and early and late:
                yield from roots_of(time[start : start + 2 * half], whole, early, late)
