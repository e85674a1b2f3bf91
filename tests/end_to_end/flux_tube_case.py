"""Small cases of the flux tube, the published values, and how to compare runs."""

import numpy as np
from agreement import differences
from program import ROOT

LINEAR = "cyclone_linear.toml"
TURBULENCE = "cyclone_turbulence.toml"
KINETIC = "kinetic_ballooning.toml"
REFERENCE = ROOT.parent / "shared/reference/flux_tube"

# Omega + i gamma by ky, for Cyclone with adiabatic electrons: GS2's, and GX's.
MILLER = {
    0.1: -0.1611 + 0.0898j,
    0.2: -0.3605 + 0.2343j,
    0.3: -0.6003 + 0.3484j,
    0.4: -0.8559 + 0.3968j,
    0.5: -1.1049 + 0.3785j,
    0.6: -1.3321 + 0.3043j,
}
S_ALPHA = {
    0.1: -0.2218 + 0.0845j,
    0.2: -0.4941 + 0.2084j,
    0.3: -0.7833 + 0.2584j,
    0.4: -1.0415 + 0.2248j,
}

COARSE = {"grid.theta.points": 16, "grid.v.points": 16, "grid.mu.points": 8}
ELECTRONS = "{charge = -1, mass = 0.02, density_gradient = 2.2222, temperature_gradient = 5}"
VIEWS = {f"output.{kind}_every": 100 for kind in ("snapshot", "moments", "slices")}
# Strong noise in a shaped, electromagnetic plasma, on a grid that no vector or tile divides.
ROUGH = VIEWS | {
    "grid.kx": "{points = 9, links = 2}",
    "grid.ky": "{points = 5, step = 0.15}",
    "grid.theta.points": 9,
    "grid.v.points": 6,
    "grid.mu.points": 5,
    "geometry.elongation": 1.3,
    "species.electrons": ELECTRONS,
    "plasma.beta": 0.004,
    "initial.amplitude": 1,
    "scheme.precision": "float64",
    "time.dt": 0.1,
    "time.steps": 8,
}
COLLISIONS = {"species.ions.collisions": 0.2, "species.electrons.collisions": 0.5}
# So weak that the first step rescales it.
ROUGH_LINEAR = ROUGH | {"plasma.nonlinear": False, "initial.amplitude": 1e-12}


def roots(rows):
    return dict(zip(rows["ky"], rows["frequency"][-1] + 1j * rows["growth_rate"][-1], strict=True))


def root_error(measured, expected):
    return max(abs(measured.real / expected.real - 1), abs(measured.imag / expected.imag - 1))


def imbalance(rows):
    energy, drive = rows["free_energy"], rows["integrated_drive"]
    return np.abs(energy - energy[0] - drive + rows["integrated_dissipation"]).max() / drive[-1]


def size_of(name, arrays):
    """An array's own, unless it may be 0 but for rounding: then that of its kind."""
    kinds = {"_flux": "heat_flux", "/velocity_z": "ions/density", "apar": "phi"}
    kinds = {"mode_": "mode_phi_real"} if "mode_phi_real" in arrays else kinds
    of_kind = [like for part, like in kinds.items() if part in name and like in arrays]
    return np.abs(arrays[next(iter(of_kind), name)]).max(initial=0) or 1


def largest_difference(actual, expected):
    """Over all files, each array's difference over its size, and that array."""
    errors = differences(actual, expected, size_of)
    return max((np.nan_to_num(error, nan=np.inf), name) for name, error in errors.items())


def assert_tubes_agree(actual, expected, tolerance=1e-11):
    error, name = largest_difference(actual, expected)
    assert error <= tolerance, name
