"""Walls and uneven nodes on a GPU, against the same runs on the CPU."""

import pytest
from agreement import assert_runs_agree
from test_gpu import GPU, count, needs_gpu  # noqa: F401
from wall_cases import (
    CLOSED,
    FED,
    HALF,
    LIMITED,
    MIXED,
    STRETCH,
    TILES,
    WAVY,
    axis,
    plasma,
    run_case,
    velocities,
    wall_axis,
)

CASES = MIXED | {
    "planes": plasma(
        {"x": wall_axis(70), "y": axis(36, 0, 3), "vx": velocities(12), "vy": velocities(10)},
        "spline3",
        FED,
    ),
    "beyond-shared-memory": plasma(
        {"x": wall_axis(40_000, mapping=STRETCH), "vx": velocities(6)}, "spline3", CLOSED, dt=0.002
    ),
}
CASES |= {
    f"uneven-planes-{scheme}": plasma(
        {"x": axis(151, 0, 4, mapping=WAVY), "y": axis(20, 0, 3)}
        | {"vx": velocities(140, mapping=STRETCH), "vy": velocities(6)},
        scheme,
    )
    for scheme in ("spline3", "spline5")
}
CASES |= {
    f"mirrors-3d3v-{name}": plasma(
        {"x": wall_axis(48), "y": axis(12, 0, 3), "z": axis(11, 0, 2)}
        | {"vx": velocities(16), "vy": velocities(9), "vz": velocities(8)},
        "spline3",
        walls,
        dt=0.06,  # Before E along y and z has mixed away, to the rounding of float32.
    )
    for name, walls in (("closed", CLOSED), ("half", HALF))
}
CASES |= {f"limited-{name}": tables for name, tables in LIMITED.items()}
CASES["unlimited"] = MIXED["absorbing"] | {"scheme": {"limiter": "none"}}
WAYS = {
    "fused": ({}, 1e-11),
    "tiled": (TILES, 1e-11),
    "unfused": ({"granularity.fuse": False, "granularity.velocity_blocks": 3}, 1e-11),
    "float32": ({"scheme.precision": "float32"}, 1e-4),
}


@pytest.mark.parametrize(
    ("name", "way"),
    [(name, "fused") for name in CASES]
    + [(name, list(WAYS)[1 + index % 3]) for index, name in enumerate(CASES)],
)
def test_the_gpu_agrees_with_the_cpu(vlasta, name, way):
    settings, tolerance = WAYS[way]
    result = run_case(vlasta, CASES[name], GPU | settings, output="gpu")
    assert count(result, "cpu") == 0
    assert_runs_agree(result, run_case(vlasta, CASES[name], {"runtime.gpus": 0}), tolerance)


@pytest.mark.parametrize("way", WAYS)
def test_long_lines_between_mirrors_in_small_blocks(vlasta, way):
    grid = {"x": wall_axis(1700), "y": axis(17, 0, 3), "vx": velocities(6), "vy": velocities(6)}
    tables = plasma(grid, "spline3", CLOSED, dt=0.02)
    settings, tolerance = WAYS[way]
    result = run_case(vlasta, tables, GPU | settings | {"kernels.cuda_threads": 64}, output="gpu")
    assert_runs_agree(result, run_case(vlasta, tables, {"runtime.gpus": 0}), tolerance)


def test_uneven_nodes_between_halos(vlasta):
    grid = {"x": axis(40, 0, 4), "vx": velocities(400, mapping=STRETCH)}
    tables = plasma(grid, "spline3")
    result = run_case(vlasta, tables, GPU | {"runtime.exchange": "halo"}, output="gpu", ranks=3)
    assert_runs_agree(result, run_case(vlasta, tables, {"runtime.gpus": 0}), 1e-11)
