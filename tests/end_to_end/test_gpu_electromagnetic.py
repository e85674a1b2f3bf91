"""Magnetic fields, Maxwell's equations and Boltzmann electrons on a GPU, against the CPU."""

import pytest
from agreement import assert_runs_agree
from cases import tiles
from electromagnetic_cases import ROUGH, run_rough
from test_gpu import BOTH, GPU, count, needs_gpu  # noqa: F401

LARGE = {
    f"species.species0.v{axis}.points": points
    for axis, points in zip("xyz", (40, 44, 37), strict=True)
}
CASES = {name: (name, {}, GPU, 1) for name in ROUGH} | {
    "large 2V": ("1D2V Maxwell", {"species.species0.vx.points": 270, "grid.x.points": 130}, GPU, 1),
    "large 3V": ("2D3V Maxwell", LARGE, GPU | tiles(2, 3), 1),
    "stages": ("2D3V Maxwell", {}, BOTH | tiles(3, 2, fuse=False) | {"runtime.scheduler": "ws"}, 1),
    "ranks": ("1D2V Maxwell", {}, GPU, 2),
    "float32": ("2D3V Maxwell", {"scheme.precision": "float32"}, GPU, 1),
}


@pytest.mark.parametrize("case", CASES)
def test_against_the_cpu(vlasta, case):
    name, physics, machine, ranks = CASES[case]
    result = run_rough(vlasta, name, "gpu", physics | machine, ranks=ranks)
    assert count(result, "cuda") > 0
    on_cpu = run_rough(vlasta, name, "cpu", physics | {"runtime.cpus": 2})
    assert_runs_agree(result, on_cpu, 1e-4 if case == "float32" else 1e-11)
