"""The PCA of a nonlinear drift-kinetic run: its size, its variance and the heat flux that it keeps.

The flux is taken from the potential and the energy density that `vlasta rebuild --moments` gives,
so nothing but pca.h5 enters it. Its errors are relative L2 norms over the times of the run's own
moments: of the profile over r, and of the mean over the volume. The exit status is 1 unless the
whole file is 100 times smaller than f at the same times, with both errors within 5%.
"""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from checks import Finding, run_checks
from numpy.typing import NDArray
from program import Program, read_arrays

FEWER_COMPONENTS = (4, 8, 16, 32)
LEAST_COMPRESSION = 100
MOST_FLUX_ERROR = 0.05


def flux_profile(moments: Path) -> NDArray[np.float64]:
    """The mean over theta and z of the radial E x B flow times the energy density."""
    arrays = read_arrays(moments)
    waves = np.fft.rfft(arrays["phi"], axis=1)
    slopes = np.fft.irfft(
        1j * np.arange(waves.shape[1])[:, None] * waves, len(arrays["theta"]), axis=1
    )
    return np.array(-(slopes / arrays["r"] * arrays["ions/energy_density"]).mean(axis=(0, 1)))


def relative_error(actual: NDArray[np.float64], expected: NDArray[np.float64]) -> float:
    return float(np.linalg.norm(actual - expected) / np.linalg.norm(expected))


def report(vlasta: Program, folder: Path) -> bool:
    pca = read_arrays(folder / "pca.h5")
    times, features = len(pca["step"]), pca["ions/mean"].size
    stored = len(pca["ions/component"])
    samples = pca["ions/coefficients"].size // stored
    steps = sorted({int(path.stem[5:]) for path in folder.glob("moments/*.h5")} & {*pca["step"]})
    true = np.array([flux_profile(folder / f"moments/step_{step:06}.h5") for step in steps])
    radii, width = pca["ions/r"], pca["ions/coefficients"].itemsize

    def rebuilt_flux(step: int, count: int) -> NDArray[np.float64]:
        vlasta("rebuild", folder, "--moments", "--step", step, "--components", count)
        return flux_profile(folder / f"rebuilt-moments/step_{step:06}.h5")

    whole = 8 * samples * features
    compression = whole / (folder / "pca.h5").stat().st_size
    print(f"{features} features, {times} times; pca.h5 is {compression:.1f} times smaller than f")
    print("components  compression  variance  f, at worst  flux profile  mean flux")
    for count in sorted({stored, *(it for it in FEWER_COMPONENTS if it < stored)}):
        with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
            flux = np.array(list(pool.map(rebuilt_flux, steps, [count] * len(steps))))
        errors = relative_error(flux, true), relative_error(flux @ radii, true @ radii)
        print(
            f"{count:10} {whole / (width * count * (samples + features) + 8 * features):12.0f} "
            f"{pca['ions/explained_variance_ratio'][:count].sum():9.3%} "
            f"{pca['ions/error'][:, count - 1].max():12.2%} {errors[0]:13.2%} {errors[1]:10.2%}",
            flush=True,
        )
    return compression >= LEAST_COMPRESSION and max(errors) <= MOST_FLUX_ERROR


def turbulence(vlasta: Program) -> Iterator[Finding]:
    folder = vlasta.start("itg_pca.toml").wait(timeout=3600).folder
    yield "compression and flux with all the components", report(vlasta, folder)


if __name__ == "__main__":
    run_checks(turbulence)
