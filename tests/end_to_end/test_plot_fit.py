"""The fit behind `vlasta plot`, on signals whose rate and frequency are known exactly."""

import numpy as np
import pytest

from vlasta.fit.wave_fit import fit_wave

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
    "drifting": (standing(-0.15, 1.4) * np.exp(0.4j * TIME) + TRANSIENT, -0.15, -1.8),
    "slow under lasting fast": (standing(-0.01, 0.2) + 3 * standing(-1e-3, 2.4), -0.01, 0.2),
    "weak growth": (
        np.exp((0.01 - 1.15j) * TIME) + 2 * np.exp((-0.012 + 1.16j) * TIME),
        0.01,
        1.15,
    ),
}


@pytest.mark.parametrize("name", SIGNALS)
def test_finds_the_linear_phase(name):
    amplitude, rate, frequency = SIGNALS[name]
    wave = fit_wave(TIME, amplitude)
    assert (wave.rate, wave.frequency) == pytest.approx((rate, frequency), rel=2e-3, abs=1e-6)
    assert wave.travels == (name in ("forward", "backward", "drifting", "weak growth"))


NO_WAVES = {
    "noise": noise(1),
    "random walk": noise(1).cumsum(),
    "zero": noise(0),
    "constant": noise(0) + 1,
    "under a period": standing(-0.15, 1.4)[:30],
    "no rows": noise(1)[:0],
    "phase mixing": np.exp(-((TIME / 8) ** 2)) + noise(1e-14),
    "echo": np.exp(-(((TIME - 70) / 8) ** 2) - 1j * TIME) + noise(1e-14),
    "ramp": TIME**2 * np.exp(-1j * TIME),
    "under a period of the slow wave": standing(-1e-3, 0.01) + standing(-0.15, 1.4),
}


@pytest.mark.parametrize("name", NO_WAVES)
def test_invents_no_wave(name):
    amplitude = NO_WAVES[name]
    assert fit_wave(TIME[: len(amplitude)], amplitude) is None


def test_a_long_run_does_not_fold_a_fast_wave_onto_a_slow_one():
    time = np.arange(200_000) * 0.25
    wave = fit_wave(time, standing(-2e-5, 1.0637, time))
    assert (wave.rate, wave.frequency) == pytest.approx((-2e-5, 1.0637), rel=1e-6)
