"""Validates the polar models at their configs' full sizes. Prints figures, and fails on a miss."""

from collections.abc import Iterator

import numpy as np
from checks import Finding, run_checks
from polar_cases import DIFFERENCES, DIOCOTRON, ITG, QUIET, fitted, points
from program import ROOT, Program, read_arrays

SELALIB_CURVE = ROOT.parent / "shared/reference/dksim4d_polar_ref.dat"


def rates(vlasta: Program) -> Iterator[Finding]:
    for name, (config, settings, start, rate) in DIOCOTRON.items():
        got = fitted(vlasta.run(config, settings | QUIET, "--overwrite"), start).imag
        yield f"diocotron, {name}: {got:.6f}, {got / rate - 1:+.2%}", abs(got / rate - 1) < 0.02
    for name, (config, settings, start, root) in ITG.items():
        wave = fitted(vlasta.run(config, settings | QUIET, "--overwrite"), start)
        errors = wave.real / root.real - 1, wave.imag / root.imag - 1
        text = f"ITG, {name}: 1000 x ({1000 * wave:.3f}), {errors[0]:+.2%} and {errors[1]:+.2%}"
        yield text, np.abs(errors).max() < 0.03


def both_advections(vlasta: Program) -> Iterator[Finding]:
    config, settings, start, _ = ITG["mode 5"]
    first, second = (
        fitted(vlasta.run(config, settings | QUIET | scheme, "--overwrite"), start)
        for scheme in ({}, DIFFERENCES)
    )
    gap = abs(second - first) / abs(first)
    yield f"differences, mode 5: 1000 x ({1000 * second:.3f}), {gap:.2%} from splitting", gap < 0.01


def selalib_measure(vlasta: Program, radii: int) -> tuple[list[float], list[float]]:
    """The times, and the integral of phi squared over r and theta at z = 0."""
    settings = {"field.zonal_response": False, "time.end": 2400, "output.moments_every": 5}
    folder = vlasta.run("itg.toml", settings | points(r=radii), "--overwrite").folder
    times, sizes = [], []
    for file in sorted(folder.glob("moments/step_*.h5")):
        arrays = read_arrays(file)
        times.append(8.0 * int(file.stem[5:]))
        sizes.append((arrays["phi"][0] ** 2).sum() * np.diff(arrays["r"])[0] * arrays["theta"][1])
    return times, sizes


def selalib_curve(vlasta: Program) -> Iterator[Finding]:
    if not SELALIB_CURVE.exists():
        print(f"skipped  no {SELALIB_CURVE.name}")
        return
    for radii in (32, 64):
        times, sizes = selalib_measure(vlasta, radii)
        gaps = sizes / np.interp(times, *np.loadtxt(SELALIB_CURVE, unpack=True)) - 1
        text = f"SeLaLib's curve, {radii} radii: {gaps[0]:+.3%} at t = 0, {gaps[-1]:+.2%} at 2400"
        yield f"{text}, at most {np.abs(gaps).max():.2%}", np.abs(gaps).max() < 0.1


def saturation(vlasta: Program) -> Iterator[Finding]:
    schemes = {"splitting": {}, "differences": DIFFERENCES | {"time.dt": 0.5, "grid.r.min": 1}}
    for name, scheme in schemes.items():
        rows = vlasta.run("itg.toml", QUIET | scheme, "--overwrite").diagnostics()
        time, size = rows["time"], rows["phi_fluctuation"]
        late = size[time > 4500]
        mass, l2 = (np.abs(rows[it] / rows[it][0] - 1).max() for it in ("mass", "l2_norm"))
        energy = np.abs(rows["total_energy"] - rows["total_energy"][0]).max()
        text = (
            f"saturation, {name}: phi_fluctuation goes from {size[0]:.2g} to "
            f"{size.max():.3g} at t = "
            f"{time[size.argmax()]:g}, and is {late.min():.3g} to {late.max():.3g} after 4500; "
            f"errors: mass {mass:.1e}, L2 {l2:.1e}, energy {energy / rows['total_energy'][0]:.1e}, "
            f"or {energy / rows['field_energy'].max():.1%} of the field's"
        )
        saturates = late.max() < 5 * late.min() and late.min() > 1e3 * size[0]
        yield text, saturates and mass < 1e-9 and energy < 0.1 * rows["field_energy"].max()


def roll_up(vlasta: Program) -> Iterator[Finding]:
    for config in ("diocotron.toml", "diocotron_disc.toml"):
        rows = vlasta.run(config, QUIET, "--overwrite").diagnostics()
        names = "mass", "total_energy", "angular_momentum"
        mass, energy, momentum = (np.abs(rows[it] / rows[it][0] - 1).max() for it in names)
        text = f"{config}: errors: mass {mass:.1e}, energy {energy:.1e}, momentum {momentum:.1e}"
        yield text, mass < 1e-12 and max(energy, momentum) < 0.01


if __name__ == "__main__":
    run_checks(rates, both_advections, selalib_curve, saturation, roll_up)
