"""The flux tube on a GPU against the same runs on the CPU."""

import pytest
from flux_tube_case import COLLISIONS, ROUGH, ROUGH_LINEAR, TURBULENCE, assert_tubes_agree
from test_gpu_slab import CPU, GPU, needs_gpu  # noqa: F401

TILES = {"granularity.space_blocks": 3, "granularity.batch": 7}
# Enough cells that a thread takes all v.
LARGE = {"grid.kx.points": 65, "grid.ky.points": 14, "grid.ky.step": 0.05, "grid.theta.points": 16}
PLASMAS = {
    "turbulent": ROUGH,
    "collisional": ROUGH | COLLISIONS,
    "linear": ROUGH_LINEAR | COLLISIONS,
    "large": ROUGH | LARGE | {"time.dt": 0.004, "time.steps": 3},
}
WAYS = {
    "whole": ({}, 1),
    "unfused": (TILES | {"granularity.fuse": False}, 1),
    "beside-cpus": (TILES | {"runtime.cpus": 2, "runtime.scheduler": "eager"}, 1),
    "transpose": ({"runtime.exchange": "transpose"}, 2),
    "halo": ({"runtime.exchange": "halo"}, 2),
}


@pytest.mark.parametrize("case", PLASMAS.values(), ids=PLASMAS)
@pytest.mark.parametrize(("settings", "ranks"), WAYS.values(), ids=WAYS)
def test_cuda_agrees_with_the_cpu(vlasta, case, settings, ranks):
    result = vlasta.run(TURBULENCE, case | GPU | settings, output="gpu", ranks=ranks)
    assert sum(counts["cuda"] for counts in result.summary()["tasks"].values()) > 0
    assert_tubes_agree(result, vlasta.run(TURBULENCE, case | CPU))


@pytest.mark.parametrize("case", PLASMAS.values(), ids=PLASMAS)
@pytest.mark.parametrize("fuse", [True, False])
def test_float32_agrees_to_its_rounding(vlasta, case, fuse):
    settings = GPU | {"scheme.precision": "float32", "granularity.fuse": fuse}
    result = vlasta.run(TURBULENCE, case | settings, output="gpu")
    assert_tubes_agree(result, vlasta.run(TURBULENCE, case | CPU), tolerance=2e-4)


@pytest.mark.parametrize("name", ["turbulent", "linear"])
def test_a_stop_within_a_step_repeats_every_bit(vlasta, name):
    case = PLASMAS[name] | GPU | {"time.dt": 0.6, "time.steps": 2}
    whole = vlasta.run(TURBULENCE, case, output="whole")
    vlasta.run(TURBULENCE, case | {"time.wall_limit": 1e-9}, status=3)
    assert_tubes_agree(vlasta.run(TURBULENCE, case, "--resume"), whole, tolerance=0)
