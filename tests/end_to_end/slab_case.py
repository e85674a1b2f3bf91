"""Small, rough cases of the gyrokinetic slab, and how to compare their runs."""

from agreement import differences

CONFIG = "slab_turbulence.toml"
AXES = ("x", "y", "z", "v", "mu")
# Every wave of the grid, at every velocity differently.
NOISE = "sin(1000*sin(1.1*x + 2.3*y + 0.37*z + 0.7*v + 0.9*mu))"
VIEWS = {"output.moments_every": 100, "output.slices_every": 100, "output.snapshot_every": 100}

ANY_GRID = {"checks.allow": ["velocity_resolution", "velocity_edge", "mu_resolution"]}


def rough(points, steps=4, dt=0.05, amplitude=1):
    """Settings for CONFIG, with so many points along x, y, z, v and mu."""
    return {
        **VIEWS,
        **ANY_GRID,
        **{f"grid.{axis}.points": count for axis, count in zip(AXES, points, strict=True)},
        "grid.x.max": 11,
        "grid.y.max": 14,
        "grid.z.max": 40,
        "plasma.tau": 0.7,
        "initial.perturbation": f"{amplitude}*{NOISE}",
        "time.dt": dt,
        "time.steps": steps,
    }


def largest_difference(actual, expected):
    return max(differences(actual, expected).values())


def assert_slabs_agree(actual, expected, tolerance=1e-11):
    errors = differences(actual, expected)
    assert not {name: error for name, error in errors.items() if not error <= tolerance}
    return max(errors.values())
