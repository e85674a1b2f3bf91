"""The gyrokinetic slab: linear modes, zonal flows, the bracket, turbulence, and ranks against one.

The exit status is 1 if a figure misses its bound.
"""

from collections.abc import Iterator

import numpy as np
from checks import Finding, run_checks
from program import Program
from slab_case import CONFIG, largest_difference, rough
from slab_reference import Slab

MODES = {(0.5, 5): -0.175441 + 0.150370j, (0.3, 6): -0.117121 + 0.121967j}
PLANES = [(16, 12), (15, 9), (7, 22)]


def within(name: str, value: float, bound: float) -> Finding:
    return f"{name}: {value:.1e}", value <= bound


def linear_modes(vlasta: Program) -> Iterator[Finding]:
    for (ky, eta), root in MODES.items():
        settings = {"constants.ky": ky, "plasma.eta": eta}
        rows = vlasta.run("slab_itg.toml", settings, "--overwrite").diagnostics()
        mode = rows["mode_real"][:, 0] + 1j * rows["mode_imag"][:, 0]
        measured = 1j * np.log(mode[-1] / mode[-2]) / rows["time"][1]
        name = f"ky = {ky}, eta = {eta}: {measured:.6f}"
        yield within(f"{name}, error of the frequency", abs(measured.real / root.real - 1), 0.01)
        yield within(f"{name}, error of the rate", abs(measured.imag / root.imag - 1), 0.01)


def long_step(vlasta: Program) -> Iterator[Finding]:
    root, dt = MODES[0.5, 5], 100
    settings = {"time.dt": dt, "time.steps": 2}
    rows = vlasta.run("slab_itg.toml", settings, "--overwrite").diagnostics()
    mode = rows["mode_real"][:, 0] + 1j * rows["mode_imag"][:, 0]
    error = np.log(mode[2] / mode[1] / np.exp(-1j * root * dt)) / dt
    name = f"dt = {dt}, in {rows['substeps'][2]:.0f} substeps"
    yield within(f"{name}: error of the root", abs(error / root), 0.01)


def zonal_potential(vlasta: Program) -> Iterator[Finding]:
    kx = 0.2
    case: dict[str, object] = {
        "grid.x.points": 4,
        "grid.x.max": 2 * np.pi / kx,
        "initial.perturbation": f"cos({kx}*x)",
    }
    case |= {"time.steps": 1, "output.snapshot_every": 1}
    amplitude = vlasta.run("slab_itg.toml", case, "--overwrite").snapshot(1)["phi"].max()
    expected = np.exp(-(kx**2) / 2) / (1 - np.i0(kx**2) * np.exp(-(kx**2)))
    yield within(f"zonal phi: {amplitude:.4f}, error", abs(amplitude / expected - 1), 1e-6)


def bracket(vlasta: Program) -> Iterator[Finding]:
    """With one z, no gradient of temperature and a large amplitude, it is all that acts."""
    steps, dt = 100, 1e-8
    for x, y in PLANES:
        case = rough((x, y, 1, 5, 2), steps, dt, amplitude=2e4)
        case |= {"plasma.eta": 0, "plasma.hyperviscosity": 0}
        result = vlasta.run(CONFIG, case, "--overwrite")
        slab = Slab(result.folder / "config.toml")
        first, last = (slab.waves(result.snapshot(step)["ions/f"]) for step in (0, steps))
        expected = first
        for _ in range(steps):
            expected = slab.step(expected, dt)
        error = np.abs(last - expected).max() / np.abs(expected - first).max()
        yield within(f"{x} x {y}: against a direct convolution, over the change of g", error, 1e-11)
        energy = result.diagnostics()["free_energy"]
        yield within(f"{x} x {y}: change of the free energy", np.ptp(energy) / energy[0], 1e-14)


def turbulence(vlasta: Program) -> Iterator[Finding]:
    rows = vlasta.run(CONFIG, {}, "--overwrite").diagnostics()
    energy, drive, lost = (
        rows[name] for name in ("free_energy", "integrated_drive", "integrated_dissipation")
    )
    half = len(energy) // 2
    third, fourth = (part.mean() for part in np.array_split(energy[half:], 2))
    print(
        f"turbulence: W goes from {energy[0]:.3g} to {third:.3g} and {fourth:.3g} in the last two "
        f"quarters, with a heat flux of {rows['heat_flux'][half:].mean():.3g} and up to "
        f"{rows['substeps'].max():.0f} substeps"
    )
    kept = 1 - (lost[-1] - lost[half]) / (drive[-1] - drive[half])
    yield within(
        "turbulence: share of the second half's drive that is not dissipated", abs(kept), 0.1
    )
    residual = np.abs(energy - energy[0] - drive + lost).max()
    yield within(
        "turbulence: the balance's residual over the integrated drive", residual / drive[-1], 0.01
    )


def ranks(vlasta: Program) -> Iterator[Finding]:
    case = rough((24, 21, 6, 8, 4), steps=20, dt=0.05, amplitude=3) | {"runtime.gpus": 0}
    alone = vlasta.run(CONFIG, case, output="alone")
    for exchange in ("transpose", "halo"):
        result = vlasta.run(CONFIG, case | {"runtime.exchange": exchange}, "--overwrite", ranks=4)
        yield within(f"4 ranks against one, {exchange}", largest_difference(result, alone), 1e-11)


if __name__ == "__main__":
    run_checks(linear_modes, long_step, zonal_potential, bracket, ranks, turbulence)
