"""The polar models on a GPU against the same runs on the CPU."""

import pytest
from polar_cases import ROUGH, assert_same_state, points, run_rough
from test_gpu import BOTH, GPU, count, needs_gpu  # noqa: F401
from test_polar_runs import blocks

CASES = {name: (name, {}, GPU, 1) for name in ROUGH} | {
    "lines": ("drift-kinetic", {}, GPU | blocks(18, 3), 1),
    "unfused": ("gyrokinetic", {}, GPU | blocks(2, 2, fuse=False), 1),
    "large": ("drift-kinetic", points(r=131, theta=150, v=19) | {"time.dt": 0.1}, GPU, 1),
    "large plane": ("annulus", points(r=531, theta=610) | {"time.dt": 0.05}, GPU, 1),
    "large disc": ("disc", points(r=75, theta=134) | {"time.dt": 0.1}, GPU, 1),
    "long gyroaverages": ("gyrokinetic", points(r=70, theta=36) | {"time.dt": 0.1}, GPU, 1),
    "lagrange": ("drift-kinetic", {"scheme.interpolation": "lagrange7"}, GPU, 1),
    "tiled differences": ("differences", points(r=45), GPU | blocks(4, 3), 1),
    "mixed": ("gyrokinetic", {}, BOTH | blocks(15, 3, fuse=False) | {"runtime.scheduler": "ws"}, 1),
    "capped": (
        "drift-kinetic",
        points(r=64, theta=64, z=32, v=96),
        GPU | {"runtime.gpu_memory_mib": 64},
        1,
    ),
    "disc in blocks": ("disc", {}, GPU | blocks(4), 1),
    "substeps": ("drift-kinetic", {"time.dt": 1}, GPU, 1),
    "ranks": ("drift-kinetic", {}, GPU, 2),
    "differences on ranks": ("differences", {}, GPU, 2),
    "large map": ("mapped", points(r=275, theta=334) | {"time.dt": 0.02}, GPU, 1),
    "unfused map": ("mapped", {}, BOTH | blocks(4, fuse=False) | {"runtime.scheduler": "ws"}, 1),
    "map on ranks": ("mapped", {}, GPU, 2),
    "large torus": (
        "torus",
        points(r=131, theta=70, z=9, v=35) | {"time.dt": 0.1},
        GPU | blocks(2, 3),
        1,
    ),
    "unfused torus": (
        "torus",
        {},
        BOTH | blocks(2, 2, fuse=False) | {"runtime.scheduler": "ws"},
        1,
    ),
    "torus on ranks": ("torus", {}, GPU, 3),
    "disc on ranks": ("disc", {}, GPU, 2),
}


@pytest.mark.parametrize("case", CASES)
def test_against_the_cpu(vlasta, case):
    name, physics, machine, ranks = CASES[case]
    result = run_rough(vlasta, name, physics | machine, ranks=ranks)
    assert count(result, "cuda") > 0
    assert_same_state(
        result,
        run_rough(vlasta, name, physics | {"runtime.gpus": 0, "runtime.cpus": 2}, output="cpu"),
    )


@pytest.mark.parametrize("scheme", ["spline3", "spline5"])
@pytest.mark.parametrize("grid", [points(r=8192), points(theta=8192)], ids=["r", "theta"])
def test_the_longest_lines_fit_the_least_shared_memory(vlasta, grid, scheme):
    physics = grid | {"scheme.interpolation": scheme, "time.dt": 0.001}
    small = ["env", "VLASTA_WITHOUT=large_shared_memory"]
    result = run_rough(vlasta, "annulus", physics | GPU, wrapper=small)
    assert count(result, "cuda") > 0
    on_cpu = run_rough(vlasta, "annulus", physics | {"runtime.gpus": 0}, output="cpu")
    assert_same_state(result, on_cpu, tolerance=1e-9)
