"""The fit behind `vlasta plot`, on signals whose rate and frequency are known exactly."""

import sys
from pathlib import Path

import numpy as np
import pytest

sys.path.insert(0, str(Path(__file__).parents[2] / "solver" / "plot"))
from vlasta_plot.wave_fit import fit_wave  # noqa: E402

TIME = np.arange(1000) * 0.1


def standing(rate, frequency, time=TIME):
    return np.exp(rate * time) * np.cos(frequency * time - 0.5) * np.exp(0.3j)


def saturated(amplitude):
    return amplitude / np.sqrt(1 + np.abs(amplitude) ** 2)


def noise(size):
    return size * np.random.default_rng(1).normal(size=(len(TIME), 2)) @ [1, 1j]


TRANSIENT = standing(-0.9, 1.8)
RECURRENCE = 0.9 * standing(-0.15, 1.4, np.abs(TIME - 80)) * (TIME > 45)
SIGNALS = {
    "recurrence": (standing(-0.15, 1.4) + TRANSIENT + RECURRENCE, -0.15, 1.4),
    "noise floor": (standing(-0.6, 1.9) + noise(1e-9), -0.6, 1.9),
    "no damping": (standing(0, 1.0) + TRANSIENT, 0, 1.0),
    "slow under fast": (standing(-0.01, 0.2) + 5 * standing(-0.3, 1.4), -0.01, 0.2),
    "pure growth": (saturated(1e-7 * (np.exp(0.25 * TIME) + 5 * standing(0, 1.3))), 0.25, 0),
    "forward": (saturated(1e-7 * (np.exp((0.2 - 1j) * TIME) + standing(-0.01, 1.2))), 0.2, 1),
    "backward": (saturated(1e-7 * (np.exp((0.2 + 1j) * TIME) + TRANSIENT)), 0.2, -1),
}


@pytest.mark.parametrize("name", SIGNALS)
def test_finds_the_linear_phase(name):
    amplitude, rate, frequency = SIGNALS[name]
    wave = fit_wave(TIME, amplitude)
    assert (wave.rate, wave.frequency) == pytest.approx((rate, frequency), rel=2e-3, abs=1e-6)
    assert wave.travels == (name in ("forward", "backward"))


@pytest.mark.parametrize(
    "amplitude",
    [noise(1), noise(1).cumsum(), noise(0), noise(0) + 1, standing(-0.15, 1.4)[:20], noise(1)[:0]],
    ids=["noise", "random walk", "zero", "constant", "under a period", "no rows"],
)
def test_invents_no_wave(amplitude):
    assert fit_wave(TIME[: len(amplitude)], amplitude) is None
