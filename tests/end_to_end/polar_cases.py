"""Small, strongly nonlinear cases of the polar models, and the published linear ones."""

import numpy as np

DIFFERENCES = {"scheme.advection": "finite-difference"}
STEPS = 20


def points(**counts):
    return {f"grid.{axis}.points": count for axis, count in counts.items()}


def guiding_centres(inner_radius, r=21, theta=18):
    """A blob off the centre, which drives a flow across it."""
    return points(r=r, theta=theta) | {
        "grid.r.min": inner_radius,
        "grid.r.max": 3,
        "initial.density": "exp(-2*(r*cos(theta) - 1)^2 - (r*sin(theta))^2)",
        "time.dt": 0.4,
        "output.modes": [[1], [-2]],
    }


def ions(r=13, theta=10, z=6, v=11):
    return points(r=r, theta=theta, z=z, v=v) | {
        "constants.R": 3,
        "grid.r.min": 2,
        "initial.perturbation": "0.4*exp(-(r - 7)^2/12)*(cos(2*theta + z/R) + sin(theta + v/3))",
        "time.dt": 0.4,
        "output.modes": [[2, 1], [-1, 0], [0, 0]],
        "checks.allow": ["velocity_resolution", "velocity_edge", "mu_resolution"],
    }


MAPPED = guiding_centres(0, r=19, theta=22) | {
    "geometry.x": "0.9*r*cos(theta) - 0.05*r^2",
    "geometry.y": "1.2*r*sin(theta)",
    "field.alpha": "1 + 0.1*x",
    "field.beta": "0.1*r^2",
    "initial.density": "exp(-2*(x - 1)^2 - (y - 0.2)^2)",
}
TORUS = ions(z=5) | {
    "model": "gyrokinetic",
    "grid.mu": "{points = 4, max = 6}",
    "torus.major_radius": 40,
    "torus.safety_factor": "1 + r/10",
    "torus.equilibrium": "canonical",
    "torus.buffer": "0.2*exp(2 - r)",
    "torus.heating": "0.01*exp(-(r - 6)^2/4)",
    "checks.allow": ions()["checks.allow"] + ["outflow", "energy_balance"],
}
RINGS = {"model": "gyrokinetic", "grid.mu": "{points = 3}"}
ROUGH = {
    "annulus": ("diocotron.toml", guiding_centres(0.5) | {"field.inner_wall": "floating"}),
    "disc": ("diocotron.toml", guiding_centres(0) | {"scheme.interpolation": "lagrange5"}),
    "drift-kinetic": ("itg.toml", ions()),
    "gyrokinetic": ("itg.toml", ions(z=5) | RINGS | {"scheme.interpolation": "spline5"}),
    "differences": ("itg.toml", ions(r=19) | RINGS | DIFFERENCES),
    "mapped": ("diocotron.toml", MAPPED),
    "torus": ("itg.toml", TORUS),
}


def run_rough(vlasta, name, settings=None, *options, **keywords):
    config, own = ROUGH[name]
    views = {f"output.{kind}_every": STEPS for kind in ("snapshot", "moments", "slices")}
    settings = own | views | {"time.steps": STEPS} | (settings or {})
    return vlasta.run(config, settings, *options, **keywords)


def assert_same_state(actual, expected, tolerance=1e-11):
    """In f and phi at the end, and in the diagnostics that no cancellation magnifies."""
    pairs = [(actual.snapshot(STEPS), expected.snapshot(STEPS))]
    pairs.append((actual.diagnostics(), expected.diagnostics()))
    for got, wanted in pairs:
        for name, values in wanted.items():
            scale = 1 if name.startswith(("heat", "drift_heat", "mode")) else np.abs(values).max()
            assert np.abs(got[name] - values).max() <= tolerance * scale, name


def fitted(result, start):
    """omega + i gamma of the first recorded mode, from that time on."""
    rows = result.diagnostics()
    late = rows["time"] >= start
    phase = np.unwrap(np.angle(rows["mode_real"][late, 0] + 1j * rows["mode_imag"][late, 0]))
    time = rows["time"][late]
    rate = np.polyfit(time, np.log(rows["mode_norm"][late, 0]), 1)[0]
    return complex(-np.polyfit(time, phase, 1)[0], rate)


QUIET = {"output.snapshot_every": 0, "output.moments_every": 0}

# A config, its settings, when the fit starts, and the growth rate.
DIOCOTRON: dict[str, tuple] = {
    "grounded": ("diocotron.toml", {"time.end": 50}, 35, 0.183658),
    "floating": ("diocotron.toml", {"time.end": 75, "field.inner_wall": "floating"}, 50, 0.113362),
    "disc": ("diocotron_disc.toml", {"time.end": 40}, 25, 0.179631),
}


def itg(mode, mu=None):
    """So weak that it stays linear."""
    settings = {"constants.m": mode, "constants.epsilon": 1e-10, "output.modes": [[mode, 1]]}
    return settings | {"time.end": 3000} | ({"model": "gyrokinetic", "grid.mu": mu} if mu else {})


# The same, with omega + i gamma.
ITG: dict[str, tuple] = {
    "mode 5": ("itg.toml", itg(5), 2000, -2.162e-3 + 3.547e-3j),
    "mode 15": ("itg.toml", itg(15), 2000, -2.053e-3 + 3.836e-3j),
    "mode 5, one mu": ("itg.toml", itg(5, "{value = 0.1}"), 2000, -2.200e-3 + 3.345e-3j),
    "mode 15, one mu": ("itg.toml", itg(15, "{value = 0.1}"), 2000, -2.404e-3 + 3.056e-3j),
    "mode 5, Maxwellian": (
        "itg_gyrokinetic.toml",
        itg(5) | {"time.end": 2000},
        1400,
        -9.03e-3 + 4.905e-3j,
    ),
}
