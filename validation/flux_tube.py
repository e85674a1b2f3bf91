"""The flux tube against other codes and theory: linear modes, zonal flows, GX's decks, turbulence.

It takes about five minutes on a GPU. The exit status is 1 if a figure misses its bound.
"""

from collections.abc import Iterator

import numpy as np
from checks import Finding, run_checks
from flux_tube_case import (
    COLLISIONS,
    KINETIC,
    LINEAR,
    MILLER,
    REFERENCE,
    ROUGH,
    S_ALPHA,
    TURBULENCE,
    imbalance,
    largest_difference,
    root_error,
    roots,
)
from numpy.typing import NDArray
from program import Program, Settings

MAJOR_OVER_MINOR = 2.77778
# By ky and beta: GX's on three turns, and GS2's on five.
KINETIC_ROOTS = {
    (0.3, 1e-5): (-0.660 + 0.649j, -0.614 + 0.653j),
    (0.5, 1e-5): (-1.296 + 0.719j, -1.270 + 0.705j),
    (0.3, 0.005): (-0.762 + 0.590j, -0.718 + 0.590j),
    (0.3, 0.010): (-0.860 + 0.457j, -0.847 + 0.454j),
    (0.3, 0.015): (-2.992 + 0.872j, -2.759 + 0.816j),
    (0.3, 0.020): (-2.398 + 1.651j, -2.290 + 1.562j),
}
# Each linear deck, its reference, how many codes of that to take, and a range of ky. With kinetic
# electrons GX and GS2 differ by up to 14%. The ballooning deck ends before ky = 0.4 has converged.
LINEAR_DECKS = {
    "itg_salpha_adiabatic_electrons": ("cyclone_salpha_adiabatic_gx", 1, 0.2, 0.4),
    "itg_miller_adiabatic_electrons": ("cyclone_miller_adiabatic_gx", 1, 0.2, 0.4),
    "itg_miller_kinetic_electrons": ("cyclone_miller_kinetic", 2, 0.2, 0.4),
    "kbm_miller": ("kbm_miller_gx", 1, 0.2, 0.3),
}
S_ALPHA_BOX = {
    "geometry.shape": "s-alpha",
    "grid.kx.points": 63,
    "grid.ky": "{points = 16, step = 0.05}",
    "grid.theta.points": 16,
    "initial.amplitude": 0.01,
    "output.moments_every": 0,
}


def rows_of(vlasta: Program, config: object, settings: Settings) -> dict[str, NDArray[np.float64]]:
    return vlasta.run(str(config), settings, "--overwrite").diagnostics()


def outside(value: float, *ends: float) -> float:
    """By how much of the nearer end."""
    return float(abs(value / np.clip(value, min(ends), max(ends)) - 1))


def root_outside(root: complex, *others: complex) -> float:
    frequencies, rates = [it.real for it in others], [it.imag for it in others]
    return max(outside(root.real, *frequencies), outside(root.imag, *rates))


def adiabatic_modes(vlasta: Program) -> Iterator[Finding]:
    for shape, table in (("miller", MILLER), ("s-alpha", S_ALPHA)):
        rows = rows_of(vlasta, LINEAR, {"geometry.shape": shape, "grid.ky": list(table)})
        for ky, root in roots(rows).items():
            error = root_error(root, table[ky])
            is_met = error <= (0.05 if ky == 0.1 else 0.03)
            yield f"{shape}, ky = {ky}: {root:.4f}, off by {error:.1%}", is_met


def kinetic_modes(vlasta: Program) -> Iterator[Finding]:
    fast = {"scheme.precision": "float32"}
    for (ky, beta), (gx, gs2) in KINETIC_ROOTS.items():
        root = roots(rows_of(vlasta, KINETIC, fast | {"grid.ky": [ky], "plasma.beta": beta}))[ky]
        error = root_outside(root, gx, gs2)
        yield f"ky = {ky}, beta = {beta}: {root:.3f}, {error:.1%} outside the two", error <= 0.05
    trapped: dict[str, object] = {"plasma.beta": 0, "species.ions.temperature_gradient": 0}
    trapped |= {f"species.{name}.density_gradient": 5.5556 for name in ("ions", "electrons")}
    root = roots(rows_of(vlasta, KINETIC, trapped | fast))[0.3]
    error = outside(root.imag, 0.946, 1.007)
    yield f"trapped electrons: {root:.3f}, {error:.1%} outside the two", error <= 0.05


