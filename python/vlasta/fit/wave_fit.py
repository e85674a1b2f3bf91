"""Chooses the root that rules a mode's linear phase, and not saturation or a recurrence."""

import numpy as np

from ..files import Complexes, Reals
from .exponentials import splits
from .roots import FEWEST_E_FOLDINGS, FEWEST_SAMPLES, Root, Wave, find_roots, forward, wave_of

LONGEST_TRANSIENT = 20
"""In radians or e-foldings of the wave that outlasts it."""


def surest(waves: list[Wave], like: Wave) -> Wave:
    """The best measurement of the root that `like` measures."""
    same = [it for it in waves if it.is_like(like)]
    began = min(it.start for it in same)

    def doubt(wave: Wave) -> float:
        """Of windows that agree alike, a long and early one owes the least to luck."""
        return (wave.rate_error + 1e-4 / wave.duration) * (wave.end - began) / wave.duration

    return min(same, key=doubt)


def first_of_each_kind(waves: list[Wave]) -> list[Wave]:
    """A later wave of about the same frequency is the first one, trapped or recurring."""
    firsts: list[Wave] = []
    for wave in sorted(waves, key=lambda it: (it.end, -it.size)):
        distances = (np.hypot(it.rate - wave.rate, it.detuning(wave)) / it.pace for it in firsts)
        if all(distance > 0.2 for distance in distances):
            firsts.append(wave)
    return [surest(waves, first) for first in firsts]


class History:
    """Judges waves by what the mode did before and after their windows."""

    def __init__(self, time: Reals, amplitude: Complexes) -> None:
        self.time = time
        self.sizes = np.abs(amplitude)
        self.records = np.maximum.accumulate(self.sizes)

    def record_at(self, time: float) -> float:
        return float(np.interp(time, self.time, self.records))

    def is_instability(self, root: Root) -> bool:
        """A recurrence grows too, but only back to where the mode has been."""
        wave = root.wave
        return (
            wave.e_foldings >= FEWEST_E_FOLDINGS
            and root.rules
            and self.record_at(wave.end) > 2 * self.record_at(wave.start)
        )

    def is_from_the_start(self, root: Root) -> bool:
        """Unlike what saturation leaves, a root shows as soon as the transients have passed."""
        wave, began = root.wave, self.time[0]
        delay = wave.start - began
        if abs(wave.e_foldings) < FEWEST_E_FOLDINGS:
            # The rate of a wave that traps particles also stands still now and then.
            is_prompt = wave.pace * delay <= LONGEST_TRANSIENT and delay <= wave.duration
        else:
            is_prompt = wave.pace * delay <= LONGEST_TRANSIENT or 3 * delay <= wave.duration
        has_weight = 1e-3 < wave.size_at(began) / self.record_at(began + 2 * np.pi / wave.pace) < 3
        return is_prompt and has_weight and root.company <= 4

    def goes_on(self, wave: Wave, roots: list[Root]) -> bool:
        late = np.quantile(self.time, 0.9)
        return any(it.wave.end > late and it.wave.is_like(wave) for it in roots)

    def main_wave(self, waves: list[Wave]) -> Wave:
        """The one with the most amplitude over time, unless a far slower one moves the particles
        nearly as much, as ion sound does under a Langmuir wave."""
        began, span = self.time[0], self.time[-1] - self.time[0]

        def first(wave: Wave) -> float:
            return wave.size_at(began)

        def summed(wave: Wave) -> float:
            return first(wave) / max(-wave.rate, 1 / span)

        main = max(waves, key=summed)
        slower = [
            it
            for it in waves
            if abs(it.rate) < abs(it.frequency) < main.pace / 4
            if abs(it.rate - main.rate) > 0.1 * abs(main.rate)
            if any(2 * size(it) / it.pace > size(main) / main.pace for size in (first, summed))
        ]
        return max(slower, key=summed, default=main)


def smoothed(time: Reals, amplitude: Complexes, frequency: float) -> tuple[Reals, Complexes]:
    """Without the waves of that frequency and more. Far slower ones keep their rates exactly."""
    width = 6 / (frequency * (time[1] - time[0]))
    reach, stride = int(6 * width), max(1, int(width / 2))
    bell = np.exp(-((np.arange(-reach, reach + 1) / width) ** 2) / 2)
    rows = np.arange(reach, len(time) - reach, stride)
    means = [amplitude[row - reach : row + reach + 1] @ bell for row in rows]
    return time[rows], np.array(means, dtype=complex) / bell.sum()


def push_of(time: Reals, amplitude: Complexes, until: float) -> float:
    """Its early size over its pace, which is how far it moves the particles."""
    pace = np.linalg.norm(np.gradient(amplitude, time)) / np.linalg.norm(amplitude)
    size = np.abs(amplitude[time <= until]).max(initial=0)
    return float(size / max(pace, 2 * np.pi / (time[-1] - time[0])))


def lasting_wave(history: History, roots: list[Root]) -> Wave | None:
    """For a mode that does not grow by much."""
    time = history.time
    prompt = [it for it in roots if history.is_from_the_start(it)]
    waves = first_of_each_kind([root.wave for root in prompt])
    if growing := [it for it in waves if it.rate * (time[-1] - time[0]) > 0.3]:
        wave = max(growing, key=lambda it: it.size_at(time[-1]))
        # So slight a growth is no instability unless it goes on to the end.
        return wave if history.goes_on(wave, roots) else None
    if not waves:
        return None
    wave = history.main_wave(waves)
    if history.records[-1] > 2 * history.record_at(wave.end):
        return None  # It only came before a growth that could not be fitted.
    stray_push = next(it.stray_push for it in prompt if it.wave is wave)
    return wave if wave.size_at(time[0]) / wave.pace > stray_push else None


def fit_wave(time: Reals, amplitude: Complexes) -> Wave | None:
    """`time` is evenly spaced."""
    roots = [root for root in find_roots(time, amplitude) if not root.wave.is_rough]
    if not roots:
        return None
    history = History(time, amplitude)
    unstable = [root.wave for root in roots if history.is_instability(root)]
    # The flank of an echo is steep and steady too, but only far under its peak.
    if any(history.record_at(it.end) > 1e-2 * history.records[-1] for it in unstable):
        return surest(unstable, max(unstable, key=lambda it: it.e_foldings))

    # A slow wave may lie under a fast one that is far larger, and not quite steady.
    fast = max((root.wave for root in roots), key=lambda it: it.size * abs(it.frequency))
    has_slow_partner = fast.partner is not None and abs(fast.partner) < 0.8 * abs(fast.frequency)
    if fast.frequency == 0 or has_slow_partner:
        return lasting_wave(history, roots)
    slow_time, slow = smoothed(time, amplitude, abs(fast.frequency))
    if len(slow) < FEWEST_SAMPLES or np.abs(slow).max() < 1e-3 * history.records[-1]:
        return lasting_wave(history, roots)
    # A run seldom holds more than a period or two of it, so a rough measure must do.
    wave = lasting_wave(history, [*roots, *find_roots(slow_time, slow)])
    if wave is None or 4 * wave.pace < fast.pace or wave.e_foldings > 0.1:
        return wave
    return wave if wave.size_at(time[0]) / wave.pace > push_of(slow_time, slow, wave.end) else None


def main_term(time: Reals, amplitude: Complexes) -> Wave | None:
    """The largest exponential of them all, by the finest split whose terms do not cancel."""
    sound = [it for it in splits(amplitude) if it and it.shares.max() < 2]
    if not sound:
        return None
    return forward(wave_of(time, sound[-1], int(sound[-1].shares.argmax()), 0))
