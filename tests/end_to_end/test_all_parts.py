"""Walls, uneven nodes, drives, sources, sinks, collisions, high orders, float32 and a stored start,
all in one run."""

import h5py
import numpy as np
import pytest
from agreement import assert_runs_agree
from program import Program, Result, Settings
from small_case import assert_same_run
from test_float32 import ROUNDING
from wall_cases import CLOSED, FED, STRETCH, WAVY, Y, plasma, run_case, velocities, wall_axis

GRIDS = {
    "1d1v": {"x": wall_axis(37, mapping=WAVY), "vx": velocities(40, mapping=STRETCH)},
    "2d2v": {
        "x": wall_axis(13, mapping=WAVY),
        "y": Y,
        "vx": velocities(18, mapping=STRETCH),
        "vy": velocities(11, mapping=WAVY),
    },
    "even": {"x": wall_axis(21), "y": Y, "vx": velocities(12), "vy": velocities(9)},
}
# The grid, the walls, the splitting and the precision.
CASES = {
    "absorbing": ("2d2v", FED, "strang", "float64"),
    "absorbing-xvx-float32": ("1d1v", FED, "strang-xvx", "float32"),
    "mirrors-order4-float32": ("2d2v", CLOSED, "order4", "float32"),
    "mirrors-order6": ("1d1v", CLOSED, "order6", "float64"),
    "even": ("even", FED, "strang", "float64"),
}
PROCESSES = {
    "drive.ex": "0.3*sin(x - 2*t)",
    "species.electrons.collisions": '{operator = "dougherty", frequency = "1 + x*t"}',
    "species.electrons.source": '{rate = "0.05*(1 + cos(x + t))", velocity = "exp(-vx^2)/8"}',
    "species.ions.collisions": '{operator = "bgk", frequency = 3}',
    "species.ions.source": '{rate = 0.05, velocity = "exp(-vx^2)/8"}',
    "species.ions.sink.rate": "x*(1 + t)/4",
    "species.ions.file": "ions.h5",
}
TILES = {"granularity.space_blocks": 4, "granularity.velocity_blocks": 5}


def run(vlasta: Program, name: str, settings: Settings, *options: str, **keywords) -> Result:
    grid, walls, splitting, precision = CASES[name]
    shape = [axis["points"] for axis in reversed(GRIDS[grid].values())]
    with h5py.File(vlasta.cwd / "ions.h5", "w") as file:
        file["f"] = np.random.default_rng(1).uniform(0.5, 1.5, shape) / 8 ** (len(shape) // 2)
    scheme = {"scheme.splitting": splitting, "scheme.precision": precision, "runtime.gpus": 0}
    tables = plasma(GRIDS[grid], "spline3", walls, dt=0.1)
    return run_case(vlasta, tables, PROCESSES | scheme | settings, *options, **keywords)


def tolerance(name: str) -> float:
    return ROUNDING if "float32" in name else 1e-11


@pytest.mark.parametrize("name", CASES)
def test_ranks_agree_with_one_and_resume_exactly(vlasta, name):
    whole = run(vlasta, name, TILES, output="whole", ranks=2)
    assert_runs_agree(whole, run(vlasta, name, {}, output="one"), tolerance(name))
    run(vlasta, name, TILES | {"time.steps": 2, "output.checkpoint_every": 2}, ranks=2)
    assert_same_run(run(vlasta, name, TILES, "--resume", ranks=2), whole)


# Only on even nodes does a shift keep the mass to rounding, so here nothing has time to move.
SUDDEN = {
    "time.dt": 1e-13,
    "species.ions.source.rate": "1e11*(1 + x)",
    "species.ions.sink.rate": "1e11*x",
    "species.electrons.collisions.frequency": 1e12,
}


@pytest.mark.parametrize(("name", "settings"), [("even", {}), ("absorbing", SUDDEN)])
def test_the_particle_balance_closes(vlasta, name, settings):
    rows = run(
        vlasta, name, settings | {"time.steps": 50, "output.snapshot_every": 0}
    ).diagnostics()
    gone = rows["outflow"] + rows["sink_mass"] + rows["wall_mass"].sum(axis=1)
    come = rows["source_mass"] + rows["inflow_mass"].sum(axis=1)
    error = np.abs((rows["mass"] + gone - come) / rows["mass"][0] - 1).max()
    print(f"{name}: balance {error:.1e}")
    assert error < 1e-10
    assert min(gone[-1], come[-1]) > 0.1 * rows["mass"][0]


def test_the_pictures_are_drawn_and_belong_to_the_run(vlasta):
    plots = run(vlasta, "absorbing", {}).folder / "plots"
    assert vlasta("plot", "out").stderr == ""
    drawn = {file.stem for file in plots.iterdir()}
    assert drawn >= {"response", "sources", "relaxation-electrons", "relaxation-ions"}
    run(vlasta, "absorbing", {}, "--overwrite")
    assert not plots.exists()
