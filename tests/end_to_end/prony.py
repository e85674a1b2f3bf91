"""Measures a wave in a window that the test chooses, apart from the fit of `vlasta plot`."""

import numpy as np


def pole(amplitude: np.ndarray) -> complex:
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


def waves(amplitude: np.ndarray, dt: float, count: int) -> np.ndarray:
    """Frequency + i rate of so many complex exponentials in a signal, by a matrix pencil."""
    windows = np.lib.stride_tricks.sliding_window_view(amplitude, len(amplitude) // 2)
    basis = np.linalg.svd(windows, full_matrices=False)[0][:, :count]
    return 1j * np.log(np.linalg.eigvals(np.linalg.pinv(basis[:-1]) @ basis[1:]) + 0j) / dt
