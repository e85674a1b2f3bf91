"""The torus against linear theory and the flux tube, and its turbulence with and without heating.

It takes about four minutes on a GPU. The exit status is 1 if a figure misses its bound.
"""

from collections.abc import Iterator

import numpy as np
from checks import Finding, run_checks
from polar_cases import ITG, QUIET, fitted, points
from program import Program
from torus_cases import CYCLONE, CYLINDER_LIMIT, cyclone, cyclone_root, zonal_response

LINEAR = "torus_cyclone.toml"


def compared(name: str, root: complex, expected: complex, bounds: tuple[float, float]) -> Finding:
    errors = root.real / expected.real - 1, root.imag / expected.imag - 1
    text = f"{name}: {root:.4f}, {errors[0]:+.2%} and {errors[1]:+.2%} from {expected:.4f}"
    return text, bool((np.abs(errors) < bounds).all())


def cylinder(vlasta: Program) -> Iterator[Finding]:
    config, settings, start, root = ITG["mode 5, Maxwellian"]
    wave = fitted(vlasta.run(config, settings | CYLINDER_LIMIT | QUIET, "--overwrite"), start)
    yield compared("the cylinder's mode, times 1000", 1e3 * wave, 1e3 * root, (0.01, 0.01))


def zonal_flow(vlasta: Program) -> Iterator[Finding]:
    root, residual = zonal_response(vlasta.run("torus_zonal_flow.toml", {}, "--overwrite"))
    yield compared("the geodesic acoustic mode", root, 2.671 - 0.124j, (0.01, 0.05))
    yield f"the residual: {residual:.4f}", abs(residual / 0.081 - 1) < 0.07


def cyclone_modes(vlasta: Program) -> Iterator[Finding]:
    for name, (settings, expected) in CYCLONE.items():
        result = vlasta.run(LINEAR, settings, "--overwrite")
        yield compared(name, cyclone_root(result, settings["constants.a"]), expected, (0.02, 0.05))


def local_limit(vlasta: Program) -> Iterator[Finding]:
    """At ky = 0.3. The torus's gyroaverage and polarisation are cruder than the flux tube's."""
    rows = vlasta.run("cyclone_linear.toml", {"grid.ky": [0.3]}, "--overwrite").diagnostics()
    local = complex(rows["frequency"][-1, 0], rows["growth_rate"][-1, 0])
    settings = cyclone(360, 38, (0.38, 0.62), (73, 320, 12), 10, 28) | points(z=6, v=20)
    root = cyclone_root(vlasta.run(LINEAR, settings, "--overwrite"), 360)
    yield compared("a = 360, n = 38, against the flux tube", root, local, (0.05, 0.2))


def turbulence(vlasta: Program) -> Iterator[Finding]:
    rows = vlasta.run("torus_turbulence.toml", {}, "--overwrite").diagnostics()
    size = rows["phi_fluctuation"]
    late = size[size.argmax() :]
    text = (
        f"phi_fluctuation goes from {size[0]:.3g} to {size.max():.3g}, and ends at {size[-1]:.3g}"
    )
    yield text, size.max() > 10 * size[0] and len(late) > len(size) / 5
    flow = np.abs(np.gradient(rows["zonal_potential"], rows["r"], axis=1)).max(axis=1)
    yield f"the fastest zonal flow goes from {flow[10]:.2g} to {flow[-1]:.2g}", flow[-1] > 0.01
    mass, momentum = (np.ptp(rows[it]) / abs(rows[it][0]) for it in ("mass", "toroidal_momentum"))
    energy = np.ptp(rows["total_energy"])
    text = (
        f"errors: mass {mass:.1e}, momentum {momentum:.1e}, energy "
        f"{energy / rows['total_energy'][0]:.1e}, or {energy / rows['field_energy'].max():.0%} "
        "of the field's"
    )
    yield text, max(mass, momentum, energy / rows["total_energy"][0]) < 3e-3


def heating(vlasta: Program) -> Iterator[Finding]:
    """Over the last third of the run, out through both sides of the heated ring."""
    rows = vlasta.run("torus_heated.toml", {}, "--overwrite").diagnostics()
    late = rows["time"] > rows["time"][-1] * 2 / 3
    area = 2 * np.pi * rows["r"] * 2 * np.pi * 60 / 0.36 / 6
    power = rows["source_energy"][-1] / rows["time"][-1]
    share = area * rows["heat_flux_profile"][late].mean(axis=0) / power
    inner, outer = np.interp([0.2 * 60, 0.4 * 60], rows["r"], share)
    text = f"the heat flux carries {outer:.0%} of the power outwards, and {-inner:.0%} inwards"
    yield text, abs(outer - inner - 1) < 0.15


if __name__ == "__main__":
    run_checks(cylinder, zonal_flow, cyclone_modes, local_limit, turbulence, heating)