def zonal_flow(vlasta: Program) -> Iterator[Finding]:
    rows = rows_of(vlasta, "zonal_flow.toml", {})
    time, phi = rows["time"], rows["zonal_potential"][:, 0] / rows["zonal_potential"][0, 0]
    residual = phi[time > 50].mean()
    yield f"residual {residual:.4f}, against 0.0713", abs(residual / 0.0713 - 1) <= 0.05
    peaks = time[1:-1][(phi[1:-1] > phi[2:]) & (phi[1:-1] > phi[:-2])]
    frequency = 2 * np.pi / np.diff(peaks[:16]).mean()
    yield f"acoustic mode {frequency:.3f}, against 2.80", abs(frequency / 2.8 - 1) <= 0.05


def gx_decks(vlasta: Program) -> Iterator[Finding]:
    if not REFERENCE.exists():
        print("skipped  GX's decks, which are not here")
        return
    for deck, (results, codes, least, most) in LINEAR_DECKS.items():
        found = roots(rows_of(vlasta, REFERENCE / f"{deck}.in", {}))
        errors = [
            root_outside(
                -MAJOR_OVER_MINOR * root.conjugate(),
                *map(complex, parts[: 2 * codes : 2], parts[1::2]),
            )
            for ky, *parts in np.loadtxt(REFERENCE / f"{results}.dat")
            for own, root in found.items()
            if abs(own - ky) < 1e-6 and least <= ky <= most
        ]
        yield f"{deck}.in, ky = {least} to {most}: within {max(errors):.1%}", max(errors) <= 0.05
    race = REFERENCE / "cyclone_miller_adiabatic_electrons.in"
    for precision in ("float32", "float64"):
        rows = rows_of(vlasta, race, {"scheme.precision": precision})
        flux = MAJOR_OVER_MINOR**2 * rows["heat_flux"][rows["time"] >= 80].mean()
        yield f"{race.name}, {precision}: a heat flux of {flux:.1f}", 48 <= flux <= 64
    yield f"its free energy balances to {imbalance(rows):.1e} of the drive", imbalance(rows) <= 1e-4


def dimits_shift(vlasta: Program) -> Iterator[Finding]:
    """GENE has a flux of 35, 0.4 and 0.2 at these gradients."""
    fine = {"grid.v.points": 24, "grid.mu.points": 8}
    for gradient, grid, end, (least, most) in (
        (7, {}, 200, (28, 42)),
        (5.3, fine, 360, (0, 1)),
        (4.5, {}, 400, (0, 1)),
    ):
        case = {"species.ions.temperature_gradient": gradient, "time.end": end}
        rows = rows_of(vlasta, TURBULENCE, S_ALPHA_BOX | grid | case)
        flux = rows["heat_flux"][rows["time"] > 0.6 * end].mean()
        is_met = least <= flux <= most and rows["heat_flux"].max() > 2 * flux
        yield f"s-alpha at a gradient of {gradient}: a heat flux of {flux:.2f}", is_met


def ranks(vlasta: Program) -> Iterator[Finding]:
    case = ROUGH | COLLISIONS | {"runtime.gpus": 0}
    alone = vlasta.run(TURBULENCE, case, output="alone")
    for exchange in ("transpose", "halo"):
        shared = vlasta.run(
            TURBULENCE, case | {"runtime.exchange": exchange}, "--overwrite", ranks=4
        )
        error = largest_difference(shared, alone)[0]
        yield f"4 ranks against one, by {exchange}: {error:.1e}", error <= 1e-11


if __name__ == "__main__":
    run_checks(adiabatic_modes, kinetic_modes, zonal_flow, gx_decks, dimits_shift, ranks)
